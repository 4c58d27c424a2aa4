"""Training on a user's labels, and classifying a table."""
