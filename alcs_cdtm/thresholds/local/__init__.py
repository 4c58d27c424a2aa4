"""Rules that look at a row's neighbours."""
