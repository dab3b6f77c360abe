"""Tuple Out's commands. Each is imported only when it is run."""
