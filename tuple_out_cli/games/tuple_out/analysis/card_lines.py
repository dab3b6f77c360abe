"""These are the lines that a strategy card may have, each with its words beside its meaning.

A line is a kind of roll, a test and an action: "With a pair, on 10 points or more, stop." A player
follows the first line that fits, and stops if none does.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from math import inf
from typing import NamedTuple

import numpy as np

from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.games.tuple_out.rules import Dice, Move, Numbers, Rules, can_tie
from tuple_out_cli.games.tuple_out.solver.score_grid import ScoreGrid
from tuple_out_cli.games.tuple_out.solver.turn_graph import Bools, Ints, TurnGraph

NO_MOVE = -1  # An action gives this where it finds no dice to re-roll, and its line is passed over.
_MOST_NUMBERS = 40  # About so many values are tried for each number in a line.

# Past a grid's last position, a turn's successor says who has won, with one bit for each player.
_RIVAL_WINS = 1
_MOVER_WINS = 2


class Facts(NamedTuple):
    """This is all that a card may ask about some turns. The arrays are [turn, ending].

    Scores are -1 where there is no target to hold them against, so that no line about them fits.
    """

    graph: TurnGraph
    wins: Bools
    loses: Bools
    gains: Ints
    own_score: Ints
    rival_score: Ints

    @property
    def score_with_points(self) -> Ints:
        return np.where(self.own_score < 0, -1, self.own_score + self.points)

    @property
    def points(self) -> Ints:
        return self.graph.ending_points


def facts_of(grid: ScoreGrid, scores: Ints, successors: Ints) -> Facts:
    """Gather the facts of turns that start on scores [turn, place], in a game for two."""
    winners = grid.leader_bits(successors)
    gains = grid.graph.after(scores[:, 0], grid.rules) - scores[:, :1]
    gains = np.broadcast_to(gains, winners.shape)
    if grid.rules.target is None:
        scores = np.full_like(scores, -1)
    wins = winners == _MOVER_WINS
    loses = winners == _RIVAL_WINS
    return Facts(grid.graph, wins, loses, gains, scores[:, :1], scores[:, 1:])


class Kind(NamedTuple):
    words: str
    has_pair: tuple[bool, ...]


class Test(NamedTuple):
    words: str
    holds: Callable[[Facts], Numbers]  # The answer broadcasts to [turn, ending].


class Action(NamedTuple):
    words: str
    moves: Callable[[Facts], Ints]  # The answer broadcasts to [turn, hand].
    always_rolls: bool = False  # If set, it finds dice to re-roll whenever any are free.


class Line(NamedTuple):
    kind: Kind
    test: Test
    action: Action

    @property
    def words(self) -> str:
        parts = (self.kind.words, self.test.words, self.action.words)
        return ", ".join(part for part in parts if part).capitalize() + "."


ANY_ROLL = Kind("", (False, True))
KINDS = (ANY_ROLL, Kind("with no pair", (False,)), Kind("with a pair", (True,)))
ALWAYS = Test("", lambda facts: True)
STOP = Action("stop", lambda facts: np.zeros(len(facts.graph.hands), np.intp))
TAKE_A_WIN = Line(ANY_ROLL, Test("if stopping wins the game", lambda facts: facts.wins), STOP)


def follow(lines: Sequence[Line], facts: Facts) -> tuple[Ints, Ints]:
    """Give a card's policy [turn, hand], and the number of the line that decides each move."""
    graph = facts.graph
    policy = np.zeros((len(facts.wins), len(graph.hands)), np.intp)
    deciders = np.full(policy.shape, len(lines))
    for number, line in reversed(list(enumerate(lines))):
        moves = line.action.moves(facts)
        holds = np.broadcast_to(line.test.holds(facts), facts.wins.shape)[:, graph.ending_of]
        fits = holds & np.isin(graph.has_pair, line.kind.has_pair) & (moves != NO_MOVE)
        np.copyto(policy, moves, where=fits)
        deciders[fits] = number
    return policy, deciders


# The tests

# Each of these facts has the words that begin a test of it.
_SCORES = {
    "rival_score": "if a rival's score is",
    "own_score": "if your score is",
    "score_with_points": "if your score plus these points is",
}


def stopping_in_vain(rules: Rules, graph: TurnGraph) -> Test | None:
    """Give the test for when nobody should stop, if these rules ever bring that about."""
    can_score_nothing = any(hand.free and not hand.points for hand in graph.hands)
    may_gain_nothing = not rules.lowest_wins and (can_score_nothing or not rules.simply_adds)
    outcomes = []
    if can_tie(rules):
        outcomes.append("lose the game")
    if may_gain_nothing:
        outcomes.append("gain nothing")
    if not outcomes:
        return None
    words = f"if stopping would {listed(outcomes, 'or')}"
    return Test(words, lambda facts: facts.loses | (may_gain_nothing & (facts.gains <= 0)))


def every_test(rules: Rules, facts: Facts) -> list[Test]:
    """List the tests that may matter in these turns, the simplest first."""
    tests = [ALWAYS]
    for points in _some_of(hand.points for hand in facts.graph.hands if hand.free):
        on_points = f"on {counted(points, 'point')}"
        tests.append(_range_test("points", f"{on_points} or more", points, inf))
        tests.append(_range_test("points", f"{on_points} or less", 0, points))
    if rules.target is None:
        return tests
    target = rules.target
    best_points = facts.graph.best_points
    proviso = " (but not in a play-off)" if rules.tie_break else ""
    for score in _some_of(range(max(1, target - 2 * best_points), target + 1)):
        for fact, subject in _SCORES.items():
            tests.append(_range_test(fact, f"{subject} {score:,} or more{proviso}", score, inf))
    # Where reaching the target need not win, it can be best to stop just short, or well past it.
    spans = [(low, target - 1) for low in _some_of(range(max(1, target - best_points), target - 1))]
    spans += [(target, high) for high in _some_of(range(target + 1, target + best_points))]
    for low, high in spans:
        words = f"{_SCORES['score_with_points']} {low:,} to {high:,}{proviso}"
        tests.append(_range_test("score_with_points", words, low, high))
    return tests


