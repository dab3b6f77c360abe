"""Each folder here is a whole game. `core/catalog.py` finds it by its name."""
