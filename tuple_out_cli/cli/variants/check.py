"""`tuple-out variants check`."""

from typing import Annotated

import typer

from tuple_out_cli.cli.options.common import FormatOption, PlainOption, new_app
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.json_type import Json
from tuple_out_cli.core.presets import find_preset
from tuple_out_cli.core.text import visible
from tuple_out_cli.games import rules_of
from tuple_out_cli.screens.formats import Format, write_data
from tuple_out_cli.screens.terminal import Terminal, warn

app = new_app()


@app.command(epilog="Example: tuple-out variants check big.toml")
def check(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Preset files or names.")],
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Say what is wrong with each preset, or that it is fine."""
    verdicts = [_judge(file) for file in files]
    for verdict in verdicts:
        if not verdict["ok"]:
            warn(verdict["error"], "Error")
        elif output is Format.TEXT:
            Terminal(plain=plain or None).say(
                f"{verdict['file']} is ", ("fine", "green"), f": {verdict['rules']}."
            )
        for doubt in verdict["warnings"]:
            warn(f"{verdict['file']}: {doubt}")
    if output is not Format.TEXT:
        write_data(verdicts, output)
    if not all(verdict["ok"] for verdict in verdicts):
        raise typer.Exit(UsageError.exit_code)


def _judge(file: str) -> Json:
    verdict = {"file": visible(file), "ok": True, "error": None, "rules": None, "warnings": []}
    try:
        preset = find_preset(file)
        game, rules = rules_of(preset)
    except UsageError as error:
        return verdict | {"ok": False, "error": str(error)}
    empty = [] if preset.fields.keys() else ["It sets no keys, so it plays as classic does."]
    return verdict | {"rules": game.summarize(rules), "warnings": [*empty, *game.doubts(rules)]}
