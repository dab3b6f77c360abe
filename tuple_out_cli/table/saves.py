"""This writes and reads saves. A save is an unfinished game's rules, chance and moves."""

import contextlib
import json
import os
import re
import time
from collections.abc import Iterator, Sequence
from datetime import date
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import UNSET, UnsetType

from tuple_out_cli.core.catalog import load_game
from tuple_out_cli.core.chance import MAX_SEED, Script
from tuple_out_cli.core.errors import TupleOutError, reason
from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.files import (
    NoLocksError,
    home,
    locked,
    read_small_file,
    replace_file,
    sweep_drafts,
)
from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.match import AnyMatch
from tuple_out_cli.core.players import (
    HUMAN,
    HeadStarts,
    Player,
    read_person,
    refuse_unsafe,
    seat_keys,
)
from tuple_out_cli.core.shell import command_line
from tuple_out_cli.core.text import visible
from tuple_out_cli.records.log_files import default_log
from tuple_out_cli.records.record import CLOCK_SLACK_SECONDS, RecordHeader, SeriesMark, is_too_new
from tuple_out_cli.table.run import Lineup, players_flag

MOST_TIES = 100
MAX_SAVE_BYTES = 32 * 2**20
_Id = Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{16}\Z")]
_Number = Annotated[int, msgspec.Meta(ge=1)]


class SeriesScore(msgspec.Struct, frozen=True):
    """These are the games that the same players have played so far, one after another."""

    wins: tuple[Annotated[int, msgspec.Meta(ge=0)], ...]  # These go as the players are listed.
    played: Annotated[int, msgspec.Meta(ge=0)] = 0
    match: SeriesMark | None = None

    @property
    def is_decided(self) -> bool:
        """Say whether a series is over. One that is all ties must end some time too."""
        if self.match is None:
            return False
        ties = self.played - sum(self.wins)
        return max(self.wins) >= self.match.wins_needed or ties >= MOST_TIES

    @property
    def is_under_way(self) -> bool:
        """Say whether this is a best-of series that has yet to be decided."""
        return self.match is not None and not self.is_decided

    def after(self, header: RecordHeader, lineup: Lineup) -> "SeriesScore":
        wins = list(self.wins)
        for seat, entry in enumerate(header.players):
            if entry.result == "win":
                wins[lineup.place_of(seat)] += 1
        return SeriesScore(tuple(wins), self.played + 1, self.match)


class _Progress(msgspec.Struct):
    """This is all that playing on changes in a save."""

    moves: list[str]
    rolls: list[int]
    agents: list[str]
    undos: int


class OvertakenError(TupleOutError):
    """Another terminal has played on from the save that this one holds."""


