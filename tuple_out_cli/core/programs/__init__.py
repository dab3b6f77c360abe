"""This asks users' own code one question at a time: a function, a Python file or any program."""
