"""`tuple-out variants`, with a file for each of its commands."""
