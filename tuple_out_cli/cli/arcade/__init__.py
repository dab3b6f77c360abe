"""`tuple-out arcade`, with a file for each game."""
