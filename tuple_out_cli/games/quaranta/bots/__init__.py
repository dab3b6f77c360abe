"""The built-in bots, and the judgement behind the hint."""
