"""One game in progress: seats, saves, series, undo and workers. Nothing here prints."""
