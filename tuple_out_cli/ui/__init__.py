"""This is what every screen is made of: the terminal, prompts, tables, formats and plots."""
