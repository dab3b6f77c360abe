"""A few rules that a person can remember, and what they give away against perfect play."""

from collections.abc import Iterable
from itertools import product
from math import inf
from typing import NamedTuple

import msgspec
import numpy as np

from tuple_out_cli.core.progress import long_task
from tuple_out_cli.core.text import listed
from tuple_out_cli.games.tuple_out.rules import STOP, Hand, Move, Rules, simply_adds
from tuple_out_cli.games.tuple_out.solver import turn_solver as turn
from tuple_out_cli.games.tuple_out.solver.cache import cached_values
from tuple_out_cli.games.tuple_out.solver.grid_solver import SETTLED, solve_grid
from tuple_out_cli.games.tuple_out.solver.positions import ending_that_matters
from tuple_out_cli.games.tuple_out.solver.score_grid import Turns
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats, Ints, TurnGraph, turn_graph
from tuple_out_cli.games.tuple_out.solver.valuation import WORK_A_SECOND, cache_key
from tuple_out_cli.games.tuple_out.solver.win_chances import GridChances

_CHOICES = 24  # of each number in a rule
_SECONDS = 3.0


class StrategyCard(msgspec.Struct):
    rules: list[str]
    points_lost: float  # in a turn, against playing for the most points
    win_chance: float | None  # against a perfect player, over both seats, if that is quick to solve


class _Rule(NamedTuple):
    stop_on: float
    low: int  # free dice up to this are re-rolled
    at_least_one: bool  # with none so low, the lowest is

    def reroll(self, hand: Hand) -> Move:
        low = tuple(face for face in hand.free if face <= self.low)
        return low or (hand.free[:1] if self.at_least_one else STOP)

    def move(self, hand: Hand) -> Move:
        return STOP if hand.points >= self.stop_on else self.reroll(hand)


def strategy_card(rules: Rules) -> StrategyCard:
    graph = turn_graph(rules)
    gains, greedy = turn.usual_turn(graph, rules)
    stopping = gains[graph.ending_of].astype(float)
    values = turn.move_values(graph, stopping[None], greedy.keep_values)[0]
    regrets = values.max(axis=1, keepdims=True) - np.where(np.isinf(values), 0, values)
    regrets *= turn.landings(graph, greedy.policy)[0, :, None]
    kinds: dict[bool, list[int]] = {}
    for place, hand in enumerate(graph.hands):
        if hand.free:
            kinds.setdefault(len(set(hand.dice)) < len(hand.dice), []).append(place)
    chosen = {pair: _best_rule(graph, kinds[pair], regrets) for pair in sorted(kinds)}
    policy = _policy(graph, kinds, chosen)
    if not _always_ends(graph, policy):
        chosen = {pair: rule._replace(low=rules.faces[-1]) for pair, rule in chosen.items()}
        policy = _policy(graph, kinds, chosen)
    usual = _with_common_sense(graph, policy, np.where(gains > 0, 0, -1)[None])
    points = turn.ending_chances(graph, usual)[0] @ gains
    sentences = [
        _describe(rule, [graph.hands[place] for place in kinds[pair]], pair, len(kinds) > 1)
        for pair, rule in chosen.items()
    ]
    return StrategyCard(
        [*sentences, *_common_sense(graph, rules)] if kinds else ["No roll offers a choice."],
        max(0.0, float(greedy.keep_values[0, 0] - points)),
        _win_chance(graph, rules, policy),
    )


def _best_rule(graph: TurnGraph, places: list[int], regrets: Floats) -> _Rule:
    """Of rules that give away the same, the first tried is the simplest."""
    hands, rules = [graph.hands[place] for place in places], graph.rules
    lows = [rules.faces[-1]]
    if rules.reroll == "any":
        lows += [-1, *_some_of(rules.faces)]
    stops = [0, inf, *_some_of(hand.points for hand in hands)]
    best, least = _Rule(0, lows[0], False), inf
    for low, at_least_one in product(lows, (False, True)):
        rule = _Rule(inf, low, at_least_one)
        moves = [graph.moves[place].index(rule.reroll(graph.hands[place])) for place in places]
        for stop_on in stops:
            made = np.where(graph.points[places] >= stop_on, 0, moves)
            if (lost := regrets[places, made].sum()) < least - turn.TIE:
                best, least = rule._replace(stop_on=stop_on), lost
    return best


