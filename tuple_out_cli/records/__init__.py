"""The append-only log, saved games and statistics."""
