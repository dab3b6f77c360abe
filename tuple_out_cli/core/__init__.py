"""This is what every game shares: errors, chance, seats, presets and the match loop."""
