"""`tuple-out records`, with a file for each of its commands."""
