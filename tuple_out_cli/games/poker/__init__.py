"""Video poker: its rules, its deal, and the exact worth of every hold and pay table."""
