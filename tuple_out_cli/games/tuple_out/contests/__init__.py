"""Bots are set against one another here, in simulations and in tournaments."""
