"""What a turn and a position are worth with perfect play."""
