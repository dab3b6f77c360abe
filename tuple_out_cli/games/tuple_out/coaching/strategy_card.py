"""A strategy card has a few rules that a person can remember, and says what they give away."""

from collections.abc import Iterable
from itertools import product
from math import inf
from typing import NamedTuple

import msgspec
import numpy as np

from tuple_out_cli.core.progress import long_task
from tuple_out_cli.core.rule_keys import keys_beyond
from tuple_out_cli.core.text import listed
from tuple_out_cli.games.tuple_out.coaching.advisor import COACHED_KEYS
from tuple_out_cli.games.tuple_out.rules import STOP, Hand, Move, Rules
from tuple_out_cli.games.tuple_out.scoring import simply_adds
from tuple_out_cli.games.tuple_out.solver import turn_solver as turn
from tuple_out_cli.games.tuple_out.solver.cache import cache_key, cached_values
from tuple_out_cli.games.tuple_out.solver.game_end import ending_that_matters
from tuple_out_cli.games.tuple_out.solver.grid_solver import SETTLED, solve_grid
from tuple_out_cli.games.tuple_out.solver.limits import UnsolvableError
from tuple_out_cli.games.tuple_out.solver.score_grid import Turns
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats, Ints, TurnGraph, turn_graph
from tuple_out_cli.games.tuple_out.solver.valuation import WORK_A_SECOND
from tuple_out_cli.games.tuple_out.solver.win_chances import GridChances

_MOST_CHOICES = 24  # About so many values are tried for each number in a rule.
_SECONDS = 3.0  # The card's chance to win is worked out only if that takes no longer than this.

# Common sense overrides the card's rules. It gives one of these verdicts on each ending of a turn.
_MUST_STOP = 1
_NO_VERDICT = 0
_MUST_ROLL = -1

# Past a grid's last position, a turn's successor says who has won, with one bit for each player.
_RIVAL_WINS = 1
_MOVER_WINS = 2


class StrategyCard(msgspec.Struct):
    rules: list[str]
    points_lost: float  # A turn averages so much less than when it is played for the most points.
    win_chance: float | None  # This is against a perfect player, over both seats.


class _Rule(NamedTuple):
    """A rule stops on so many points, and otherwise re-rolls the free dice that are low."""

    stop_on: float
    low: int  # Free dice up to this value are re-rolled.
    at_least_one: bool  # If set, the lowest free die is re-rolled when none is that low.

    def reroll(self, hand: Hand) -> Move:
        low_dice = tuple(face for face in hand.free if face <= self.low)
        if self.at_least_one and not low_dice:
            return hand.free[:1]
        return low_dice

    def move(self, hand: Hand) -> Move:
        if hand.points >= self.stop_on:
            return STOP
        return self.reroll(hand)


class _Line(NamedTuple):
    """A card has one line for hands with a pair, and one for hands without."""

    has_pair: bool
    places: list[int]  # These are its hands' places in the graph.
    rule: _Rule


def strategy_card(rules: Rules) -> StrategyCard:
    """Find the simple rules that come nearest to playing for the most points."""
    unknown = keys_beyond(rules, COACHED_KEYS)
    if unknown:
        raise UnsolvableError(f"There is no strategy card for rules with {listed(unknown)}.")
    graph = turn_graph(rules)
    gains, greedy = turn.usual_turn(graph, rules)
    lines = _best_lines(graph, _regrets(graph, gains, greedy))
    if not _always_ends(graph, _policy(graph, lines)):
        lines = [line._replace(rule=line.rule._replace(low=rules.faces[-1])) for line in lines]
    policy = _policy(graph, lines)

    sentences = ["No roll offers a choice."]
    if lines:
        sentences = _describe_lines(graph, lines) + _describe_common_sense(graph, rules)
    verdicts = np.where(gains > 0, _NO_VERDICT, _MUST_ROLL)
    usual_policy = _with_common_sense(graph, policy, verdicts[None])
    points = turn.ending_chances(graph, usual_policy)[0] @ gains
    points_lost = max(0.0, float(greedy.keep_values[0, 0] - points))
    return StrategyCard(sentences, points_lost, _win_chance(graph, rules, policy))


