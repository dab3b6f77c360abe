"""Playing games without printing: one with people in it, a batch, a simulation or a sweep."""
