"""BalancedBlend and its parts."""
