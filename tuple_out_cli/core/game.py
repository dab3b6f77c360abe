"""How a game describes itself, so that presets, saves, records and statistics can serve it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, Protocol, TypeVar

from tuple_out_cli.core.chance import Script
from tuple_out_cli.core.errors import TupleOutError, UsageError
from tuple_out_cli.core.fields import Fields
from tuple_out_cli.core.match import Chance, Engine
from tuple_out_cli.core.seats import MAX_SEATS, Seat
from tuple_out_cli.core.text import quote

Rules = TypeVar("Rules")
Json = dict[str, Any]
Report = Callable[[float], None]  # told the share of some long work that is done, from 0 to 1


class Figures(Protocol):
    """A game's own statistics for one player, gathered record by record."""

    def add(self, line: bytes, seat: int, rules: Any, /) -> None:
        """Count one record, or raise `msgspec.DecodeError` and count nothing of it."""

    def result(self) -> Json:
        """The figures by name. A number whose name ends in `_rate` is shown as a percentage."""


class Audit(Protocol):
    """The mistakes of a user's own bot, gathered record by record."""

    def add(self, line: bytes, seat: int, /) -> None:
        """Look at the moves that one seat made."""

    def costliest(self) -> list[Json]:
        """Each kind's `kind`, `count`, `cost_per_game` and an `example`, costliest first."""


class Game(ABC, Generic[Rules]):
    name: str  # as presets, records and `--game` spell it
    title: str
    command: str  # the words after `tuple-out` that play it
    default_variant: str
    fewest_seats = 1
    most_seats = MAX_SEATS
    low_score_wins = False
    announces_records = True  # not where every win brings the same score
    worth_sharing = 20_000  # from so many bot games on, workers gain more than they cost
    figures: Callable[[], Figures] | None = None

    @abstractmethod
    def read_rules(self, fields: Fields) -> Rules:
        """Frozen, hashable rules from preset keys, or from what `write_rules` gave."""

    @abstractmethod
    def write_rules(self, rules: Rules) -> Json:
        """Every preset key with its resolved value."""

    def preset_keys(self, rules: Rules) -> Json:
        """The keys as a person would write them in a preset file."""
        return self.write_rules(rules)

    def doubts(self, rules: Rules) -> list[str]:
        """Warnings about rules that can be played but look like slips."""
        return []

    @abstractmethod
    def explain(self, rules: Rules) -> list[str]:
        """The rules in plain sentences."""

    @abstractmethod
    def summarize(self, rules: Rules) -> str:
        """The rules in a few words that tell variants apart."""

    @abstractmethod
    def engine(self, rules: Rules, players: int) -> Engine:
        """The engine for a table of this size."""

    @abstractmethod
    def seeded_chance(self, rules: Rules, seed: int, number: int, setup: Json) -> Chance:
        """The chance of game `number` of a seed. `setup` is the run's own, and mostly empty."""

    def check_script(self, rules: Rules, script: Script) -> None:
        """Refuse values that could never fall."""

    def scripted_chance(self, rules: Rules, script: Script, ask: Chance | None) -> Chance:
        """Chance that uses up the script's values, and calls `ask` when there are too few."""
        raise UsageError(f"{self.title} is dealt from a seed only.")

    def bot(self, agent: str, rules: Rules, players: int) -> Seat:
        """The seat for an agent such as `bot:greedy`."""
        raise UsageError(f"{self.title} is played by people only, so {quote(agent)} has no seat.")

    @abstractmethod
    def read_move(self, text: str, view: Any, rules: Rules) -> Any:
        """The legal move that the text means, or a `MoveError` that says what is wrong."""

    @abstractmethod
    def write_move(self, move: Any) -> str:
        """Text that `read_move` turns back into the move."""

    @abstractmethod
    def history(self, events: Sequence[Any]) -> Json:
        """The game's own keys in a record: enough to replay it without the seed."""

    @abstractmethod
    def retrace(self, line: bytes, rules: Rules) -> tuple[list[Any], list[str]]:
        """What chance decided in a recorded game, and the moves made, each in order."""

    def check_analyzable(self, rules: Rules) -> None:
        """Refuse at once any rules that are too large to analyze."""

    def analyze(self, rules: Rules, report: Report) -> Json:
        """Exact figures about the rules, for `variants analyze`."""
        raise UsageError(f"There is no exact analysis of {self.title}.")

    def audit(self, rules: Rules, players: int, report: Report) -> Audit | None:
        """A judge of one bot's moves, where perfect play is known."""
        return None

    def counts(self, rules: Rules) -> bool:
        """Whether games under these rules belong in the statistics."""
        return True

    def recorded_rules(self, keys: Json) -> Rules:
        """The rules of a record or a save, where a later release's keys are passed over."""
        return self.read_rules(Fields(keys, "its rules", lenient=True))


class WrittenMoves(Seat):
    """Makes the moves of a save or a record again, for whichever seat is asked."""

    def __init__(self, moves: Iterable[str], game: Game[Rules], rules: Rules) -> None:
        self.left = iter(moves)
        self._game: Game[Any] = game
        self._rules = rules

    def choose(self, view: Any) -> Any:
        if (text := next(self.left, None)) is None:
            raise TupleOutError("Its moves stop before the game is over.")
        return self._game.read_move(text, view, self._rules)
