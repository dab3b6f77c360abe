"""Tuple Out, a push-your-luck dice game for the terminal."""

__version__ = "1.3.0"
