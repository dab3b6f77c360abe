"""`tuple-out variants new` writes a preset, from flags or from answers to questions."""

import re
from collections.abc import Callable, Sequence
from itertools import combinations
from pathlib import Path
from typing import Annotated

import typer

from tuple_out_cli.core.errors import PlayerQuit, UsageError
from tuple_out_cli.core.fields import Fields, Json
from tuple_out_cli.core.presets import Preset, find_preset, path_for_preset, write_preset
from tuple_out_cli.core.shell import command_line
from tuple_out_cli.core.text import quote, visible, whole_number
from tuple_out_cli.core.variant import rules_of
from tuple_out_cli.games.tuple_out.command.options import RuleFlags
from tuple_out_cli.games.tuple_out.command.recipes import EQUAL_TURNS, RECIPES, Recipe, mix
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.preset import idle_bonuses, read_rules
from tuple_out_cli.games.tuple_out.rules import Rules, can_tie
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
from tuple_out_cli.ui.terminal import CAUTION, Terminal, warn
from tuple_out_cli.ui.variants import show_rules

_HOW_TO_ANSWER = "Type an answer, or press Enter to keep the one in brackets. q leaves."
_HOW_TO_TICK = "Type numbers such as 1 7 to tick or untick rules, and Enter alone when done."
_SECONDS_TO_SOLVE = 2  # A game that would take longer is estimated.
app = new_app()


