"""Users' own code, asked one question at a time: a function, a Python file or any program."""
