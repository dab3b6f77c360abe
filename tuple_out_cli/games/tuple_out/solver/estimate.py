"""These estimates give win chances in games that are too large to solve."""

from collections.abc import Sequence
from functools import cache
from itertools import product
from math import erfc, prod, sqrt

import numpy as np

from tuple_out_cli.core.progress import long_task
from tuple_out_cli.games.tuple_out.bonuses import WHOLE_SCORE
from tuple_out_cli.games.tuple_out.flow import NOTHING, Position, after_turn
from tuple_out_cli.games.tuple_out.rules import Numbers, Rules, merit
from tuple_out_cli.games.tuple_out.scoring import can_finish_from
from tuple_out_cli.games.tuple_out.solver import turn_solver as turn
from tuple_out_cli.games.tuple_out.solver.limits import RACE_KEYS, unknown_keys
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats, Ints, TurnGraph
from tuple_out_cli.games.tuple_out.solver.valuation import Valuation

# A duel estimate looks at no more than this many endings of the next turn.
_MOST_REPLIES = 32
# At this scale, the logistic curve lies closest to the normal one.
_LOGISTIC_AS_NORMAL = 1.702

# These are Gauss and Hermite's five points for averaging over a normal variable, with weights.
_LUCKS = (
    (-2.856970013872806, 0.011257411327721),
    (-1.355626179974266, 0.222075922005613),
    (0.0, 0.533333333333332),
    (1.355626179974266, 0.222075922005613),
    (2.856970013872806, 0.011257411327721),
)

_STEPS_A_DEVIATION = 20
_REACH = 20  # No margin, with its luck, is so many deviations from the mean.
# A race is followed until the chance that nobody has finished is this small.
_NEGLIGIBLE = 1e-9
# It is given up after this much work, in turns times scores times the moves in a turn.
_MOST_RACE_WORK = 50_000_000


class DuelEstimate(Valuation):
    """This looks one greedy turn ahead, and then takes the final lead to be a normal variable."""

    unit = "chance"

    def __init__(self, rules: Rules, graph: TurnGraph) -> None:
        super().__init__(rules, graph)
        gains, greedy = turn.usual_turn(graph, rules)
        chances = turn.ending_chances(graph, greedy.policy)[0]
        self._mean = max(float(chances @ gains), turn.LEAST_GAIN)
        self._variance = float(chances @ (gains - self._mean) ** 2)
        endings = np.arange(len(chances))
        if len(chances) > _MOST_REPLIES:
            quantiles = (np.arange(_MOST_REPLIES) + 0.5) / _MOST_REPLIES
            endings = np.searchsorted(chances.cumsum(), quantiles)
            chances = np.full(_MOST_REPLIES, 1 / _MOST_REPLIES)
        self._replies = list(
            zip([graph.ending_list[each] for each in endings], chances, strict=True)
        )

    def value(self, position: Position, who: int) -> Floats:
        mover = position.seat
        movers_chance: Numbers = 0
        for ending, chance in self._replies:
            after = after_turn(position, ending, self.rules)
            scores = after.position.scores
            worth = self._rough_chance(mover, position.round, scores[mover], scores[1 - mover])
            if np.any(after.is_over):
                worth = np.where(after.is_over, self.result(after, mover), worth)
            movers_chance += chance * worth
        return np.asarray(np.clip(movers_chance if who == mover else 1 - movers_chance, 0, 1))

    def _rough_chance(self, seat: int, round_number: int, mine: Numbers, theirs: Numbers) -> Floats:
        """Give the chance of a seat that has just played, without looking ahead."""
        rules = self.rules
        # After the first seat's turn, the other player has one more turn to come.
        their_extra_turns: Numbers = 1 - seat
        turns_left: Numbers = np.inf
        if rules.turns is not None:
            turns_left = 2 * (rules.turns - round_number) + their_extra_turns
        if rules.target is not None:
            points_needed = np.maximum(rules.target - np.maximum(mine, theirs), 0)
            turns_to_target = 2 * points_needed / self._mean + 1
            if not (rules.finish_round or rules.last_turn):
                # In a race, being next to move is worth half a turn.
                their_extra_turns = np.where(turns_to_target < turns_left, 0.5, their_extra_turns)
            turns_left = np.minimum(turns_left, turns_to_target)
        lead = merit(mine - theirs - their_extra_turns * self._mean, rules)
        spread = np.sqrt(self._variance * np.maximum(turns_left, 0) + 0.25)
        return np.asarray(0.5 + 0.5 * np.tanh(_LOGISTIC_AS_NORMAL * lead / spread / 2))


