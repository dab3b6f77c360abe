"""How a game describes itself, so that presets, saves, records and statistics can serve it."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import msgspec

from tuple_out_cli.core.chance import Script
from tuple_out_cli.core.errors import TupleOutError, UsageError
from tuple_out_cli.core.fields import Fields
from tuple_out_cli.core.json_type import Json
from tuple_out_cli.core.match import AnyStep, Chance, Event, Fallen, GameEngine, State
from tuple_out_cli.core.seats import MAX_SEATS, Move, Seat, View
from tuple_out_cli.core.text import quote

if TYPE_CHECKING:
    from tuple_out_cli.core.programs.program import Program

Rules = TypeVar("Rules")


class FigureCounts(msgspec.Struct):
    """Sums and maxima, so that the figures of any two sets of games can be joined."""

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
        """The figures. A number whose name ends in `_rate` is shown as a percentage."""

    def counts(self) -> FigureCounts:
        return FigureCounts(dict(self.sums), dict(self.bests))

    def merge(self, other: FigureCounts) -> None:
        self.sums.update(other.sums)
        self.bests |= Counter(other.bests)


class Game(ABC, Generic[Rules, State, View, Move, Fallen, Event]):
    name: str  # as presets, records and `--game` spell it
    title: str
    command: str  # the words after `tuple-out` that play it
    default_variant: str
    fewest_seats = 1
    most_seats = MAX_SEATS
    takes_own_bots = False
    bot_names: Sequence[str] = ()
    stand_in: str | None = None  # the bot that takes over from a person
    low_score_wins = False
    announces_records = True  # not where every win brings the same score
    worth_sharing = 20_000  # from so many bot games on, workers gain more than they cost
    figures: Callable[[], Figures[Rules]] | None = None
    figures_offer: str | None = None  # what the leaderboard says that `--player` would add
    review_rows = "players"  # the field of a `review` that CSV lists

    @abstractmethod
    def read_rules(self, fields: Fields) -> Rules:
        """Frozen, hashable rules from preset keys, or from what `write_rules` gave."""

    @abstractmethod
    def write_rules(self, rules: Rules) -> Json:
        """Every preset key with its resolved value."""

    def format_version(self, rules: Rules) -> int:
        """The oldest version of records and saves whose readers get these rules right."""
        return 1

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
    def engine(self, rules: Rules, players: int) -> GameEngine[State, View, Move, Fallen, Event]:
        """The engine for a table of this size."""

    def engine_from(
        self, rules: Rules, starts: Sequence[int]
    ) -> GameEngine[State, View, Move, Fallen, Event]:
        """The engine for players who begin on these scores."""
        if any(starts):
            raise UsageError(f"{self.title} has no head starts.")
        return self.engine(rules, len(starts))

    @abstractmethod
    def seeded_chance(
        self, rules: Rules, seed: int, number: int, setup: Json
    ) -> Chance[State, Fallen]:
        """The chance of game `number` of a seed. `setup` is the run's own, and mostly empty."""

    def check_seats(self, players: int) -> None:
        fewest, most = self.fewest_seats, self.most_seats
        if not fewest <= players <= most:
            seats = f"{fewest} to {most} players" if fewest < most else "one player"
            raise UsageError(f"{self.title} is for {seats}, not {players}.")

    def check_script(self, rules: Rules, script: Script) -> None:
        """Refuse values that could never fall."""

    def scripted_chance(
        self, rules: Rules, script: Script, ask: Chance[State, Fallen] | None
    ) -> Chance[State, Fallen]:
        """Chance that uses up the script's values, and calls `ask` when there are too few."""
        raise UsageError(f"{self.title} is dealt from a seed only.")

    def bot(self, agent: str, rules: Rules, players: int) -> Seat[View, Move]:
        """The seat for an agent such as `bot:greedy`."""
        raise UsageError(f"{self.title} is played by people only, so {quote(agent)} has no seat.")

    def own_bot(self, agent: str, program: "Program", rules: Rules) -> Seat[View, Move]:
        """The seat for a user's own code, where `takes_own_bots` says that there is one."""
        raise UsageError(f"{self.title} seats no bots of your own.")

    @abstractmethod
    def read_move(self, text: str, view: View, rules: Rules) -> Move:
        """The legal move that the text means, or a `MoveError` that says what is wrong."""

    @abstractmethod
    def write_move(self, move: Move) -> str:
        """Text that `read_move` turns back into the move."""

    @abstractmethod
    def history(self, events: Sequence[Event]) -> Json:
        """The game's own keys in a record: enough to replay it without the seed."""

    @abstractmethod
    def retrace(self, line: bytes, rules: Rules) -> tuple[list[Fallen], list[str]]:
        """What chance decided in a recorded game, and the moves made, each in order."""

    def check_analyzable(self, rules: Rules) -> None:
        """Refuse at once any rules that are too large to analyze."""

    def analyze(self, rules: Rules, seats: int = 2) -> msgspec.Struct:
        """Exact figures about the rules, for `variants analyze`."""
        raise UsageError(f"There is no exact analysis of {self.title}.")

    def review(
        self, rules: Rules, steps: Sequence[AnyStep], names: Sequence[str], starts: Sequence[int]
    ) -> msgspec.Struct:
        """What each choice of a finished game cost, and its luck apart from its skill."""
        raise UsageError(f"There is no review of {self.title}: its moves have no exact price.")

    def target(self, rules: Rules) -> int | None:
        """The score to race to, in a game whose record lists its `turns`."""
        return None

    def counts(self, rules: Rules) -> bool:
        """Whether games under these rules belong in the statistics."""
        return True

    def recorded_rules(self, keys: Json) -> Rules:
        """The rules of a record or a save, where a later release's keys are passed over."""
        return self.read_rules(Fields(keys, "its rules", lenient=True))


AnyGame = Game[Any, Any, Any, Any, Any, Any]


class WrittenMoves(Seat[View, Move]):
    """Makes the moves of a save or a record again, for whichever seat is asked."""

    def __init__(
        self,
        moves: Iterable[str],
        game: Game[Rules, State, View, Move, Fallen, Event],
        rules: Rules,
    ) -> None:
        self.left = iter(moves)
        self._read: Callable[[str, View], Move] = lambda text, view: game.read_move(
            text, view, rules
        )

    def choose(self, view: View) -> Move:
        if (text := next(self.left, None)) is None:
            raise TupleOutError("Its moves stop before the game is over.")
        return self._read(text, view)
