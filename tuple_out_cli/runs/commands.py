"""The commands that bring a game back: to go on with it, to watch it, or to deal it again."""

import os
from collections.abc import Sequence
from pathlib import Path

from tuple_out_cli.core.seats import Player
from tuple_out_cli.core.shell import command_line
from tuple_out_cli.games import load_game
from tuple_out_cli.records.log_files import default_log
from tuple_out_cli.records.record import ID_SHOWN
from tuple_out_cli.records.saves import Save
from tuple_out_cli.runs.run import AnyRun


def resume_command(save: Save, *flags: str) -> str:
    seats = _players_flag(save.players) if any(player.runs_code for player in save.players) else []
    return command_line(load_game(save.game).command, "--resume-id", save.id, *seats, *flags)


def replay_command(logs: Sequence[Path], game_id: str) -> str:
    """It names the game, since the last one on record need not stay the same."""
    is_usual = len(logs) == 1 and os.path.realpath(logs[0]) == os.path.realpath(default_log())
    flags = [] if is_usual else [word for log in logs for word in ("--records", log)]
    return command_line("replay", game_id[:ID_SHOWN], *flags)


def again_command(run: AnyRun, number: int) -> str:
    flags: list[object] = [*_players_flag(run.players), *run.rule_flags]
    flags += ["--seed", run.seed, "--first-game", number]
    flags += [word for start in run.head_start_words for word in ("--head-start", start)]
    if not run.rotate:
        flags.append("--no-rotate")
    if run.bot_timeout is not None:
        flags += ["--bot-timeout", run.bot_timeout]
    return command_line(run.game.command, *flags)


def _players_flag(players: Sequence[Player]) -> list[str]:
    return ["--players", ",".join(player.seat_text for player in players)]
