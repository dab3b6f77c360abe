"""An analysis says what kind of game some rules make, and how to play it well."""
