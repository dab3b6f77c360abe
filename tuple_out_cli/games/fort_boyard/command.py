"""The command `tuple-out arcade fort-boyard`, which plays in the terminal or in a window."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tuple_out_cli.core.errors import MoveError, UsageError
from tuple_out_cli.core.files import user_path
from tuple_out_cli.core.players import Player
from tuple_out_cli.core.text import counted, plain_typing, visible
from tuple_out_cli.core.variant import choose_variant
from tuple_out_cli.games.fort_boyard import riddle_files
from tuple_out_cli.games.fort_boyard.engine import Setup
from tuple_out_cli.games.fort_boyard.game import GAME
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.games.fort_boyard.screen import SCREENS
from tuple_out_cli.games.fort_boyard.screen.terminal import ask_team
from tuple_out_cli.games.fort_boyard.screen.window import open_window
from tuple_out_cli.games.fort_boyard.team import Party, Team, find_member, read_profession
from tuple_out_cli.table.last_table import last_table
from tuple_out_cli.table.run import Roster, Run, new_deals
from tuple_out_cli.ui.commands.options import (
    OUTPUT,
    VariantOption,
    new_app,
    rule_option,
    warn_of_unused,
    with_option_groups,
)
from tuple_out_cli.ui.commands.playing import (
    FirstGameOption,
    PlayOptions,
    Venue,
    on_one_screen,
    play_run,
    resume_run,
)
from tuple_out_cli.ui.commands.who_plays import choose_company
from tuple_out_cli.ui.terminal import warn

if TYPE_CHECKING:  # The window needs pygame, which a game in the terminal must not load.
    from tuple_out_cli.games.fort_boyard.screen.window.window import FortWindow

app = new_app()


@dataclass(frozen=True)
class AdventureFlags:
    """These flags set up a new adventure, and mean nothing to one that is resumed."""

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
        bool, typer.Option("--forgive/--no-forgive", help="Take near spellings, and give hints.")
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
    if gui:
        warn_of_unused("the window has its own look", plain=options.plain, pace=options.pace)
    if options.resuming:
        with open_window() if gui else nullcontext() as window:
            venue = _venue(window, story_told=True)
            setup_given = flags != AdventureFlags()
            resume_run(GAME, players, options, venue=venue, setup_given=setup_given)
        return
    rule_flags = {"keys": flags.keys, "challenge": flags.challenge}
    variant = choose_variant(GAME, flags.variant, rule_flags)
    _warn_of_unused_flags(flags, variant.rules)
    deals = new_deals(options.seed, flags.first_game)
    riddles = _read_own_file(flags.riddles, riddle_files.read_riddles)
    clues = _read_own_file(flags.clues, partial(riddle_files.read_codes, leave_out=warn))
    is_named = bool(players) or options.again
    has_roles = flags.professions is not None or flags.leader is not None
    party = None
    if is_named or not gui:
        chosen = choose_company(variant, players, options, "ana,bo", nameless="Guest")
        variant = chosen.variant
        party = _party_from_flags(chosen.players, variant.rules, flags)
    elif has_roles:
        raise UsageError("--professions and --leader need --players, as in --players ana,bo.")
    if riddles is not None:
        _check_enough_riddles(len(riddles), variant.rules)
    if not is_named:
        options.new_log()  # A log that cannot be written should not cost a filled-in form.
    is_first_visit = last_table(GAME.name) is None
    if party and is_first_visit and not (is_named or has_roles):
        party = Party(party.players, ask_team(options.prompter(), party.players))
    with open_window() if gui else nullcontext() as window:
        venue = _venue(window, story_told=party is None)  # The window's form tells the story.
        if party is None:
            assert window is not None
            party = window.ask_party(variant.rules)
        setup = Setup(party.team, riddles, clues, flags.forgive).as_json()
        run = Run(variant, Roster(party.players, rotate=False), replace(deals, setup=setup))
        play_run(run, options, venue=venue)


def _check_enough_riddles(riddles: int, rules: Rules) -> None:
    """Refuse a fort that could not be won. Only a riddle is never asked twice."""
    has_only_riddles = rules.challenges == ("riddle",) and not rules.is_practice
    if has_only_riddles and riddles < rules.keys:
        raise UsageError(
            f"This fort has only {counted(riddles, 'riddle')} to win {rules.keys} keys by. "
            f"Add more, or use --keys {riddles}."
        )


def _warn_of_unused_flags(flags: AdventureFlags, rules: Rules) -> None:
    if rules.challenge is not None:
        warn_of_unused("one challenge is practised alone", keys=flags.keys)
    in_play = [rules.challenge] if rules.challenge else [*rules.challenges, "treasure"]
    if "riddle" not in in_play:
        warn_of_unused("these rules ask no riddle", riddles=flags.riddles)
    if "treasure" not in in_play:
        warn_of_unused("these rules never reach the treasure room", clues=flags.clues)


def _venue(window: "FortWindow | None", story_told: bool) -> Venue:
    open_screen = window.open_screen if window else SCREENS.open
    return on_one_screen(partial(open_screen, story_told=story_told))


def _read_own_file(
    file: Path | None, read: Callable[[object, str], Sequence[object]]
) -> Sequence[object] | None:
    if file is None:
        return None
    path = user_path(file)
    return read(riddle_files.read_json(path), visible(path))


def _party_from_flags(players: tuple[Player, ...], rules: Rules, flags: AdventureFlags) -> Party:
    GAME.check_seats(len(players))
    for player in players:
        if not player.is_person:
            GAME.bot(player.agent, rules, len(players))  # This refuses it, as the fort has no bots.
    professions = _split_professions(flags.professions, len(players))
    leader = 0
    if flags.leader is not None:
        try:
            leader = find_member(flags.leader, [player.name for player in players])
        except MoveError as error:
            raise UsageError(f"--leader: {error}") from error
    return Party(players, Team(tuple(map(read_profession, professions)), leader))


def _split_professions(flag: str | None, seat_count: int) -> list[str]:
    if flag is None:
        return [""] * seat_count
    professions = plain_typing(flag).split(",")
    has_trailing_comma = len(professions) == seat_count + 1 and not professions[-1].strip()
    if has_trailing_comma:
        professions.pop()
    if len(professions) != seat_count:
        raise UsageError(
            f"--professions gives {len(professions)} for {counted(seat_count, 'player')}. "
            "Give one each, with commas between."
        )
    return professions