# Finding the rules


def _regrets(graph: TurnGraph, gains: Ints, greedy: turn.Solution) -> Floats:
    """Give the points that each move loses [hand, move], times how often its hand comes up."""
    stop_values = gains[graph.ending_of].astype(float)
    values = turn.move_values(graph, stop_values[None], greedy.keep_values)[0]
    regrets: Floats = values.max(axis=1, keepdims=True) - np.where(np.isinf(values), 0, values)
    regrets *= turn.landings(graph, greedy.policy)[0, :, None]
    return regrets


def _best_lines(graph: TurnGraph, regrets: Floats) -> list[_Line]:
    places_by_kind: dict[bool, list[int]] = {False: [], True: []}
    for place, hand in enumerate(graph.hands):
        if hand.free:
            has_pair = len(set(hand.dice)) < len(hand.dice)
            places_by_kind[has_pair].append(place)
    lines = []
    for has_pair, places in places_by_kind.items():
        if places:
            lines.append(_Line(has_pair, places, _best_rule(graph, places, regrets)))
    return lines


def _best_rule(graph: TurnGraph, places: list[int], regrets: Floats) -> _Rule:
    """Find the rule with the least regret. Simple rules are tried first, and so win a tie."""
    rules = graph.rules
    lows = [rules.faces[-1]]
    if rules.reroll == "any":
        lows += [-1, *_some_of(rules.faces)]
    stops = [0, inf, *_some_of(graph.hands[place].points for place in places)]
    best = _Rule(0, lows[0], False)
    least_regret = inf
    for low, at_least_one in product(lows, (False, True)):
        rule = _Rule(inf, low, at_least_one)
        rerolls = [graph.moves[place].index(rule.reroll(graph.hands[place])) for place in places]
        for stop_on in stops:
            moves = np.where(graph.points[places] >= stop_on, 0, rerolls)
            regret = regrets[places, moves].sum()
            if regret < least_regret - turn.TIE:
                best = rule._replace(stop_on=stop_on)
                least_regret = regret
    return best


def _some_of(numbers: Iterable[int]) -> list[int]:
    """Give the different numbers in order, evenly thinned out if they are too many to try."""
    different = sorted(set(numbers))
    stride = len(different) // _MOST_CHOICES + 1
    return different[::stride]


def _policy(graph: TurnGraph, lines: list[_Line]) -> Ints:
    policy: Ints = turn.always_stop(graph, 1)[0]
    for line in lines:
        for place in line.places:
            policy[place] = graph.moves[place].index(line.rule.move(graph.hands[place]))
    return policy


def _always_ends(graph: TurnGraph, policy: Ints) -> bool:
    """Say whether every hand can lead to a stop. Rules that re-roll only safe dice might circle."""
    keeps = graph.keeps_of(policy)
    hand_can_end = policy == 0
    while True:
        keep_can_end = graph.expect(hand_can_end.astype(float)) > 0
        wider = np.append(keep_can_end, True)[keeps]  # One past the last keep stands for stopping.
        if (wider == hand_can_end).all():
            return bool(hand_can_end.all())
        hand_can_end = wider


def _with_common_sense(graph: TurnGraph, policy: Ints, verdicts: Ints) -> Ints:
    """Give a policy [batch, hand] that obeys each row of verdicts [batch, ending]."""
    verdict = verdicts[:, graph.ending_of]
    every_free_die = [len(moves) - 1 for moves in graph.moves]
    stops_in_vain = (verdict == _MUST_ROLL) & (policy == 0)
    rolling_on = np.where(stops_in_vain, every_free_die, policy)
    return np.where(verdict == _MUST_STOP, 0, rolling_on)


