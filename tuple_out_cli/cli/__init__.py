"""The commands: each reads options, calls the library and hands the result to a screen."""