class Save(msgspec.Struct, kw_only=True):
    v: int
    id: _Id
    saved_at: Annotated[float, msgspec.Meta(ge=0, le=2**34)] = 0.0  # This is a Unix time.
    game: str
    variant: str
    rules: Json
    players: list[Player]  # These are as the run lists them, before the start moves on.
    seed: Annotated[int, msgspec.Meta(ge=0, le=MAX_SEED)]
    number: _Number
    last_number: _Number
    rotate: bool
    rolls: list[int] | None  # These are the game's scripted or typed dice, from its start.
    ask_rolls: bool
    setup: Json
    log: str | None
    moves: list[str]
    coach: bool = False
    coach_for: list[int] | UnsetType = UNSET  # Only the people in these places are coached.
    strict: bool | UnsetType = UNSET  # There are no hints, and only real dice can be taken back.
    head_starts: HeadStarts | UnsetType = UNSET
    series: SeriesScore | UnsetType = msgspec.field(default=UNSET, name="sitting")
    undos: Annotated[int, msgspec.Meta(ge=0)] | UnsetType = UNSET
    is_home_log: bool | UnsetType = UNSET  # The game goes to the log of whichever home it is in.
    away: list[int] | UnsetType = UNSET  # A bot stands in for the people in these places.
    # These people are back, but a bot has moved for them in this game, and so gets the record.
    stood_in: list[int] | UnsetType = UNSET
    daily: date | UnsetType = UNSET  # This is the game of that day, whenever it is finished.
    joining: list[str] | UnsetType = UNSET  # These people wait for a later game.
    door: _Id | UnsetType = UNSET  # A shared table's link is kept in a file of this name.
    # This is no key of the file. It is what the file held when it was last read or written.
    last_seen: _Progress | UnsetType = UNSET

    @property
    def path(self) -> Path:
        return saves_folder() / f"{self.id}.json"

    @property
    def score(self) -> SeriesScore:
        return self.series or SeriesScore((0,) * len(self.players))

    def log_path(self) -> Path | None:
        """Give the log that the game goes to, if any."""
        if self.log is None:
            return None
        path = Path(self.log)
        is_home_log = self.is_home_log
        if is_home_log is UNSET:  # Older saves do not say, but a home has saves or has moved away.
            was_home = os.path.isdir(path.parent / "saves") or not os.path.isdir(path.parent)  # noqa: PTH112
            is_home_log = was_home and path.name == default_log().name
        if is_home_log:
            return default_log()
        return path

    def progress(self) -> _Progress:
        agents = [player.agent for player in self.players]
        return _Progress(list(self.moves), list(self.rolls or ()), agents, self.undos or 0)

    def script(self) -> Script | None:
        if self.rolls is None:
            return None
        return Script(self.rolls, self.ask_rolls)

    def check(self) -> None:
        """Refuse a save whose game could not even be set up."""
        game = load_game(self.game)
        for player in self.players:
            refuse_unsafe(player.name + player.agent)
            is_known_agent = re.fullmatch(f"{HUMAN}|(bot|py|exec):.*", player.agent)
            if not (player.name.strip() and is_known_agent):
                raise TupleOutError("Its players cannot be read.")
        seat_keys(
            (*(player.name for player in self.players), *map(read_person, self.joining or ()))
        )
        rules = game.recorded_rules(self.rules)
        game.check_seats(len(self.players))
        starts = self.head_starts or HeadStarts()
        lengths = {len(points) for points in (starts.by_player, starts.by_seat) if points}
        places = [*(self.away or ()), *(self.stood_in or ()), *(self.coach_for or ())]
        if any(place not in range(len(self.players)) for place in places):
            raise TupleOutError("Somebody is away or coached who has no seat.")
        if self.series:
            lengths.add(len(self.series.wins))
        if lengths - {len(self.players)}:
            raise TupleOutError("Its lists do not have one entry for each player.")
        game.engine_from(rules, starts.by_player or starts.by_seat or [0] * len(self.players))
        script = self.script()
        if script:
            game.check_script(rules, script)
            game.scripted_chance(rules, script, None)
        else:
            game.seeded_chance(rules, self.seed, self.number, self.setup)

    def write(self) -> None:
        """Replace the file, unless another terminal has played on since this one last saw it."""
        self.saved_at = time.time()
        keys = msgspec.structs.replace(self, last_seen=UNSET)
        try:
            data = msgspec.json.encode(keys)
        except UnicodeEncodeError:  # Only the slower encoder can escape the odd bytes of a path.
            data = json.dumps(msgspec.to_builtins(keys)).encode()
        progress = self.progress()
        with _saves_locked():
            if _progress_in(self.path) not in (None, self.last_seen, progress):
                raise OvertakenError(
                    "This game has gone on in another terminal, so what was last typed here does "
                    f"not count. To catch up:\n  {resume_command(self)}"
                )
            replace_file(self.path, data)
        self.last_seen = progress

    def remove(self) -> None:
        # A save that stays behind does no harm: the log refuses to take its game twice.
        with contextlib.suppress(OSError):
            self.path.unlink()


class DamagedSaveError(TupleOutError):
    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            f"The save {visible(path)} is damaged, and was left alone. "
            f"{visible(cause).removesuffix('.')}."
        )


def saves_folder() -> Path:
    return home() / "saves"


