"""This turns a run into a save and back, and finds the save that a command means."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from msgspec import UNSET

from tuple_out_cli.core.catalog import load_game
from tuple_out_cli.core.errors import TupleOutError, UsageError
from tuple_out_cli.core.game import AnyGame, WrittenMoves
from tuple_out_cli.core.match import AnyMatch, Match
from tuple_out_cli.core.players import HUMAN, HeadStarts, Player, name_key
from tuple_out_cli.core.results import Published
from tuple_out_cli.core.text import listed, quote, visible
from tuple_out_cli.core.variant import Variant
from tuple_out_cli.records.corrections import current_names, renames_of
from tuple_out_cli.records.log_files import default_log
from tuple_out_cli.records.record import format_version, new_id
from tuple_out_cli.table.run import AnyRun, Deals, Lineup, Roster, Run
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


def new_save(run: AnyRun, series: SeriesScore) -> Save:
    """Make the save of a run's first game, which has no moves, and as yet no log to go to."""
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
        number=deals.numbers.start,
        last_number=deals.numbers[-1],
        rotate=run.roster.rotate,
        rolls=deals.unused_rolls,
        ask_rolls=deals.are_typed,
        setup=deals.setup,
        log=None,
        moves=[],
        daily=deals.daily or UNSET,
    )
    if has_head_start:
        save.head_starts = run.roster.head_starts
    if series.match:
        save.series = series
    return save


def run_of(save: Save, bot_timeout: float | None = None) -> AnyRun:
    """Give the run of a saved game and of those still to come after it."""
    game = load_game(save.game)
    numbers = range(save.number, max(save.number, save.last_number) + 1)
    return Run(
        Variant(game, visible(save.variant), game.recorded_rules(save.rules)),
        roster_of(save, bot_timeout),
        Deals(save.seed, numbers, save.script(), save.setup),
    )


def roster_of(save: Save, bot_timeout: float | None = None) -> Roster:
    head_starts = save.head_starts or HeadStarts()
    return Roster(tuple(save.players), save.rotate, head_starts, bot_timeout=bot_timeout)


def lineup_of(save: Save) -> Lineup:
    lineup = roster_of(save).lineup(save.number)
    lineup.away.update(save.away or ())
    lineup.joining.extend(save.joining or ())
    return lineup


def played_so_far(run: AnyRun, save: Save) -> AnyMatch:
    """Make a save's moves again, with no bot seated and nothing shown."""
    game = run.game
    if run.deals.script is None:
        deal = partial(game.seeded_chance, run.rules, save.seed, save.number, save.setup)
    else:
        deal = partial(game.scripted_chance, run.rules, run.deals.script, None)
    match = Match(game.engine_from(run.rules, run.roster.starts(save.number)), deal)
    seats = [WrittenMoves(save.moves, game, run.rules)] * len(run.players)
    with suppress(TupleOutError):  # The moves or the dice run out where the game was left.
        for _ in match.steps(seats):
            continue
    return match


def find_save(
    game: AnyGame, id_start: str | None, named: Sequence[Player], warn: Callable[[str], None]
) -> Save:
    """Find the save with that id, or the game's latest. Any named players must be its own."""
    if id_start is None:
        save = _latest_save(game, named, warn)
    else:
        save = read_save(save_path_by_id(id_start))
    save.players = as_called_now(save.players, save)
    if save.game != game.name:
        problem = f"That is a game of {load_game(save.game).title}."
    elif named and not _same_players(named, save):
        problem = f"That game is between {listed(quote(player.name) for player in save.players)}."
    elif not named and any(player.runs_code for player in save.players):
        problem = "That game seats a program, which runs only when --players names it."
    else:
        _note_who_is_away(save, named)
        return save
    raise UsageError(f"{problem} To go on with it:\n  {resume_command(save)}")


def as_called_now(players: Sequence[Player], save: Save) -> list[Player]:
    """Rename players as the corrections of a save's log do."""
    log = save.log_path() or default_log()
    names = current_names([player.name for player in players], renames_of(log))
    return [Player(name, player.agent) for name, player in zip(names, players, strict=True)]


def _note_who_is_away(save: Save, named: Sequence[Player]) -> None:
    """Older saves do not say who left, but `--players` may name that seat as a person's."""
    people = {name_key(each.name) for each in as_called_now(named, save) if each.is_person}
    away = set(save.away or ())
    for place, player in enumerate(save.players):
        if not player.is_person and name_key(player.name) in people:
            away.add(place)
    save.away = sorted(away) or UNSET


def _same_players(named: Sequence[Player], save: Save) -> bool:
    stand_in = load_game(save.game).stand_in
    wanted = {(name_key(player.name), player.agent) for player in as_called_now(named, save)}
    seated = set()
    for player in as_called_now(save.players, save):
        key = name_key(player.name)
        # Whoever has left may still be named as the person that they were.
        if player.agent == stand_in and (key, HUMAN) in wanted:
            seated.add((key, HUMAN))
        else:
            seated.add((key, player.agent))
    return seated == wanted


def _latest_save(game: AnyGame, named: Sequence[Player], warn: Callable[[str], None]) -> Save:
    every_save, problems = unfinished_games()
    saves = [save for save in every_save if save.game == game.name]
    if problems and not saves:
        if os.access(saves_folder(), os.R_OK) and saves_folder().is_dir():
            raise TupleOutError("\n".join(problems))
        # Without one save to blame, there is just nothing that can be resumed.
        raise UsageError("\n".join(problems))
    for problem in problems:
        warn(problem)
    if every_save and not saves:
        other = every_save[0]
        raise UsageError(
            f"No game of {game.title} is unfinished, but one of {load_game(other.game).title} is. "
            f"To go on with it:\n  {resume_command(other)}"
        )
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
    """Describe the saves of one game, or of some players, or else all."""
    keys = set(map(name_key, names))
    games = []
    for save in saves:
        players = [player.name for player in as_called_now(save.players, save)]
        if game not in (None, save.game):
            continue
        if keys and keys.isdisjoint(map(name_key, players)):
            continue
        games.append(
            Unfinished(
                id=save.id,
                time=f"{datetime.fromtimestamp(save.saved_at, UTC):%Y-%m-%dT%H:%M:%SZ}",
                game=save.game,
                variant=save.variant,
                players=players,
                moves=len(save.moves),
                resume=resume_command(save),
                label=run_of(save).variant.label,
            )
        )
    return games
