"""Tuple Out: its rules, engine, bots and solvers."""
