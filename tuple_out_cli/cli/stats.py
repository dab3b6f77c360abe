"""`tuple-out stats`."""

from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from tuple_out_cli.cli.options import FormatOption, PlainOption, RecordsOption, new_app
from tuple_out_cli.cli.shell import command_line
from tuple_out_cli.core.dates import read_moment
from tuple_out_cli.core.fields import plain_name
from tuple_out_cli.core.files import user_path
from tuple_out_cli.core.game import Json
from tuple_out_cli.core.presets import DEFAULT_GAME
from tuple_out_cli.core.seats import name_key
from tuple_out_cli.core.text import visible
from tuple_out_cli.games import load_game
from tuple_out_cli.records.leaderboard import Career, leaderboard
from tuple_out_cli.records.profile import profile, refuse_unknown
from tuple_out_cli.records.reader import LogReader, default_log
from tuple_out_cli.records.record import Head
from tuple_out_cli.records.selection import Selection, latest
from tuple_out_cli.screens import stats as screen
from tuple_out_cli.screens.formats import Format, write_data
from tuple_out_cli.screens.terminal import Terminal, warn

_RECENT_KEYS = ("id", "time", "game", "variant", "seed", "number", "players", "winners")
_UNFINISHED_KEYS = ("id", "time", "game", "variant", "players", "moves", "resume")
_FILTERS = "Filters"
app = new_app()


@app.command(epilog="Example: tuple-out stats --player ana")
def stats(
    player: Annotated[str | None, typer.Option(metavar="NAME", help="One player in depth.")] = None,
    last: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="List the latest games, with their ids.")
    ] = None,
    unfinished: Annotated[bool, typer.Option("--unfinished", help="List the saved games.")] = False,
    game: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A game other than tuple-out.", rich_help_panel=_FILTERS),
    ] = None,
    variant: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Only this variant.", rich_help_panel=_FILTERS),
    ] = None,
    since: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Only from this day on.", rich_help_panel=_FILTERS),
    ] = None,
    humans: Annotated[
        bool, typer.Option("--humans", help="Only seats a person played.", rich_help_panel=_FILTERS)
    ] = False,
    records: RecordsOption = None,
    output: FormatOption = Format.TEXT,
    plain: PlainOption = False,
) -> None:
    """Show the leaderboard, high scores, or one player in depth."""
    terminal = Terminal(plain=plain or None)
    chosen = load_game(plain_name(DEFAULT_GAME if game is None else game))
    if unfinished:
        _list_unfinished(terminal, output, game and chosen.name, player)
        return
    if variant is not None and variant.lower().endswith(".toml"):
        variant = Path(variant).stem
    reader = LogReader(user_path(records) if records else default_log())
    moment = None if since is None else read_moment(since)
    selection = Selection(reader, chosen.name, variant, moment, humans)
    try:
        if last is not None:
            found = _list_recent(terminal, output, selection, last, player)
        elif player is not None:
            found = _show_player(terminal, output, selection, player)
        else:
            found = _show_everyone(terminal, output, selection)
    finally:
        for notice in reader.notices():
            warn(notice)
    if output is Format.TEXT:
        if not found and selection.practice and not selection.left_out:
            terminal.say("Practice is left out of the statistics. List it with --last 10.")
        elif not found and (selection.left_out or (player and selection.names_left_out)):
            whose = f" for {player}" if player else ""
            terminal.say(f"No games of {chosen.title} match{whose}. Try other filters.")
        elif not found:
            place = f" in {visible(records)}" if records else ""
            terminal.say(f"No games of {chosen.title} are on record{place} yet. Play one:")
            terminal.line("  ", (command_line(chosen.command), "cyan"))
        screen.show_other_games(terminal, selection.other_games)


def _show_everyone(terminal: Terminal, output: Format, selection: Selection) -> bool:
    board = leaderboard(selection)
    if output is not Format.TEXT:
        players = [career.figures() | {"person": career.is_person} for career in board.careers]
        data = {
            "games": board.games,
            "skipped_lines": selection.reader.damaged.count,
            "players": players,
            "high_scores": board.high_scores(),
        }
        write_data(data, output, players, [*Career().figures(), "person"])
    elif board.games:
        screen.show_leaderboard(terminal, load_game(selection.game), board)
    return board.games > 0


def _show_player(terminal: Terminal, output: Format, selection: Selection, name: str) -> bool:
    figures = profile(selection, name) | {"skipped_lines": selection.reader.damaged.count}
    if output is not Format.TEXT:
        write_data(figures, output)
    elif figures["games"]:
        screen.show_profile(terminal, load_game(selection.game), figures)
    return bool(figures["games"])


def _list_recent(
    terminal: Terminal, output: Format, selection: Selection, count: int, name: str | None
) -> bool:
    games = selection.games(uncounted_too=True)
    if name is not None:
        key = name_key(name)
        games = (game for game in games if selection.seat_of(key, game[0]) is not None)
    heads = [head for head, _, _ in latest(games, count)]
    if name is not None and not heads:
        refuse_unknown(name, selection)
    if output is not Format.TEXT:
        write_data([_summary(head) for head in heads], output, columns=_RECENT_KEYS)
    elif heads:
        from tuple_out_cli.cli.resume import replay_command

        screen.show_recent(terminal, heads, replay_command(selection.reader.path))
    return bool(heads)


def _summary(head: Head) -> Json:
    return {
        "id": head.id,
        "time": head.timestamp,
        "game": head.game,
        "variant": head.variant,
        "seed": head.seed,
        "number": head.number,
        "players": msgspec.to_builtins(head.players),
        "winners": head.winners,
    }


def _list_unfinished(
    terminal: Terminal, output: Format, game: str | None, name: str | None
) -> None:
    from tuple_out_cli.cli.resume import resume_command
    from tuple_out_cli.records.saves import unfinished_games

    saves, problems = unfinished_games()
    for problem in problems:
        warn(problem)
    games = [
        {
            "id": save.id,
            "time": f"{datetime.fromtimestamp(save.saved_at, UTC):%Y-%m-%dT%H:%M:%SZ}",
            "game": save.game,
            "variant": save.variant,
            "players": [player.name for player in save.players],
            "moves": len(save.moves),
            "resume": resume_command(save),
        }
        for save in saves
        if game in (None, save.game)
        and (name is None or name_key(name) in (name_key(seat.name) for seat in save.players))
    ]
    if output is Format.TEXT:
        screen.show_unfinished(terminal, games)
    else:
        write_data(games, output, columns=_UNFINISHED_KEYS)
