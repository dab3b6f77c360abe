"""The engine's own games, played many at once on NumPy."""
