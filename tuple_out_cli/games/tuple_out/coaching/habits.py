"""A judge finds what each player's moves gave away, and sorts the mistakes into habits.

Tournaments, simulations and the statistics of skill all take their figures from `Judge`.
"""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, partial
from typing import NamedTuple

import msgspec
from msgspec import UNSET, UnsetType

from tuple_out_cli.core.standings import rounded
from tuple_out_cli.core.text import listed
from tuple_out_cli.games.tuple_out.coaching.advisor import Advisor
from tuple_out_cli.games.tuple_out.flow import Position, for_gains
from tuple_out_cli.games.tuple_out.record import Decisions, turns_from_record
from tuple_out_cli.games.tuple_out.rules import Dice, Hand, Move, Rules, merit, spaced
from tuple_out_cli.games.tuple_out.solver.turn_solver import TIE
from tuple_out_cli.games.tuple_out.stakes import fate_of_stopping
from tuple_out_cli.games.tuple_out.wording import name_move

Turns = Sequence[tuple[Position, Decisions]]
KINDS_LISTED = 5
_REMEMBERED_KINDS = 20_000


class Words(NamedTuple):
    """These name a kind of mistake, or a part of one."""

    of_bot: str
    to_person: str


_WIN_REFUSED = Words("Re-rolls when stopping wins the game", "Rolling on when stopping would win")
_PUSHED = Words("Re-rolls when it should stop", "Rolling on when it is time to stop")
_STOPPED = Words("Stops when it should re-roll", "Stopping too soon")
_TOO_MANY = Words("Re-rolls too many dice", "Re-rolling too many dice")
_TOO_FEW = Words("Re-rolls too few dice", "Re-rolling too few dice")
_WRONG_DICE = Words("Re-rolls the wrong dice", "Re-rolling the wrong dice")
_SCORES = Words(", ignoring the scores", ", for the score at the time")
_OUTRIGHT = Words(", ignoring an outright win", ", with an outright win in reach")
_FREE = Words(", with no dice fixed", ", with every die free")
_FIXED = Words(", with some dice fixed", ", with dice fixed")


class Slip(msgspec.Struct):
    """A slip is one move that was not the best, with where it was made."""

    seat: int  # Here, seats are counted from 1.
    round: int
    scores: tuple[int, ...]
    dice: Dice
    played: Move
    better: Move
    cost: float
    play_off: int | UnsetType = UNSET  # This is the round of the play-off, in one.


class JudgedSeat(msgspec.Struct):
    """This is how one player played one game."""

    moves: int = 0
    given_away: float = 0.0  # The player's slips cost so much in all.
    slips: list[tuple[Words, Slip]] = []  # Each comes with its kind.


