"""These are the questions that can be asked of the records."""