@contextlib.contextmanager
def _saves_locked() -> Iterator[None]:
    saves_folder().mkdir(parents=True, exist_ok=True)
    with contextlib.ExitStack() as stack:
        with contextlib.suppress(NoLocksError):  # Such a disk must still keep a game.
            stack.enter_context(locked(home() / "saves.lock"))
            sweep_drafts(saves_folder(), older_than=0)  # Nobody else is writing one.
        yield


def _progress_in(path: Path) -> _Progress | None:
    """Give the progress in a save's file. One that is gone or damaged has none to lose."""
    with contextlib.suppress(ValueError, msgspec.ValidationError, RecursionError, TupleOutError):
        return msgspec.convert(json.loads(read_small_file(path, MAX_SAVE_BYTES)), Save).progress()
    return None


def save_paths() -> list[Path]:
    try:
        return [path for path in saves_folder().iterdir() if path.suffix == ".json"]
    except FileNotFoundError:
        return []
    except OSError as error:
        raise TupleOutError(f"Cannot read {visible(saves_folder())}: {reason(error)}.") from error


def read_save(path: Path) -> Save:
    try:
        keys = json.loads(read_small_file(path, MAX_SAVE_BYTES))
        if not (isinstance(keys, dict) and type(keys.get("v")) is int):
            raise ValueError("It has no version")
        if not is_too_new(keys["v"], keys.get("game")):
            save = msgspec.convert(keys, Save)
            if save.path != path:
                raise ValueError(f"It should be named {save.path.name}")
            save.check()
            save.last_seen = save.progress()
            return save
    except (ValueError, msgspec.ValidationError, RecursionError, TupleOutError) as error:
        raise DamagedSaveError(path, error) from error
    raise TupleOutError(f"The save {visible(path)} needs a newer tuple-out, and was left alone.")


def unfinished_games() -> tuple[list[Save], list[str]]:
    """Give the saves that can be read, latest first, and a message for each of the others."""
    saves = []
    problems = []
    try:
        paths = sorted(save_paths())
    except TupleOutError as error:
        return [], [str(error)]
    for path in paths:
        try:
            saves.append(read_save(path))
        except TupleOutError as error:
            problems.append(str(error))
    # A save from the future goes last, or it would stay the latest for ever.
    soon = time.time() + CLOCK_SLACK_SECONDS
    saves.sort(key=lambda save: (save.saved_at < soon, save.saved_at), reverse=True)
    return saves, problems


class SaveKeeper:
    """This keeps a game's save up to date while the game is played."""

    def __init__(
        self, save: Save, game: AnyGame, match: AnyMatch, lineup: Lineup, flags: Sequence[str]
    ) -> None:
        self.save = save
        self.failure: str | None = None
        self._game = game
        self._match = match
        self._lineup = lineup
        self._flags = flags  # The command that resumes the game needs these beside the id.
        self._on_disk: object = None  # This stands for what the file holds.

    def revise(self) -> None:
        """Note that something other than a new move or roll has changed the game."""
        del self.save.moves[len(self._match.moves) :]
        self.save.players = self._lineup.as_listed()
        self.save.away = sorted(self._lineup.away) or UNSET
        self._on_disk = None

    def keep(self) -> bool:
        """Save the game as it stands, and say whether that worked."""
        save = self.save
        new_moves = self._match.moves[len(save.moves) :]
        save.moves += map(self._game.write_move, new_moves)
        save.joining = list(self._lineup.joining) or UNSET
        progress = (len(save.moves), len(save.rolls or ()), save.joining)
        if progress == self._on_disk:
            return True
        try:
            save.write()
        except OSError as error:
            self.failure = f"Cannot save the game in {visible(saves_folder())}: {reason(error)}."
            return False
        self._on_disk = progress
        self.failure = None
        return True

    def advice(self) -> str:
        """Save once more, and say how to come back."""
        if self.keep():
            return f"The game is saved. To go on:\n  {resume_command(self.save, *self._flags)}"
        return f"{self.failure} Its latest moves are lost."


def resume_command(save: Save, *flags: str) -> str:
    seats = []
    if any(player.runs_code for player in save.players):  # A save alone never starts a program.
        seats = players_flag(save.players)
    return command_line(load_game(save.game).command, "--resume-id", save.id, *seats, *flags)
