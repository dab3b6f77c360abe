"""A game describes itself here, so that presets, saves, records and statistics can serve it."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

import msgspec

from tuple_out_cli.core.chance import Script
from tuple_out_cli.core.errors import Spelling, TupleOutError, UsageError
from tuple_out_cli.core.fields import Fields, Json
from tuple_out_cli.core.listings import listings
from tuple_out_cli.core.match import (
    AnyStep,
    Chance,
    Event,
    Fallen,
    GameEngine,
    Move,
    Seat,
    State,
    View,
)
from tuple_out_cli.core.players import MAX_SEATS
from tuple_out_cli.core.rule_keys import keys_of, newest_version, version_needed, written_keys
from tuple_out_cli.core.text import quote

if TYPE_CHECKING:
    from tuple_out_cli.core.programs.program import Program

Row = tuple[object, ...]
Rules = TypeVar("Rules")


class FigureCounts(msgspec.Struct):
    """These are sums and maxima, so that the figures of any two sets of games can be joined."""

    sums: dict[str, int] = {}
    bests: dict[str, int] = {}


class Figures(ABC, Generic[Rules]):
    """A game's own statistics for one player, gathered record by record into `sums` and `bests`."""

    def __init__(self) -> None:
        self.sums: Counter[str] = Counter()
        self.bests: Counter[str] = Counter()

    @abstractmethod
    def add(self, line: bytes, seat: int, rules: Rules, /) -> None:
        """Count one record, or raise `ValueError` and count nothing of it."""

    @abstractmethod
    def result(self) -> msgspec.Struct:
        """Give the figures. A number whose name ends in `_rate` is shown as a percentage."""

    def counts(self) -> FigureCounts:
        return FigureCounts(dict(self.sums), dict(self.bests))

    def merge(self, other: FigureCounts) -> None:
        self.sums.update(other.sums)
        self.bests |= Counter(other.bests)


