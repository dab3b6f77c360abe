"""Between a run and its save, and finding the save that a command means."""

import os
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path

from tuple_out_cli.core.catalog import load_game
from tuple_out_cli.core.errors import TupleOutError, UsageError
from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.players import HUMAN, HeadStarts, Player, name_key
from tuple_out_cli.core.results import Published
from tuple_out_cli.core.text import listed, quote, visible
from tuple_out_cli.core.variant import Variant
from tuple_out_cli.records.record import format_version, new_id
from tuple_out_cli.table.run import AnyRun, Deals, Roster, Run
from tuple_out_cli.table.saves import (
    Save,
    SeriesScore,
    read_save,
    resume_command,
    save_paths,
    saves_folder,
    unfinished_games,
)

_LIST_THEM = "List them with: tuple-out stats --unfinished"


def new_save(run: AnyRun, number: int, series: SeriesScore) -> Save:
    """Make the save of game `number`, with a new id, no moves, and as yet no log to go to."""
    deals = run.deals
    has_head_start = run.roster.largest_head_start > 0
    save = Save(
        v=format_version(run.variant, has_head_start),
        id=new_id(),
        game=run.game.name,
        variant=run.variant.name,
        rules=run.game.write_rules(run.rules),
        players=list(run.players),
        seed=deals.seed,
        number=number,
        last_number=max(number, deals.numbers[-1]),
        rotate=run.roster.rotate,
        rolls=None,
        ask_rolls=deals.are_typed,
        setup=deals.setup,
        log=None,
        moves=[],
    )
    if deals.script is not None:
        save.rolls = deals.script.values[deals.script.used :]
    if has_head_start:
        save.head_starts = run.roster.head_starts
    if series.played or series.match:
        save.series = series
    return save


def run_of(save: Save, bot_timeout: float | None = None) -> AnyRun:
    """Give the run of a saved game and of those still to come after it."""
    game = load_game(save.game)
    numbers = range(save.number, max(save.number, save.last_number) + 1)
    return Run(
        Variant(game, visible(save.variant), game.recorded_rules(save.rules)),
        Roster(
            tuple(save.players),
            save.rotate,
            save.head_starts or HeadStarts(),
            bot_timeout=bot_timeout,
        ),
        Deals(save.seed, numbers, save.script(), save.setup),
    )


def find_save(
    game: AnyGame, id_start: str | None, named: Sequence[Player], warn: Callable[[str], None]
) -> Save:
    """The save with that id, or the game's latest. Players, if any are named, must be its own."""
    save = (
        _latest_save(game, named, warn)
        if id_start is None
        else read_save(save_path_by_id(id_start))
    )
    if save.game != game.name:
        problem = f"That is a game of {load_game(save.game).title}."
    elif named and not _same_players(named, save):
        problem = f"That game is between {listed(quote(player.name) for player in save.players)}."
    elif not named and any(player.runs_code for player in save.players):
        problem = "That game seats a program, which runs only when --players names it."
    else:
        return save
    raise UsageError(f"{problem} To go on with it:\n  {resume_command(save)}")


def _same_players(named: Sequence[Player], save: Save) -> bool:
    def seats(players: Sequence[Player]) -> set[tuple[str, str]]:
        return {(name_key(player.name), player.agent) for player in players}

    # Whoever has left may still be named as the person that they were.
    stand_in, wanted = load_game(save.game).stand_in, seats(named)
    return wanted == {
        (key, HUMAN) if agent == stand_in and (key, HUMAN) in wanted else (key, agent)
        for key, agent in seats(save.players)
    }


def _latest_save(game: AnyGame, named: Sequence[Player], warn: Callable[[str], None]) -> Save:
    saves, problems = unfinished_games()
    saves = [save for save in saves if save.game == game.name]
    if problems and not saves:
        # Without one save to blame, there is just nothing that can be resumed.
        kind = (
            TupleOutError
            if os.access(saves_folder(), os.R_OK) and saves_folder().is_dir()
            else UsageError
        )
        raise kind("\n".join(problems))
    for problem in problems:
        warn(problem)
    if not saves:
        raise UsageError(f"No game of {game.title} is unfinished. Start one without --resume.")
    return next((save for save in saves if _same_players(named, save)), saves[0])


def save_path_by_id(id_start: str) -> Path:
    try:
        paths = [path for path in save_paths() if path.stem.startswith(id_start.strip().lower())]
    except TupleOutError as error:
        raise UsageError(str(error)) from error
    if len(paths) != 1:
        how_many = "More than one" if paths else "No"
        raise UsageError(
            f"{how_many} unfinished game has an id like {quote(id_start)}. {_LIST_THEM}"
        )
    return paths[0]


class Unfinished(Published):
    unpublished = ("label",)

    id: str
    time: str
    game: str
    variant: str
    players: list[str]
    moves: int
    resume: str
    label: str


def list_unfinished(
    saves: Iterable[Save], game: str | None, names: Sequence[str]
) -> list[Unfinished]:
    """The saves of one game, or of some players, or else all."""
    return [
        Unfinished(
            save.id,
            f"{datetime.fromtimestamp(save.saved_at, UTC):%Y-%m-%dT%H:%M:%SZ}",
            save.game,
            save.variant,
            [player.name for player in save.players],
            len(save.moves),
            resume_command(save),
            run_of(save).variant.label,
        )
        for save in saves
        if game in (None, save.game)
        and (not names or {*map(name_key, names)} & {name_key(seat.name) for seat in save.players})
    ]
