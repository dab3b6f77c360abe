"""This runs games: seats, saves, series, undo and workers. Nothing here prints."""