class CalmEstimate(Valuation):
    """This weighs what the present turn does to other players, and nothing that later ones do."""

    unit = "chance"

    def __init__(self, rules: Rules, graph: TurnGraph, calm: Valuation) -> None:
        super().__init__(rules, graph)
        self._calm = calm

    @property
    def why_inexact(self) -> str | None:
        return self._calm.why_inexact

    def solve(self) -> None:
        self._calm.solve()

    def is_quick(self, seconds: float = 0.2) -> bool:
        return self._calm.is_quick(seconds)

    def value(self, position: Position, who: int) -> Floats:
        target = self.rules.target or WHOLE_SCORE
        # An extra turn may begin past the target. No calm turn does, so all scores are moved down.
        excess = np.maximum(position.own_score - (target - 1), 0)
        scores = []
        for seat, score in enumerate(position.scores):
            has_a_go_left = position.round != self.rules.turns or seat > position.seat
            misses_points = position.is_missing(seat) & has_a_go_left & (score < target)
            loss = excess + misses_points * round(self._calm.turn_points)
            scores.append(np.maximum(score - loss, 0))
        return self._calm.value(Position(position.seat, position.round, tuple(scores)), who)


class LastLap:
    """Once somebody has reached the target, each player has one greedy turn to come, or none."""

    def __init__(self, rules: Rules, graph: TurnGraph) -> None:
        self._rules = rules
        self._merits = merit(graph.ending_points, rules)
        self._chances = turn.ending_chances(graph, turn.greedy_play(graph).policy)[0]

    def duels(self, position: Position, who: int) -> list[Floats]:
        """Give the chance of `who` against each rival."""
        scores = position.scores
        seat_count = len(scores)
        still_plays: list[Numbers] = [False] * seat_count
        goes_on: Numbers = True
        for _ in range(seat_count - 1):
            still_plays[position.seat] = goes_on
            after = after_turn(position, NOTHING, self._rules)
            goes_on = goes_on & np.logical_not(after.is_over)
            position = after.position
        duels = []
        for rival in range(seat_count):
            if rival == who:
                continue
            lead = merit(scores[who] - scores[rival], self._rules)
            chance: Numbers = 0
            for i_play, they_play in product([False, True], repeat=2):
                is_so = (still_plays[who] == i_play) & (still_plays[rival] == they_play)
                chance = chance + is_so * self._chance(lead, i_play, they_play)
            duels.append(chance)
        return duels

    def _chance(self, lead: Numbers, i_play: bool, they_play: bool) -> Floats:
        """Give the chance that this lead holds, with a tie as a half."""
        losses = np.subtract.outer(self._merits * they_play, self._merits * i_play).ravel()
        order = losses.argsort()
        at_most = np.append(0, np.outer(self._chances, self._chances).ravel()[order].cumsum())
        holds = at_most[np.searchsorted(losses[order], lead, "left")]
        holds_or_ties = at_most[np.searchsorted(losses[order], lead, "right")]
        return np.asarray((holds + holds_or_ties) / 2).clip(0, 1)


def against_all(duels: Sequence[Floats]) -> Floats:
    """Give the chance of beating every rival, from the chance of beating each of them alone.

    One's own luck is half of every duel, so they are joined as normal variables correlated by 1/2.
    """
    deviations, shares = _normal_curve()
    margins = [np.interp(chance, shares, deviations) * np.sqrt(2) for chance in duels]
    total: Numbers = 0
    for luck, weight in _LUCKS:
        total = total + weight * prod(_share_below(margin + luck) for margin in margins)
    return np.asarray(total)


def _share_below(deviation: Floats) -> Floats:
    """Read the normal curve. On an even grid that takes no search, so it beats `np.interp`."""
    shares, slopes = _even_curve()
    steps = (deviation + _REACH) * _STEPS_A_DEVIATION
    cells = steps.astype(np.intp)
    return np.asarray(shares.take(cells) + (steps - cells) * slopes.take(cells))


