"""`tuple-out variants new` writes a preset, from flags or from answers to questions."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from tuple_out_cli.core.comparison import compare
from tuple_out_cli.core.errors import PlayerQuit, UsageError
from tuple_out_cli.core.fields import Fields, Json
from tuple_out_cli.core.presets import Preset, find_preset, path_for_preset, write_preset
from tuple_out_cli.core.shell import command_line
from tuple_out_cli.core.text import visible
from tuple_out_cli.core.variant import rules_of
from tuple_out_cli.games.tuple_out.command.options import RuleFlags
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.preset import read_rules
from tuple_out_cli.ui.commands.completion import preset_names
from tuple_out_cli.ui.commands.options import (
    FormatOption,
    PlainOption,
    new_app,
    warn_of_doubts,
    with_option_groups,
)
from tuple_out_cli.ui.formats import Format, write_data
from tuple_out_cli.ui.lines import StandardInput
from tuple_out_cli.ui.prompts import Prompter
from tuple_out_cli.ui.terminal import Terminal
from tuple_out_cli.ui.variants import show_rules

_HOW_TO_ANSWER = "Type an answer, or press Enter to keep the one in brackets. q leaves."
_WORDS_FOR_NONE = ("none", "no", "any", "nothing", "0")
app = new_app()


@app.command(epilog="Example: tuple-out variants new big --dice 4 --faces 8 --target 100")
@with_option_groups
def new(
    *,
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="What to call it.")] = None,
    base: Annotated[
        str | None,
        typer.Option(
            "--from",
            metavar="NAME|FILE",
            help="The preset to start from. Default: classic.",
            autocompletion=preset_names,
        ),
    ] = None,
    description: Annotated[
        str | None, typer.Option(metavar="TEXT", help="A line for the list of variants.")
    ] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Replace your preset of that name.")
    ] = False,
    flags: RuleFlags,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Write a preset of your own. With no flags, it asks."""
    terminal = Terminal(plain=plain or None)
    prompter = Prompter(terminal, StandardInput())
    has_contents = flags.given or base is not None or description is not None
    has_flags = has_contents or force or output is not Format.TEXT
    asks = prompter.is_live and terminal.is_tty and not has_flags
    path = None
    if name is not None:
        path = path_for_preset(name, force)
    elif not asks:
        raise UsageError("The variant needs a NAME, as in: tuple-out variants new big --dice 4")
    if base is None:
        base = GAME.default_variant
    preset = flags.apply(find_preset(base))
    if asks:
        try:
            terminal.heading("A variant of your own", note="Enter keeps what is in brackets")
            path = path or _ask_name(prompter)
            preset = preset._replace(fields=Fields(_ask_rules(prompter), "Your variant"))
        except PlayerQuit:
            terminal.say("Nothing was written.")
            return
    assert path is not None
    game, rules = rules_of(preset)
    about = {"description": description or "", "game": game.name}
    # Keys left to their defaults stay unwritten, so that they still follow flags such as --dice.
    keys = {key: value for key, value in game.preset_keys(rules).items() if key in preset.fields}
    write_preset(path, about | keys)
    warn_of_doubts(game, rules)
    if output is not Format.TEXT:
        write_data({"name": path.stem, **about, "path": visible(path)}, output)
        return
    command = command_line(game.command, "--variant", path.stem)
    sentences = game.explain(rules) + game.clashes(rules)
    show_rules(terminal, path.stem, about["description"], sentences, command)
    terminal.line(("  Edit it: ", "dim"), visible(path))
    if asks:
        _show_fairness(terminal, path.stem, preset)


def _show_fairness(terminal: Terminal, name: str, preset: Preset) -> None:
    from tuple_out_cli.games.tuple_out.screen.analysis_report import verdict

    try:
        analysis = next(compare([preset], seats=2))
        sentence = verdict(name, analysis.figures)
    except UsageError as error:
        sentence = str(error)
    terminal.heading("Is it fair?")
    terminal.say(sentence, indent=2)


def _ask_name(prompter: Prompter) -> Path:
    def read(typed: str) -> Path:
        try:
            return path_for_preset(typed, force=False)
        except UsageError as error:
            message = str(error).replace("Add --force to replace it", "Choose another")
            raise UsageError(message) from None

    return prompter.ask_setup("What is it called? ", read, "Type a name, such as my-rules.")


def _ask_rules(prompter: Prompter) -> Json:
    """Ask for a preset's keys. Each answer is checked together with those before it."""
    keys: Json = {}

    def ask(question: str, usual: str, meaning: Callable[[str], Json]) -> None:
        def read(typed: str) -> Json:
            more = meaning(typed.lower() or usual)
            fields = Fields(keys | more, "")
            try:
                read_rules(fields)
            except UsageError as error:
                raise UsageError(_as_reply(str(error))) from None
            return more

        keys.update(prompter.ask_setup(f"{question} [{usual}] ", read, _HOW_TO_ANSWER))

    ask("How many dice?", "3", lambda answer: {"dice": answer})
    ask("How many sides has a die?", "6", lambda answer: {"faces": answer})
    ask("How many points win?", "50", lambda answer: {"target": answer})
    ask("How many rolls in a turn, at most?", "any", _most_rolls)
    ask("What does a tuple out cost: points, or all?", "nothing", _tuple_out_cost)
    ask("Is the last round played out?", "no", _last_round)
    return keys


def _as_reply(refusal: str) -> str:
    """Reword the refusal of a preset for somebody who typed an answer, and named no file or key."""
    subject = "That " if "must be" in refusal else ""
    reply = re.sub(r'^.*?: ("\w+" )?', subject, refusal, count=1)
    return reply[0].upper() + reply[1:]


def _most_rolls(answer: str) -> Json:
    if answer in _WORDS_FOR_NONE:
        return {}
    return {"max_rolls": answer}


def _tuple_out_cost(answer: str) -> Json:
    if answer in _WORDS_FOR_NONE:
        return {}
    return {"bonus": [{"when": "tuple_out", "penalty": answer}]}


def _last_round(answer: str) -> Json:
    if answer in ("y", "yes"):
        return {"finish_round": True}
    if answer in ("n", "no"):
        return {}
    raise UsageError("Type y for yes or n for no.")
