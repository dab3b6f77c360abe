"""Coming back to a game: the commands that do it, and the save that one means."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tuple_out_cli.cli.shell import command_line, players_flag
from tuple_out_cli.core.errors import TupleOutError, UsageError
from tuple_out_cli.core.game import Game
from tuple_out_cli.core.seats import Player, name_key
from tuple_out_cli.core.text import listed, quote
from tuple_out_cli.games import load_game
from tuple_out_cli.records.reader import default_log
from tuple_out_cli.records.saves import Save, read_save, save_paths, unfinished_games
from tuple_out_cli.screens.terminal import warn

_LIST_THEM = "List them with: tuple-out stats --unfinished"


def resume_command(save: Save, *flags: str) -> str:
    seats = players_flag(save.players) if any(player.runs_code for player in save.players) else []
    return command_line(load_game(save.game).command, "--resume-id", save.id, *seats, *flags)


def replay_command(log: Path) -> str:
    is_usual = os.path.realpath(log) == os.path.realpath(default_log())
    return command_line("replay", *["--records", log] * (not is_usual))


def find_save(game: Game[Any], id_start: str | None, named: Sequence[Player]) -> Save:
    """The save with that id, or the game's latest. Players, if any are named, must be its own."""
    save = _latest_save(game, named) if id_start is None else _save_by_id(id_start)
    if save.game != game.name:
        problem = f"That is a game of {load_game(save.game).title}."
    elif named and not _same_table(named, save):
        problem = f"That game is between {listed(quote(player.name) for player in save.players)}."
    elif not named and any(player.runs_code for player in save.players):
        problem = "That game seats a program, which runs only when --players names it."
    else:
        return save
    raise UsageError(f"{problem} To go on with it:\n  {resume_command(save)}")


def _same_table(named: Sequence[Player], save: Save) -> bool:
    def seats(players: Sequence[Player]) -> set[tuple[str, str]]:
        return {(name_key(player.name), player.agent) for player in players}

    return seats(named) == seats(save.players)


def _latest_save(game: Game[Any], named: Sequence[Player]) -> Save:
    saves, problems = unfinished_games()
    saves = [save for save in saves if save.game == game.name]
    if problems and not saves:
        raise TupleOutError("\n".join(problems))
    for problem in problems:
        warn(problem)
    if not saves:
        raise UsageError(f"No game of {game.title} is unfinished. Start one without --resume.")
    return next((save for save in saves if _same_table(named, save)), saves[0])


def _save_by_id(id_start: str) -> Save:
    paths = [path for path in save_paths() if path.stem.startswith(id_start.strip().lower())]
    if len(paths) != 1:
        how_many = "More than one" if paths else "No"
        raise UsageError(
            f"{how_many} unfinished game has an id like {quote(id_start)}. {_LIST_THEM}"
        )
    return read_save(paths[0])
