"""Seats in a browser: the server, and the frame of the page that a game's `page` fills."""