class Game(ABC, Generic[Rules, State, View, Move, Fallen, Event]):
    """A game's `game.py` sets `GAME` to one of these. Whatever is not abstract is optional."""

    name: str  # Presets, records and `--game` spell it so, and so does its folder.
    title: str
    rules_type: type
    fewest_seats = 1
    most_seats = MAX_SEATS

    takes_own_bots = False
    bot_names: Sequence[str] = ()
    # Somebody who asks for the computer chooses among these bots. The gentlest comes first.
    computers: ClassVar[Mapping[str, str]] = {}
    stand_in: str | None = None  # This bot takes over from a person who leaves.
    worth_sharing = 20_000  # From so many bot games on, workers gain more than they cost.

    has_analysis = False
    figures: Callable[[], Figures[Rules]] | None = None
    figures_offer: str | None = None  # The leaderboard says that `--player` would add this.
    review_rows = "players"  # CSV lists this field of a `review`.
    # These are the columns of each kind of row that `export_rows` gives, such as "turn".
    export_columns: ClassVar[Mapping[str, Sequence[str]]] = {}

    @property
    def command(self) -> str:
        """Give the words after `tuple-out` that play this game."""
        return next(iter(listings()[self.name].commands))

    @property
    def default_variant(self) -> str:
        return listings()[self.name].default_variant

    # The rules

    @abstractmethod
    def read_rules(self, fields: Fields) -> Rules:
        """Make frozen, hashable rules from preset keys, or from what `write_rules` gave."""

    def recorded_rules(self, keys: Json) -> Rules:
        """Read the rules of a record or a save, passing over a later release's keys."""
        return self.read_rules(Fields(keys, "its rules", lenient=True))

    def apply_flags(self, fields: Fields, flags: Mapping[str, object], spell: Spelling) -> None:
        """Lay the values of flags or arguments over a preset's keys."""
        for key, value in flags.items():
            fields.override(key, value, spell)

    def write_rules(self, rules: Rules) -> Json:
        """Give the preset keys with their values, as a record keeps them."""
        return written_keys(rules)

    @property
    def rule_columns(self) -> list[str]:
        """Name a CSV's columns for the rules: a few words, and then every key, used or not."""
        return ["rules", *(f"rules.{key.name}" for key in keys_of(self.rules_type))]

    def rule_cells(self, rules: Rules) -> Json:
        values = [self.summarize(rules), *self.every_key(rules).values()]
        return dict(zip(self.rule_columns, values, strict=True))

    def every_key(self, rules: Rules) -> Json:
        """Give the keys of `write_rules`, with those that it leaves out at their defaults."""
        written = self.write_rules(rules)
        return {key.name: written.get(key.name, key.default) for key in keys_of(self.rules_type)}

    def preset_keys(self, rules: Rules) -> Json:
        """Give the keys as a person would write them in a preset file."""
        return self.write_rules(rules)

    def example_keys(self) -> dict[str, str]:
        """Give a line for each key, to be offered to whoever edits a preset that lacks it."""
        return {}

    def example_table(self) -> list[str]:
        """Give the lines of a table that may be added to any preset."""
        return []

    def format_version(self, rules: Rules) -> int:
        """Give the oldest version of records and saves whose readers get these rules right."""
        return version_needed(rules)

    @property
    def newest_version(self) -> int:
        """Give the newest version of this game's records and saves that can be read."""
        return newest_version(self.rules_type)

    def merit(self, rules: Rules, score: int) -> int:
        """Say how good a score is: the score itself or, where the lowest wins, its negative."""
        return score

    def doubts(self, rules: Rules) -> list[str]:
        """Give warnings about rules that can be played but look like slips."""
        return []

    def clashes(self, rules: Rules) -> list[str]:
        """Give an example wherever one rule undoes another, which may well be meant."""
        return []

    @abstractmethod
    def explain(self, rules: Rules) -> list[str]:
        """Give the rules in plain sentences."""

    @abstractmethod
    def summarize(self, rules: Rules) -> str:
        """Give the rules in a few words that tell variants apart."""

    # Playing

    def check_seats(self, seat_count: int) -> None:
        if self.fewest_seats <= seat_count <= self.most_seats:
            return
        seats = f"{self.fewest_seats} to {self.most_seats} players"
        if self.most_seats == 1:
            seats = "one player"
        raise UsageError(f"{self.title} is for {seats}, not {seat_count}.")

    @abstractmethod
    def engine(self, rules: Rules, seat_count: int) -> GameEngine[State, View, Move, Fallen, Event]:
        """Make the engine for a table of this size."""

    def engine_from(
        self, rules: Rules, starts: Sequence[int]
    ) -> GameEngine[State, View, Move, Fallen, Event]:
        """Make the engine for players who begin on these scores."""
        if any(starts):
            raise UsageError(f"{self.title} has no head starts.")
        return self.engine(rules, len(starts))

    def even_starts(self, rules: Rules, seat_count: int) -> tuple[int, ...]:
        """Give the head starts that make the seats most nearly equal."""
        return (0,) * seat_count

    @abstractmethod
    def seeded_chance(
        self, rules: Rules, seed: int, number: int, setup: Json
    ) -> Chance[State, Fallen]:
        """Give the chance of game `number` of a seed. `setup` is the run's, and mostly empty."""

    def check_script(self, rules: Rules, script: Script) -> None:
        """Refuse values that could never fall."""

    def scripted_chance(
        self, rules: Rules, script: Script, ask: Chance[State, Fallen] | None
    ) -> Chance[State, Fallen]:
        """Give chance that uses up the script's values, and calls `ask` when there are too few."""
        raise UsageError(f"{self.title} is dealt from a seed only.")

    def bot(self, agent: str, rules: Rules, seat_count: int) -> Seat[View, Move]:
        """Make the seat for a built-in bot, whose agent is "bot:" and its name."""
        raise UsageError(f"{self.title} is played by people only, so {quote(agent)} has no seat.")

    def own_bot(self, agent: str, program: "Program", rules: Rules) -> Seat[View, Move]:
        """Make the seat for a user's own code, in a game that `takes_own_bots`."""
        raise UsageError(f"{self.title} seats no bots of your own.")

    @abstractmethod
    def read_move(self, text: str, view: View, rules: Rules) -> Move:
        """Give the legal move that the text means, or raise a `MoveError` that says why not."""

    @abstractmethod
    def write_move(self, move: Move) -> str:
        """Give text that `read_move` turns back into the move."""

    # Records

    @abstractmethod
    def history(self, events: Sequence[Event]) -> Json:
        """Give the game's own keys in a record, which are enough to replay it without the seed."""

    @abstractmethod
    def retrace(self, line: bytes, rules: Rules) -> tuple[list[Fallen], list[str]]:
        """Give what chance decided in a recorded game, and the moves made, each in order."""

    def is_worth_announcing(self, rules: Rules, score: int) -> bool:
        """Say whether a person's score would be news, if it were a record or their own best."""
        return True

    def counts(self, rules: Rules) -> bool:
        """Say whether games under these rules belong in the statistics."""
        return True

    def how_won(self, last_step: AnyStep) -> str:
        """Give words to follow "wins", where it was not the final scores that chose the winner."""
        return ""

    def target(self, rules: Rules) -> int | None:
        """Give the score to race to, in a game whose record lists its `turns`."""
        return None

    def has_high_scores(self, rules: Rules, seats: int) -> bool:
        """Say whether a good score is a feat, which it is not where the aim is to finish soon."""
        return True

    def export_rows(self, kind: str, line: bytes, rules: Rules) -> Iterable[tuple[int, Row]]:
        """Give a record's rows of one of the kinds in `export_columns`, each with its seat."""
        return ()

    # Exact figures

    def check_analyzable(self, rules: Rules) -> None:
        """Refuse at once any rules that are too large to analyze."""

    def analyze(self, rules: Rules) -> msgspec.Struct:
        """Work out exact figures about the rules, for `variants analyze`."""
        raise UsageError(f"There is no exact analysis of {self.title}.")

    def review(
        self, rules: Rules, steps: Sequence[AnyStep], names: Sequence[str]
    ) -> msgspec.Struct:
        """Work out what each choice of a finished game cost, and its luck apart from its skill."""
        raise UsageError(f"There is no review of {self.title}: its moves have no exact price.")


AnyGame = Game[Any, Any, Any, Any, Any, Any]


class WrittenMoves(Seat[object, object]):
    """This seat makes the moves of a save or a record again, for whichever player is asked."""

    def __init__(self, moves: Iterable[str], game: AnyGame, rules: object) -> None:
        self.left = iter(moves)
        self._game = game
        self._rules = rules

    def choose(self, view: object) -> object:
        text = next(self.left, None)
        if text is None:
            raise TupleOutError("Its moves stop before the game is over.")
        return self._game.read_move(text, view, self._rules)
