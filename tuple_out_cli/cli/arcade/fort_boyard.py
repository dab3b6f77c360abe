"""`tuple-out arcade fort-boyard`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from tuple_out_cli.cli.options.common import OUTPUT, new_app, with_option_groups
from tuple_out_cli.cli.options.playing import FirstGameOption, PlayOptions
from tuple_out_cli.cli.options.rules import VariantOption, rule_option
from tuple_out_cli.cli.playing import ScreenOpener, play_run, resume_run
from tuple_out_cli.cli.who_plays import seat_players
from tuple_out_cli.core.chance import choose_seed
from tuple_out_cli.core.errors import MoveError, UsageError
from tuple_out_cli.core.files import user_path
from tuple_out_cli.core.seats import Player
from tuple_out_cli.core.text import counted, plain_typing, visible
from tuple_out_cli.games import preset_for
from tuple_out_cli.games.fort_boyard import library
from tuple_out_cli.games.fort_boyard.deal import Setup
from tuple_out_cli.games.fort_boyard.game import GAME
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.games.fort_boyard.team import Team, find_member, read_profession
from tuple_out_cli.runs.run import Run, game_numbers
from tuple_out_cli.screens.fort_boyard import open_screen
from tuple_out_cli.screens.fort_boyard.opening import ask_team, show_opening
from tuple_out_cli.screens.fort_boyard.window import open_window
from tuple_out_cli.screens.keyboard import Keyboard
from tuple_out_cli.screens.terminal import warn

Gathered = tuple[tuple[Player, ...], Team]
Form = Callable[[Rules], Gathered]

app = new_app()


@dataclass(frozen=True)
class AdventureFlags:
    """What sets up a new adventure."""

    professions: Annotated[
        str | None, typer.Option(metavar="LIST", help="One for each player: pilot,cook.")
    ] = None
    leader: Annotated[
        str | None, typer.Option(metavar="NAME", help="Who leads. Default: the first player.")
    ] = None
    variant: VariantOption = None
    keys: Annotated[str | None, rule_option("The keys that open the treasure room.")] = None
    challenge: Annotated[
        str | None, rule_option("Practise one challenge, such as nim or riddle.", "NAME")
    ] = None
    forgive: Annotated[
        bool,
        typer.Option(
            "--forgive/--no-forgive",
            help="Take near spellings, and give hints.",
        ),
    ] = True
    first_game: FirstGameOption = 1
    riddles: Annotated[Path | None, rule_option("Your own riddles, in JSON.", "FILE")] = None
    clues: Annotated[Path | None, rule_option("Your own code words, in JSON.", "FILE")] = None


@app.command(epilog="Example: tuple-out arcade fort-boyard --players ana,bo --gui")
@with_option_groups
def fort_boyard(
    *,
    players: Annotated[
        list[str] | None, typer.Option(metavar="NAMES", help="The team, one to three: ana,bo.")
    ] = None,
    flags: AdventureFlags,
    gui: Annotated[
        bool, typer.Option("--gui", help="Play in a window.", rich_help_panel=OUTPUT)
    ] = False,
    options: PlayOptions,
) -> None:
    """Win keys as a team, then open the treasure room."""
    if options.resuming:
        with _front_end(gui, options, story_told=True) as (_, opener):
            resume_run(GAME, players, options, opener=opener, setup_given=flags != AdventureFlags())
        return
    preset = preset_for(GAME, flags.variant)
    preset.fields.override("keys", flags.keys)
    preset.fields.override("challenge", flags.challenge)
    rules, seed = GAME.read_rules(preset.fields), choose_seed(options.seed)
    numbers = game_numbers(flags.first_game, 1)
    riddles = _own_entries(flags.riddles, library.read_riddles)
    clues = _own_entries(flags.clues, partial(library.read_codes, leave_out=warn))
    gathered = None
    is_live = gui or Keyboard(options.terminal()).is_live
    if players or not is_live:
        gathered = _named_team(seat_players(GAME, rules, players, options, "ana,bo"), rules, flags)
    elif flags.professions is not None or flags.leader is not None:
        raise UsageError("--professions and --leader need --players, as in --players ana,bo.")
    else:
        options.new_log()  # a log that cannot be written should not cost a filled-in form
    with _front_end(gui, options, story_told=gathered is None) as (form, opener):
        seated, team = gathered or form(rules)
        setup = Setup(team, riddles, clues, flags.forgive).as_json()
        run = Run(
            GAME,
            preset.name,
            rules,
            seated,
            seed,
            numbers,
            rotate=False,
            setup=setup,
            preset=preset,
        )
        play_run(run, options, opener=opener)


@contextmanager
def _front_end(
    gui: bool, options: PlayOptions, story_told: bool
) -> Iterator[tuple[Form, ScreenOpener]]:
    """The team form and the game's screen, of the window or of the terminal."""

    def form(rules: Rules) -> Gathered:
        show_opening(terminal := options.terminal(), rules)
        return ask_team(Keyboard(terminal))

    if gui:
        with open_window() as window:
            yield window.ask_team, partial(window.open_screen, story_told=story_told)
    else:
        yield form, partial(open_screen, story_told=story_told)


def _own_entries(file: Path | None, read: Callable[[object, str], object]) -> object:
    if file is None:
        return None
    path = user_path(file)
    return read(library.read_json(path), visible(path))


def _named_team(players: tuple[Player, ...], rules: Rules, flags: AdventureFlags) -> Gathered:
    GAME.check_seats(len(players))
    for player in players:
        if not player.is_person:
            GAME.bot(player.agent, rules, len(players))
    professions = (
        [""] * len(players)
        if flags.professions is None
        else plain_typing(flags.professions).split(",")
    )
    if len(professions) == len(players) + 1 and not professions[-1].strip():
        professions.pop()
    if len(professions) != len(players):
        raise UsageError(
            f"--professions gives {len(professions)} for {counted(len(players), 'player')}. "
            "Give one each, with commas between."
        )
    names = [player.name for player in players]
    try:
        leader = 0 if flags.leader is None else find_member(flags.leader, names)
    except MoveError as error:
        raise UsageError(f"--leader: {error}") from error
    return players, Team(tuple(map(read_profession, professions)), leader)