def _smallest_gap(graph: TurnGraph) -> int:
    """Give the least gap worth leaving before an exact target: a fifth of rolls score less."""
    first_roll = turn.cautious_chances(graph)[0] * (graph.ending_points > 0)
    ending = np.searchsorted(first_roll.cumsum(), first_roll.sum() / 5)
    return int(graph.ending_points[ending])


# Putting them into words


def _describe_lines(graph: TurnGraph, lines: list[_Line]) -> list[str]:
    sentences = []
    for line in lines:
        advice = _describe_rule(line.rule, [graph.hands[place] for place in line.places])
        if len(lines) == 1:
            sentences.append(f"{advice.capitalize()}.")
        elif line.has_pair:
            sentences.append(f"With a pair, {advice}.")
        else:
            sentences.append(f"With no pair, {advice}.")
    return sentences


def _describe_rule(rule: _Rule, hands: list[Hand]) -> str:
    """Word a rule, leaving out any part of it that makes no difference to these hands."""
    if not any(rule.move(hand) for hand in hands):
        return "stop"
    advice = f"re-roll {_describe_dice(rule, hands)}"
    if any(rule.reroll(hand) and not rule.move(hand) for hand in hands):
        advice = f"stop on {rule.stop_on:,} or more; below that, {advice}"
    if not all(rule.reroll(hand) for hand in hands if hand.points < rule.stop_on):
        advice += "; with none, stop"
    return advice


def _describe_dice(rule: _Rule, hands: list[Hand]) -> str:
    if all(rule.reroll(hand) == hand.free for hand in hands):
        return "every free die"
    if all(rule.reroll(hand) == hand.free[:1] for hand in hands):
        return "the lowest free die"
    if rule.at_least_one:
        return f"any free die up to {rule.low}, or else the lowest"
    return f"any free die up to {rule.low}"


def _describe_common_sense(graph: TurnGraph, rules: Rules) -> list[str]:
    in_vain = []
    if rules.turns or rules.finish_round:
        in_vain.append("lose the game")
    if not simply_adds(rules) or any(hand.free and not hand.points for hand in graph.hands):
        in_vain.append("gain nothing")
    if rules.exact_finish:
        in_vain.append(f"leave under {_smallest_gap(graph)} to get")
    sentences = ["Always stop when that wins the game."]
    if in_vain:
        sentences.append(f"If stopping would {listed(in_vain, 'or')}, roll on.")
    return sentences


# Trying them against perfect play


def _win_chance(graph: TurnGraph, rules: Rules, policy: Ints) -> float | None:
    game = GridChances(ending_that_matters(rules, graph), graph, 2, 0)
    if not game.solvable or game.work > _SECONDS * WORK_A_SECOND:
        return None

    def by_the_card(turns: Turns) -> Floats:
        """Give the chance of each ending of these turns, when they are played by the card."""
        winners = game.grid.leader_bits(turns.successors)
        after = graph.after(turns.own_scores, rules)
        is_in_vain = (winners == _RIVAL_WINS) | (after <= turns.own_scores[:, None])
        if rules.exact_finish:
            gaps = (rules.target or 0) - after
            is_in_vain |= (gaps > 0) & (gaps < _smallest_gap(graph))
        verdicts = np.where(is_in_vain, _MUST_ROLL, _NO_VERDICT)
        verdicts[winners == _MOVER_WINS] = _MUST_STOP
        # Most turns have the same verdicts, so each different row is worked out only once.
        different, which = np.unique(verdicts, axis=0, return_inverse=True)
        policies = _with_common_sense(graph, policy, different)
        return turn.ending_chances(graph, policies)[which.ravel()]

    def solve() -> Floats:
        with long_task("Trying the card") as report:
            solution = solve_grid(game.grid, by_the_card, report, {})
        return np.array([1 - solution.skill, solution.doubt])

    chance, doubt = cached_values(cache_key("card", rules), 2, solve).tolist()
    if doubt > SETTLED:
        return None
    return float(chance)