def _some_of(numbers: Iterable[int]) -> list[int]:
    different = sorted(set(numbers))
    return different[:: len(different) // _CHOICES + 1]


def _policy(graph: TurnGraph, kinds: dict[bool, list[int]], chosen: dict[bool, _Rule]) -> Ints:
    policy: Ints = turn.always_stop(graph, 1)[0]
    for pair, places in kinds.items():
        for place in places:
            policy[place] = graph.moves[place].index(chosen[pair].move(graph.hands[place]))
    return policy


def _always_ends(graph: TurnGraph, policy: Ints) -> bool:
    ends, keeps = policy == 0, graph.keeps_of(policy)
    while True:
        more = np.append(graph.expect(ends.astype(float)) > 0, True)[keeps]
        if (more == ends).all():
            return bool(ends.all())
        ends = more


def _with_common_sense(graph: TurnGraph, policy: Ints, verdicts: Ints) -> Ints:
    """`verdicts` [batch, ending] are 1 where stopping wins, and -1 where it is useless."""
    verdict = verdicts[:, graph.ending_of]
    every_free_die = [len(moves) - 1 for moves in graph.moves]
    return np.where(verdict > 0, 0, np.where((verdict < 0) & (policy == 0), every_free_die, policy))


def _smallest_gap(graph: TurnGraph) -> int:
    """The least that is worth leaving before an exact target: smaller rolls are rare."""
    first_roll = turn.cautious_chances(graph)[0] * (graph.ending_points > 0)
    return int(graph.ending_points[np.searchsorted(first_roll.cumsum(), first_roll.sum() / 5)])


def _common_sense(graph: TurnGraph, rules: Rules) -> list[str]:
    useless = ["lose the game"] if rules.turns or rules.finish_round else []
    if not simply_adds(rules) or any(hand.free and not hand.points for hand in graph.hands):
        useless.append("gain nothing")
    if rules.exact_finish:
        useless.append(f"leave under {_smallest_gap(graph)} to get")
    sentences = ["Always stop when that wins the game."]
    if useless:
        sentences.append(f"If stopping would {listed(useless, 'or')}, roll on.")
    return sentences


def _describe(rule: _Rule, hands: list[Hand], has_pair: bool, names_kind: bool) -> str:
    going = [hand for hand in hands if rule.move(hand)]
    if not going:
        advice = "stop"
    else:
        if all(rule.reroll(hand) == hand.free for hand in hands):
            dice = "every free die"
        elif all(rule.reroll(hand) == hand.free[:1] for hand in hands):
            dice = "the lowest free die"
        else:
            dice = f"any free die up to {rule.low}"
            if rule.at_least_one:
                dice += ", or else the lowest"
        if any(rule.reroll(hand) and not rule.move(hand) for hand in hands):
            advice = f"stop on {rule.stop_on:,} or more; below that, re-roll {dice}"
        else:
            advice = f"re-roll {dice}"
        if not all(rule.reroll(hand) for hand in hands if hand.points < rule.stop_on):
            advice += "; with none, stop"
    kind = "With a pair" if has_pair else "With no pair"
    return f"{kind}, {advice}." if names_kind else f"{advice[0].upper()}{advice[1:]}."


def _win_chance(graph: TurnGraph, rules: Rules, policy: Ints) -> float | None:
    game = GridChances(ending_that_matters(rules, graph), graph, 2, 0)
    if not game.solvable or game.work > _SECONDS * WORK_A_SECOND:
        return None

    def by_the_card(turns: Turns) -> Floats:
        winners = turns.successors - game.grid.count  # bit 0 is the rival, and bit 1 the mover
        gains = graph.after(turns.own_scores, rules) - turns.own_scores[:, None]
        is_useless = (winners == 1) | (gains <= 0)
        if rules.exact_finish:
            gaps = (rules.target or 0) - turns.own_scores[:, None] - gains
            is_useless |= (gaps > 0) & (gaps < _smallest_gap(graph))
        verdicts = np.where(winners == 2, 1, np.where(is_useless, -1, 0))
        different, which = np.unique(verdicts, axis=0, return_inverse=True)
        policies = _with_common_sense(graph, policy, different)
        return turn.ending_chances(graph, policies)[which.ravel()]

    def solve() -> Floats:
        with long_task("Trying the card") as report:
            solution = solve_grid(game.grid, by_the_card, report)
        return np.array([1 - solution.skill, solution.doubt])

    chance, doubt = cached_values(cache_key("card", rules), 2, solve).tolist()
    return chance if doubt <= SETTLED else None
