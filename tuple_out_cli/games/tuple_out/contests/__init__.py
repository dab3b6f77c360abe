"""Many games compared: simulations, tournaments, sweeps, and people's skill."""
