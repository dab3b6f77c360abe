"""`tuple-out arcade fort-boyard`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from tuple_out_cli.core.errors import MoveError, UsageError
from tuple_out_cli.core.files import user_path
from tuple_out_cli.core.players import Player
from tuple_out_cli.core.text import counted, plain_typing, visible
from tuple_out_cli.core.variant import choose_variant
from tuple_out_cli.games.fort_boyard import library
from tuple_out_cli.games.fort_boyard.deal import Setup
from tuple_out_cli.games.fort_boyard.game import GAME
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.games.fort_boyard.screen import SCREENS
from tuple_out_cli.games.fort_boyard.screen.opening import ask_team, show_opening
from tuple_out_cli.games.fort_boyard.screen.window import open_window
from tuple_out_cli.games.fort_boyard.team import Team, find_member, read_profession
from tuple_out_cli.table.run import Roster, Run, new_deals
from tuple_out_cli.ui.commands.options import (
    OUTPUT,
    VariantOption,
    new_app,
    rule_option,
    with_option_groups,
)
from tuple_out_cli.ui.commands.playing import (
    FirstGameOption,
    PlayOptions,
    ScreenOpener,
    play_run,
    resume_run,
)
from tuple_out_cli.ui.commands.who_plays import seat_players
from tuple_out_cli.ui.lines import StandardInput
from tuple_out_cli.ui.prompts import Prompter
from tuple_out_cli.ui.terminal import warn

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
    variant = choose_variant(
        GAME, flags.variant, {"keys": flags.keys, "challenge": flags.challenge}
    )
    rules = variant.rules
    deals = new_deals(options.seed, flags.first_game)
    riddles = _own_entries(flags.riddles, library.read_riddles)
    clues = _own_entries(flags.clues, partial(library.read_codes, leave_out=warn))
    gathered = None
    is_live = gui or options.prompter().is_live
    if players or not is_live:
        gathered = _named_team(seat_players(GAME, rules, players, options, "ana,bo"), rules, flags)
    elif flags.professions is not None or flags.leader is not None:
        raise UsageError("--professions and --leader need --players, as in --players ana,bo.")
    else:
        options.new_log()  # a log that cannot be written should not cost a filled-in form
    with _front_end(gui, options, story_told=gathered is None) as (form, opener):
        seated, team = gathered or form(rules)
        setup = Setup(team, riddles, clues, flags.forgive).as_json()
        run = Run(variant, Roster(seated, rotate=False), replace(deals, setup=setup))
        play_run(run, options, opener=opener)


@contextmanager
def _front_end(
    gui: bool, options: PlayOptions, story_told: bool
) -> Iterator[tuple[Form, ScreenOpener]]:
    """The team form and the game's screen, of the window or of the terminal."""

    def form(rules: Rules) -> Gathered:
        show_opening(terminal := options.terminal(), rules)
        return ask_team(Prompter(terminal, StandardInput()))

    if gui:
        with open_window() as window:
            yield window.ask_team, partial(window.open_screen, story_told=story_told)
    else:
        yield form, partial(SCREENS.open, story_told=story_told)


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
