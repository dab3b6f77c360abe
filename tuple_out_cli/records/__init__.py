"""This keeps the append-only log and its corrections, and answers questions about them."""