@app.command(epilog="Example: tuple-out variants new big --dice 4 --faces 8 --target 100")
@with_option_groups
def new(
    *,
    ctx: typer.Context,
    words: Annotated[
        list[str] | None, typer.Argument(metavar="NAME", help="What to call it.")
    ] = None,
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
    if words:
        if len(words) > 1 and has_contents:  # A stray word may be meant for one of the flags.
            raise UsageError(f"If the name is {quote(' '.join(words))}, put it in quotes.")
        path = path_for_preset(" ".join(words), force)
    elif not asks:
        raise UsageError("The variant needs a NAME, as in: tuple-out variants new big --dice 4")
    if base is None:
        base = GAME.default_variant
    preset = flags.apply(find_preset(base))
    if asks:
        try:
            path, preset = _ask_preset(prompter, path)
        except PlayerQuit:
            terminal.say("Nothing was written.")
            return
    assert path is not None
    game, rules = rules_of(preset)
    about = {"description": description or "", "game": game.name}
    path = _write(preset, path, about, force)
    warn_of_doubts(game, rules)
    if output is not Format.TEXT:
        write_data({"name": path.stem, **about, "path": visible(path)}, output)
        return
    command = command_line(game.command, "--variant", path.stem)
    sentences = game.explain(rules) + game.clashes(rules)
    show_rules(terminal, path.stem, about["description"], sentences, command)
    terminal.line(("  Edit it: ", "dim"), command_line("variants edit", path.stem))
    if not asks:
        return
    _show_fairness(terminal, path.stem, read_rules(preset.fields))
    terminal.gap()
    if prompter.confirm("Play it now?"):
        play = [game.command, "--variant", path.stem]
        if plain:
            play.append("--plain")
        top = ctx.find_root()
        raise typer.Exit(top.command.main(play, top.info_name, standalone_mode=False) or 0)


def make_by_asking(prompter: Prompter) -> str:
    """Ask for a variant's name and rules, write it, and give its name."""
    path, preset = _ask_preset(prompter, None)
    return _write(preset, path, {"description": "", "game": GAME.name}, force=False).stem


def _write(preset: Preset, wanted: Path, about: Json, force: bool) -> Path:
    game, rules = rules_of(preset)
    # Keys left to their defaults stay unwritten, so that they still follow flags such as --dice.
    keys = {key: value for key, value in game.preset_keys(rules).items() if key in preset.fields}
    path = write_preset(wanted, about | keys, force)
    if path != wanted:
        warn(f"Somebody has just made {quote(wanted.stem)}, so this is {quote(path.stem)}.")
    return path


def _show_fairness(terminal: Terminal, name: str, rules: Rules) -> None:
    from tuple_out_cli.games.tuple_out.analysis.figures import analyze
    from tuple_out_cli.games.tuple_out.screen.analysis_report import verdict

    terminal.heading("Is it fair, and how long is it?", note="for two")
    try:
        GAME.check_analyzable(rules)
        figures = analyze(rules, patience=_SECONDS_TO_SOLVE)
    except UsageError as error:
        terminal.say(str(error), indent=2)
        return
    terminal.say(verdict(name, figures), indent=2)
    has_equal_turns = rules.finish_round or rules.target is None
    if figures.first_player_win_chance > 0.6 and not has_equal_turns:
        terminal.say((f"For a fairer game, try {quote(EQUAL_TURNS.words(rules))}", "dim"), indent=2)


# The questions


def _ask_preset(prompter: Prompter, path: Path | None) -> tuple[Path, Preset]:
    prompter.terminal.heading("A variant of your own", note="Enter keeps what is in brackets")
    path = path or _ask_name(prompter)
    return path, Preset(path.stem, GAME.name, "", Fields(_ask_rules(prompter), "Your variant"))


def _ask_name(prompter: Prompter) -> Path:
    def read(typed: str) -> Path:
        try:
            return path_for_preset(typed, force=False)
        except UsageError as error:
            message = str(error).replace("Add --force to replace it", "Choose another")
            raise UsageError(message) from None

    return prompter.ask_setup("What is it called? ", read, "Type a name, such as Smith rules.")


def _ask_rules(prompter: Prompter) -> Json:
    """Ask for a preset's keys. Each answer is checked together with those before it."""
    dice = _ask(prompter, "How many dice?", "3", lambda answer: {"dice": answer})
    faces = _ask(
        prompter, "How many sides has a die?", "6", lambda answer: dice | {"faces": answer}
    )
    plain_game = _ask(
        prompter,
        'How many points end the game? Or type "5 turns".',
        "50",
        lambda answer: faces | _ending(answer),
    )
    ticked = _ask_recipes(prompter, plain_game)
    for index, recipe in enumerate(ticked):
        if recipe.number:
            ticked[index] = _ask_number(prompter, plain_game, ticked, recipe)
    return mix(plain_game, ticked)


def _ask(prompter: Prompter, question: str, usual: str, meaning: Callable[[str], Json]) -> Json:
    """Ask until the keys that the answer means make a game, and give those keys."""

    def read(typed: str) -> Json:
        keys = meaning(typed.lower() or usual)
        _read(keys)
        return keys

    return prompter.ask_setup(f"{question} [{usual}] ", read, _HOW_TO_ANSWER)


def _ending(answer: str) -> Json:
    turns = re.fullmatch(r'"?(.*?)\s*(turn|round)s?( each)?"?', answer)
    if turns:
        return {"turns": turns[1]}
    return {"target": answer.removesuffix("points")}


def _ask_number(prompter: Prompter, keys: Json, ticked: Sequence[Recipe], recipe: Recipe) -> Recipe:
    """Give one of the ticked recipes with the number that the family chooses for it."""
    others = [each for each in ticked if each is not recipe]

    def read(typed: str) -> Recipe:
        chosen = recipe.with_number(typed.lower() or recipe.usual_number)
        _read(mix(keys, [*others, chosen]))
        return chosen

    return prompter.ask_setup(f"{recipe.question} [{recipe.usual_number}] ", read, _HOW_TO_ANSWER)


def _ask_recipes(prompter: Prompter, keys: Json) -> list[Recipe]:
    """Offer the recipes that suit these dice and this ending, until Enter alone is pressed."""
    offered = [recipe for recipe in RECIPES if _suits(recipe, keys)]
    ticked: list[Recipe] = []

    def read(typed: str) -> set[int]:
        numbers = {whole_number(word) or 0 for word in re.findall(r"[^\s,]+", typed)}
        if not all(1 <= number <= len(offered) for number in numbers):
            raise UsageError(f"The rules go from 1 to {len(offered)}. {_HOW_TO_TICK}")
        _refuse_clash(keys, toggled(numbers))
        return numbers

    def toggled(numbers: set[int]) -> list[Recipe]:
        numbered = enumerate(offered, 1)
        return [recipe for number, recipe in numbered if (recipe in ticked) != (number in numbers)]

    while True:
        _show_recipes(prompter.terminal, offered, ticked, _read(mix(keys, ticked)))
        numbers = prompter.ask_setup("Tick or untick, as in 1 7 [done] ", read, _HOW_TO_TICK)
        if not numbers:
            return ticked
        ticked = toggled(numbers)


def _show_recipes(
    terminal: Terminal, offered: Sequence[Recipe], ticked: Sequence[Recipe], rules: Rules
) -> None:
    terminal.heading("House rules", note="their numbers can be changed next")
    for number, recipe in enumerate(offered, 1):
        if recipe in ticked:
            terminal.say((f"{number:>2} [x] {recipe.words(rules)}", "bold cyan"), indent=2)
        else:
            terminal.say(f"{number:>2} [ ] {recipe.words(rules)}", indent=2)
    notes = GAME.clashes(rules)
    if rules.tie_break and not can_tie(rules):
        notes.append("Nobody can tie in a race, so a play-off needs another ending too.")
    if rules.lowest_wins and any(bonus.points or bonus.multiplier != 1 for bonus in rules.bonus):
        notes.append("The lowest score wins, so extra points hurt, and scoring nothing helps.")
    for note in notes:
        terminal.say((note, CAUTION), indent=2)


def _suits(recipe: Recipe, keys: Json) -> bool:
    """Say whether a recipe makes a game with these keys, and can ever apply in it."""
    try:
        rules = _read(mix(keys, [recipe]))
    except UsageError:
        return False
    has_no_round_to_finish = rules.finish_round and rules.target is None
    return not (idle_bonuses(rules) or has_no_round_to_finish)


def _refuse_clash(keys: Json, recipes: Sequence[Recipe]) -> None:
    """Refuse recipes that make no game together, in their own words if two are to blame."""
    for pair in combinations(recipes, 2):
        try:
            _read(mix(keys, pair))
        except UsageError:
            first, second = (recipe.words(_read(keys)).removesuffix(".") for recipe in pair)
            raise UsageError(
                f'"{first}" cannot go with "{second}". Tick one or the other.'
            ) from None
    _read(mix(keys, recipes))


def _read(keys: Json) -> Rules:
    """Read keys, and word any refusal for somebody who typed an answer and named no file or key."""
    try:
        return read_rules(Fields(keys, ""))
    except UsageError as error:
        refusal = str(error)
    subject = "That " if "must be" in refusal else ""
    reply = re.sub(r'^.*?: ("\w+" )?', subject, refusal, count=1)
    raise UsageError(reply[0].upper() + reply[1:])
