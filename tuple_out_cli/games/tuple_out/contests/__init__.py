"""Contests compare many games: simulations, tournaments, variants, and people's skill."""