class Judge:
    """This sets the moves of games between so many players against perfect play."""

    def __init__(self, advisor: Advisor, seat_count: int) -> None:
        self.advisor = advisor
        self._seat_count = seat_count
        self._rules = advisor.valuation.rules
        self._start = cache(advisor.valuation.start)
        self._remembered_kind = lru_cache(_REMEMBERED_KINDS)(self._find_kind)

    def par(self, starts: Sequence[int]) -> list[float]:
        """Give each seat's chance among perfect players who begin on these scores."""
        return self._start(tuple(starts))

    def judge_games(self, games: Sequence[Turns]) -> list[list[JudgedSeat]]:
        """Judge each seat of each game. Many games at once are quicker than one by one."""
        self.advisor.plan_ahead(position for turns in games for position, _ in turns)
        return list(map(self._judge_game, games))

    def judge_records(self, lines: Sequence[bytes], rules: Rules) -> list[list[JudgedSeat]]:
        games = []
        for line in lines:
            turns = turns_from_record(line, rules)
            games.append([(turn.position, turn.rolls.decisions) for turn in turns])
        return self.judge_games(games)

    def _judge_game(self, turns: Turns) -> list[JudgedSeat]:
        seats = [JudgedSeat() for _ in range(self._seat_count)]
        for position, decisions in turns:
            seat = seats[position.seat]
            seat.moves += len(decisions)
            costs = self.advisor.costs(position, decisions)
            for (hand, move), cost in zip(decisions, costs, strict=True):
                if cost:
                    best = self.advisor.best_move(position, hand)
                    where = (position.seat + 1, position.round, position.scores)
                    slip = Slip(*where, hand.dice, move, best, cost)
                    slip.play_off = position.play_off_round or UNSET
                    seat.slips.append((self._kind(position, hand, move, best), slip))
                    seat.given_away += cost
        return seats

    def _kind(self, position: Position, hand: Hand, move: Move, best: Move) -> Words:
        """Name a mistake by what was done wrong, and by when it was done."""
        advisor, position = self.advisor.within(position)
        if not best and fate_of_stopping(position, hand, advisor.valuation.rules) == "win":
            return _WIN_REFUSED
        return self._remembered_kind(advisor, for_gains(position, self._rules), hand, move, best)

    def _find_kind(
        self, advisor: Advisor, position: Position, hand: Hand, move: Move, best: Move
    ) -> Words:
        """Name any other mistake. Only the points that a turn can gain matter to that."""
        deed = what_was_wrong(move, best)
        if self._ignores_scores(advisor, position, hand, move, best):
            chance = partial(advisor.outright_chance, hand)
            when = _OUTRIGHT if chance(move) < chance(best) else _SCORES
        elif hand.free == hand.dice:
            when = _FREE
        else:
            when = _FIXED
        return Words(deed.of_bot + when.of_bot, deed.to_person + when.to_person)

    def _ignores_scores(
        self, advisor: Advisor, position: Position, hand: Hand, move: Move, best: Move
    ) -> bool:
        """Say whether the move beats the best one for points, so that the scores make it wrong."""
        points = advisor.expected_points(position, hand, move)
        points_of_best = advisor.expected_points(position, hand, best)
        return bool(merit(points - points_of_best, self._rules) > 0)


def what_was_wrong(move: Move, best: Move) -> Words:
    if not move:
        return _STOPPED
    if not best:
        return _PUSHED
    if len(move) > len(best):
        return _TOO_MANY
    if len(move) < len(best):
        return _TOO_FEW
    return _WRONG_DICE


class Habit(msgspec.Struct):
    """A habit is one kind of mistake, as a report on a bot lists it."""

    kind: str
    count: int
    cost_per_game: float
    worst: Slip
    example: str


class _KindTally(msgspec.Struct):
    worst: Slip
    count: int = 0
    cost: float = 0.0


class HabitTally(msgspec.Struct):
    """This counts one bot's mistakes over its games, kind by kind."""

    games: int = 0
    kinds: dict[str, _KindTally] = {}

    def add_game(self, slips: Iterable[tuple[Words, Slip]]) -> None:
        self.games += 1
        for kind, slip in slips:
            self._count(kind.of_bot, slip, 1, slip.cost)

    def merge(self, other: "HabitTally") -> None:
        self.games += other.games
        for kind, tally in other.kinds.items():
            self._count(kind, tally.worst, tally.count, tally.cost)

    def _count(self, kind: str, worst: Slip, count: int, cost: float) -> None:
        if kind not in self.kinds:
            self.kinds[kind] = _KindTally(worst)
        tally = self.kinds[kind]
        tally.count += count
        tally.cost += cost
        if worst.cost > tally.worst.cost + TIE:
            tally.worst = worst

    @property
    def cost_per_game(self) -> float:
        return rounded(sum(tally.cost for tally in self.kinds.values()) / self.games)

    def costliest(self) -> list[Habit]:
        """List the few kinds of mistake that cost most in all, the dearest first."""
        ranked = sorted(self.kinds, key=lambda kind: -rounded(self.kinds[kind].cost))
        habits = []
        for kind in ranked[:KINDS_LISTED]:
            tally = self.kinds[kind]
            cost_per_game = rounded(tally.cost / self.games)
            worst = msgspec.structs.replace(tally.worst, cost=rounded(tally.worst.cost))
            habits.append(Habit(kind, tally.count, cost_per_game, worst, _example(worst)))
        return habits


def _example(slip: Slip) -> str:
    rival_scores = list(slip.scores)
    own_score = rival_scores.pop(slip.seat - 1)
    when = f"with {own_score} against {listed(rival_scores)}"
    if slip.play_off is not UNSET:
        when = "in a play-off"
    return (
        f"holding {spaced(slip.dice)} {when}, "
        f"it chose to {name_move(slip.played)}; better to {name_move(slip.better)}"
    )
