"""`tuple-out stats`."""

from pathlib import Path
from typing import Annotated

import typer

from tuple_out_cli.cli.options.common import FormatOption, PlainOption, RecordFilesOption, new_app
from tuple_out_cli.cli.options.completion import game_names, player_names, preset_names
from tuple_out_cli.core.shell import command_line
from tuple_out_cli.core.standings import Counts
from tuple_out_cli.core.text import listed, visible
from tuple_out_cli.games import load_game
from tuple_out_cli.records.reader import reader_of
from tuple_out_cli.records.stats.leaderboard import Leaderboard
from tuple_out_cli.records.stats.profile import Profile
from tuple_out_cli.records.stats.questions import answer, select
from tuple_out_cli.records.stats.recent import GameListing
from tuple_out_cli.records.stats.selection import Selection
from tuple_out_cli.screens import stats as screen
from tuple_out_cli.screens.formats import Format, write_data
from tuple_out_cli.screens.terminal import Terminal, warn

_STANDING_KEYS = ("name", *Counts.__struct_fields__, "best", "average", "person")
_FILTERS = "Filters"
app = new_app()


@app.command(epilog="Example: tuple-out stats --player ana")
def stats(
    player: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="One player in depth.", autocompletion=player_names),
    ] = None,
    last: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="List the latest games, with their ids.")
    ] = None,
    unfinished: Annotated[bool, typer.Option("--unfinished", help="List the saved games.")] = False,
    game: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="A game other than tuple-out.",
            autocompletion=game_names,
            rich_help_panel=_FILTERS,
        ),
    ] = None,
    variant: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Only this variant.",
            autocompletion=preset_names,
            rich_help_panel=_FILTERS,
        ),
    ] = None,
    since: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Only from this day on.", rich_help_panel=_FILTERS),
    ] = None,
    humans: Annotated[
        bool, typer.Option("--humans", help="Only seats a person played.", rich_help_panel=_FILTERS)
    ] = False,
    records: RecordFilesOption = None,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Show the leaderboard, high scores, or one player in depth."""
    terminal = Terminal(plain=plain or None)
    reader = reader_of(records or ())
    selection = select(reader, game, variant, since, humans)
    if unfinished:
        _list_unfinished(terminal, output, game and selection.game, player)
        return
    try:
        result = answer(selection, player, last)
    finally:
        for notice in reader.notices():
            warn(notice)
    if output is not Format.TEXT:
        _write(result, output)
        return
    if not _show(terminal, selection, result):
        _explain_nothing(terminal, selection, player, records)
    screen.show_other_games(terminal, selection.other_games)


def _write(result: Leaderboard | Profile | list[GameListing], output: Format) -> None:
    if isinstance(result, Leaderboard):
        write_data(result, output, result.players, _STANDING_KEYS)
    elif isinstance(result, Profile):
        write_data(result, output)
    else:
        write_data(result, output, columns=GameListing.keys())


def _show(
    terminal: Terminal, selection: Selection, result: Leaderboard | Profile | list[GameListing]
) -> bool:
    """Says whether there was any game to show."""
    game = load_game(selection.game)
    if isinstance(result, Leaderboard) and result.games:
        screen.show_leaderboard(terminal, game, result)
    elif isinstance(result, Profile) and result.counts.games:
        screen.show_profile(terminal, game, result)
    elif isinstance(result, list) and result:
        from tuple_out_cli.runs.commands import replay_command

        screen.show_recent(terminal, result, replay_command(selection.reader.paths, result[0].id))
    else:
        return False
    return True


def _explain_nothing(
    terminal: Terminal, selection: Selection, player: str | None, records: list[Path] | None
) -> None:
    game = load_game(selection.game)
    if selection.practice and not selection.left_out:
        terminal.say("Practice is left out of the statistics. List it with --last 10.")
    elif selection.left_out or (player and selection.names_left_out):
        whose = f" for {player}" if player else ""
        terminal.say(f"No games of {game.title} match{whose}. Try other filters.")
    else:
        place = f" in {listed(map(visible, records))}" if records else ""
        terminal.say(f"No games of {game.title} are on record{place} yet. Play one:")
        terminal.line("  ", (command_line(game.command), "cyan"))


def _list_unfinished(
    terminal: Terminal, output: Format, game: str | None, name: str | None
) -> None:
    from tuple_out_cli.records.saves import unfinished_games
    from tuple_out_cli.runs.hosting.resume import Unfinished, list_unfinished

    saves, problems = unfinished_games()
    for problem in problems:
        warn(problem)
    games = list_unfinished(saves, game, name)
    if output is Format.TEXT:
        if games or not problems:
            screen.show_unfinished(terminal, games)
    else:
        write_data(games, output, columns=Unfinished.keys())
