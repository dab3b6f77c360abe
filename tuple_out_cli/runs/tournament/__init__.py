"""Many bots ranked by two-player games, each deal played from both seats."""
