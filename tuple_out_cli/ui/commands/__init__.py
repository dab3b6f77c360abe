"""This is what the commands of every game are made of: options, completion, and playing a run."""