@cache
def _even_curve() -> tuple[Floats, Floats]:
    grid = np.linspace(-_REACH, _REACH, 2 * _REACH * _STEPS_A_DEVIATION + 1)
    shares = np.interp(grid, *_normal_curve())
    return shares, np.diff(shares, append=1)


@cache
def _normal_curve() -> tuple[Floats, Floats]:
    """Give some deviations from the mean, and the share of a normal variable that is below each.

    The shares reach 0 and 1 so far out that a certain result stays certain, whatever the luck.
    """
    deviations = np.linspace(-7, 7, 14 * _STEPS_A_DEVIATION + 1)
    shares = [erfc(-deviation / sqrt(2)) / 2 for deviation in deviations]
    return np.array([-12, *deviations, 12]), np.array([0, *shares, 1])


class RaceEstimate:
    """This takes each player's best chance to finish within so many turns to be independent.

    It may be used only if `is_complete`, which says that the race was followed to its end.
    """

    def __init__(self, rules: Rules, graph: TurnGraph, seat_count: int) -> None:
        target = rules.target or 0
        self._target = target
        scores = np.arange(target)
        after = graph.after_in_a_race(scores, rules)
        hopeful_scores = scores
        if rules.exact_finish:
            hopeful_scores = np.flatnonzero(can_finish_from(scores, rules))

        # For each number of turns, this holds each score's chance of not having finished by then.
        unfinished = [np.append(np.ones(target), 0)]
        policy = turn.always_stop(graph, target)
        with long_task("Estimating the game"):
            while True:
                nobody_finishes = unfinished[-1][hopeful_scores].max() ** seat_count
                self.is_complete = nobody_finishes <= _NEGLIGIBLE
                work = len(unfinished) * target * graph.move_count
                if self.is_complete or work > _MOST_RACE_WORK:
                    break
                unfinished.append(_with_one_more_turn(graph, unfinished[-1][after], policy))
        # These are both [score, turns].
        self._unfinished = np.array(unfinished).T.copy()
        self._finishes = -np.diff(self._unfinished, axis=1)

    @staticmethod
    def suits(rules: Rules, graph: TurnGraph) -> bool:
        """Say whether these rules make a race, and one that is likely to be short enough."""
        if rules.target is None or unknown_keys(rules, RACE_KEYS):
            return False
        turn_points = max(turn.greedy_play(graph).keep_values[0, 0], turn.LEAST_GAIN)
        turns = rules.target / turn_points + 3
        return bool(turns * rules.target * graph.move_count <= _MOST_RACE_WORK)

    def chance(self, position: Position, who: int) -> Floats:
        seat_count = len(position.scores)
        rows = [np.minimum(score, self._target) for score in position.scores]
        waits = [(player - position.seat) % seat_count for player in range(seat_count)]
        # For each of the turns that `who` has to come, this is the chance that it gets played.
        is_played: Numbers = 1
        for rival in range(seat_count):
            if waits[rival] < waits[who]:
                is_played = is_played * self._unfinished[rows[rival], 1:]
            elif waits[rival] > waits[who]:
                is_played = is_played * self._unfinished[rows[rival], :-1]
        finishes = self._finishes.take(rows[who], axis=0)
        return np.asarray(np.einsum("...k,...k->...", finishes, is_played))


def _with_one_more_turn(graph: TurnGraph, unfinished_after: Floats, policy: Ints) -> Floats:
    """Give each score's least chance of not finishing, from that chance after each ending.

    `unfinished_after` is [score, ending]. The policy [score, hand] is improved in place.
    """
    unfinished = np.append(unfinished_after[:, 0], 0)
    worth = -unfinished_after
    open_scores = np.flatnonzero(np.ptp(worth, axis=1) > turn.NOISE)
    for batch in graph.batches(len(open_scores)):
        scores = open_scores[batch]
        solution = turn.solve(graph, worth[scores][:, graph.ending_of], policy[scores])
        policy[scores] = solution.policy
        unfinished[scores] = -solution.keep_values[:, 0].clip(-1, 0)
    return unfinished
