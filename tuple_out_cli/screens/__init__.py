"""Prompts, pictures, tables and data writers: the only code that prints."""
