"""The least that a Typer and Rich program does: the unit of the start-up ratios."""

import typer
from rich.console import Console

app = typer.Typer()


@app.command()
def greet():
    Console().print("ready")


app()