def _range_test(fact: str, words: str, least: int, most: float) -> Test:
    def holds(facts: Facts) -> Numbers:
        value = getattr(facts, fact)
        return (least <= value) & (value <= most)

    return Test(words, holds)


def _some_of(numbers: Iterable[int]) -> list[int]:
    """Give the different numbers in order, evenly thinned out if they are too many to try."""
    different = sorted(set(numbers))
    stride = len(different) // _MOST_NUMBERS + 1
    return different[::stride]


# The actions


def _highest_first(move: Move) -> tuple[int, Move]:
    return -len(move), move[::-1]


# Each of these puts a hand's re-rolls in order. They come by fewest dice, then by lowest values.
_WAYS_TO_AIM: dict[str, Callable[[list[Move]], list[Move]]] = {
    "the lowest single die": lambda moves: [move for move in moves if len(move) == 1],
    "the highest single die": lambda moves: [move for move in moves[::-1] if len(move) == 1],
    "the fewest and lowest dice": lambda moves: moves,
    "the fewest and highest dice": lambda moves: sorted(moves, key=_highest_first, reverse=True),
}


def every_reroll(rules: Rules, graph: TurnGraph) -> list[Action]:
    """List the ways to choose dice, the simplest first."""
    picking = partial(_picking, graph)
    actions = [picking("every free die", lambda free: free)]
    if rules.reroll == "all":
        return actions
    actions.append(picking("the lowest free die", lambda free: free[:1]))
    actions.append(picking("the highest free die", lambda free: free[-1:]))

    faces = sorted(set(rules.faces))
    groups = {}
    for face in _some_of(faces):
        groups[f"showing {face:,} or less"] = [each for each in faces if each <= face]
        groups[f"showing {face:,} or more"] = [each for each in faces if each >= face]
    groups["showing an odd number"] = [face for face in faces if face % 2 == 1]
    groups["showing an even number"] = [face for face in faces if face % 2 == 0]
    for words, group in groups.items():
        actions.append(picking(f"every free die {words}", partial(_among, group, ())))

    for wanted in sorted({bonus.dice for bonus in rules.bonus if bonus.dice}):
        keeping = f"keep what you have of {'-'.join(map(str, wanted))} and re-roll"
        for words, group in {"": faces, **groups}.items():
            pick = partial(_among, group, wanted)
            actions.append(picking(f"every other free die {words}".strip(), pick, keeping))

    goals: dict[str, Callable[[Facts], Bools]] = {
        "win the game": lambda facts: facts.wins[:, facts.graph.ending_of]
    }
    for bonus in rules.bonus:
        has_bonus = np.array([bonus in hand.bonuses for hand in graph.hands])
        goals[f"make {bonus.words}"] = partial(_whatever_the_facts, has_bonus)
    for words, goal in goals.items():
        for dice, order in _WAYS_TO_AIM.items():
            moves = partial(_aiming, goal, _moves_in_order(graph, order))
            actions.append(Action(f"re-roll {dice} that could {words}", moves))
    return actions


def _picking(
    graph: TurnGraph, words: str, pick: Callable[[Dice], Move], verb: str = "re-roll"
) -> Action:
    """Make an action that looks only at the free dice."""
    moves = np.full(len(graph.hands), NO_MOVE)
    always_rolls = True
    for hand_number, hand in enumerate(graph.hands):
        if dice := pick(hand.free):
            moves[hand_number] = graph.moves[hand_number].index(dice)
        elif hand.free:
            always_rolls = False
    return Action(f"{verb} {words}", partial(_whatever_the_facts, moves), always_rolls)


def _whatever_the_facts(answer: Numbers, facts: Facts) -> Numbers:
    return answer


def _among(faces: Sequence[int], kept: Dice, free: Dice) -> Move:
    """Pick the free dice that show these faces, but for one die for each value in `kept`."""
    dice = [face for face in free if face in faces]
    for face in kept:
        if face in dice:
            dice.remove(face)
    return tuple(dice)


def _moves_in_order(graph: TurnGraph, order: Callable[[list[Move]], list[Move]]) -> Ints:
    """Number the re-rolls [hand, preference] that `order` lists. Short rows end in `NO_MOVE`."""
    numbers = np.full(graph.options.shape, NO_MOVE)
    for hand_number, moves in enumerate(graph.moves):
        preferred = order(moves[1:])
        numbers[hand_number, : len(preferred)] = [moves.index(move) for move in preferred]
    return numbers


def _aiming(goal: Callable[[Facts], Bools], preferences: Ints, facts: Facts) -> Ints:
    """Find for each hand the first of its preferred re-rolls that could give a hand of the goal."""
    graph = facts.graph
    could_reach = graph.expect(goal(facts).astype(float)) > 0
    moves = np.full((*could_reach.shape[:-1], len(graph.hands)), NO_MOVE)
    for numbers in preferences.T[::-1]:
        is_move = numbers != NO_MOVE
        if is_move.any():
            keeps = np.where(is_move, graph.keeps_of(numbers), 0)
            np.copyto(moves, numbers, where=is_move & could_reach[..., keeps])
    return moves
