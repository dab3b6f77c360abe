"""Games that are shown as they are played, saved at each move and recorded once."""
