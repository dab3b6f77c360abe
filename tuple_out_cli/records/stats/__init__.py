"""Questions asked of the records."""
