"""A strategy card has a few lines that a person can remember, and says what they give away.

Some games between perfect players show which turns come up, and what each ending of them is worth.
The card starts with common sense, and then takes whichever of `card_lines` gains the most, for as
long as one is worth remembering. Its chance is then solved exactly, apart from that sample.
"""

from math import inf, prod
from typing import NamedTuple

import msgspec
import numpy as np

from tuple_out_cli.core.progress import Report, long_task
from tuple_out_cli.games.tuple_out.analysis import card_lines
from tuple_out_cli.games.tuple_out.analysis.card_lines import Facts, Line, facts_of, follow
from tuple_out_cli.games.tuple_out.analysis.sampling import simulator_of
from tuple_out_cli.games.tuple_out.bots import OptimalBot
from tuple_out_cli.games.tuple_out.coaching.advisor import Advisor
from tuple_out_cli.games.tuple_out.flow import Position, starting_on
from tuple_out_cli.games.tuple_out.rules import Rules, merit, play_off_rules
from tuple_out_cli.games.tuple_out.solver import turn_solver as turn
from tuple_out_cli.games.tuple_out.solver.cache import cache_key, cached_values
from tuple_out_cli.games.tuple_out.solver.figures import SETTLED, GameFigures
from tuple_out_cli.games.tuple_out.solver.grid_solver import GridSolution, solve_grid
from tuple_out_cli.games.tuple_out.solver.positions import stacked_scores
from tuple_out_cli.games.tuple_out.solver.score_grid import ScoreGrid, Turns
from tuple_out_cli.games.tuple_out.solver.turn_graph import Floats, Ints, TurnGraph, turn_graph
from tuple_out_cli.games.tuple_out.solver.valuation import WORK_A_SECOND, Valuation
from tuple_out_cli.games.tuple_out.solver.win_chances import GridChances, valuation_for

_MOST_LINES = 7  # The closing "Otherwise, stop." is not counted.
# A line must add so much to the chance to win or, where little is at stake in the sampled turns,
# such a share of what the lines before it added.
_WORTH_A_LINE = 0.005
_SHARE_WORTH_A_LINE = 0.02
_LINES_TRIED = 6  # So many of the most promising lines are played out before one is taken.
_SAMPLED_HANDS = 4000  # The sampled games times the hands of a turn come to about this.
_FEWEST_GAMES = 6
_GAMES_FOR_EACH_KEPT = 10
_MOST_SAMPLED_HANDS = 200_000  # Of long games, only turns with so many hands in all are kept.
_SECONDS = 3.0  # The card's chance to win is worked out only if that takes no longer than this.
_PLACES = 10  # Values are rounded to so many places, so that equal cards are not told apart.

Card = tuple[Line, ...]


class StrategyCard(msgspec.Struct):
    rules: list[str]  # A player follows the first that fits.
    points_lost: float  # A turn is so much worse on average than one played for the best points.
    win_chance: float | None  # This is against a perfect player, over both seats.


class _EndlessTurnError(Exception):
    """Lines that re-roll only safe dice can go round in a circle for ever."""


def strategy_card(rules: Rules) -> StrategyCard:
    """Find a few simple lines that come near to perfect play against one rival."""
    valuation = valuation_for(rules, 2)
    game = GridChances(valuation.rules, valuation.graph, 2, 0)
    lines: Card = ()
    sentences = ["No roll offers a choice."]
    if any(hand.free for hand in game.graph.hands):
        with long_task("Writing the card"):
            lines = _Search(game.rules, _sample_turns(valuation, game.grid)).best_card()
        sentences = [line.words for line in lines] + ["Otherwise, stop."]
    return StrategyCard(sentences, _points_lost(lines, game.graph, rules), _win_chance(lines, game))


# The turns that come up


class _Sample(NamedTuple):
    facts: Facts
    visits: Floats  # A player has each turn so often in a game.
    worth: Floats  # Each ending [turn, ending] leaves this chance to win, with perfect play.


def _sample_turns(valuation: Valuation, grid: ScoreGrid) -> _Sample:
    """Have bot:optimal play some games, the same on every run, and keep a spread of their turns."""
    graph = grid.graph
    optimal = OptimalBot(valuation.rules, 2)
    optimal.advisor = Advisor(valuation)
    simulator = simulator_of([optimal, optimal])
    seen: list[Position] = []
    simulator.in_step.on_turn = seen.append
    kept_games = max(_FEWEST_GAMES, _SAMPLED_HANDS // len(graph.hands))
    simulator.results(range(1, _GAMES_FOR_EACH_KEPT * kept_games + 1))
    all_hands = sum(np.size(each.own_score) for each in seen) * len(graph.hands)
    stride = max(_GAMES_FOR_EACH_KEPT, all_hands // _MOST_SAMPLED_HANDS)
    passed = stride // 2
    parts = []
    for turns in seen:
        # Every so many of the turns in order make a fairer sample than as many games would.
        rows = np.stack(turns.scores, axis=1)
        spread = rows[np.lexsort(rows.T)][-passed % stride :: stride]
        passed += len(rows)
        if len(spread):
            different, counts = np.unique(spread, axis=0, return_counts=True)
            positions = stacked_scores(turns.seat, turns.round, different)
            movers_first = np.roll(different, turns.seat, axis=1)
            visits = counts * stride / (2 * _GAMES_FOR_EACH_KEPT * kept_games)
            parts.append(
                (movers_first, grid.successors(positions), visits, valuation.worth(positions))
            )
    scores, successors, visits, worth = map(np.concatenate, zip(*parts, strict=True))
    return _Sample(facts_of(grid, scores, successors), visits, worth)


# Finding the lines


class _Search:
    """This looks for the card that does best in a sample of turns."""

    def __init__(self, rules: Rules, sample: _Sample) -> None:
        facts = sample.facts
        self._sample = sample
        self._graph = facts.graph
        self._in_vain = card_lines.stopping_in_vain(rules, self._graph)
        self._tests = card_lines.every_test(rules, facts)
        self._rerolls = card_lines.every_reroll(rules, self._graph)
        self._actions = [card_lines.STOP, *self._rerolls]
        self._moves = [action.moves(facts) for action in self._actions]
        holds = [np.broadcast_to(test.holds(facts), facts.wins.shape) for test in self._tests]
        self._holds = np.array(holds, float).reshape(len(holds), -1)  # [test, turn and ending]
        self._values: dict[Card, float] = {}

    def best_card(self) -> Card:
        card: Card = (card_lines.TAKE_A_WIN,)
        if self._in_vain:
            card += (Line(card_lines.ANY_ROLL, self._in_vain, self._rerolls[0]),)
        bare_value = self._value(card)
        while len(card) < _MOST_LINES:
            longer = self._revised(self._with_another_line(card))
            gain = self._value(longer) - self._value(card)
            gain_so_far = self._value(card) - bare_value
            if gain <= min(_WORTH_A_LINE, _SHARE_WORTH_A_LINE * gain_so_far):
                break
            card = longer
        return card

    def _revised(self, card: Card) -> Card:
        """Choose each line again, now that the others are known."""
        for line in card[1:]:
            index = card.index(line)
            above = card[:index]
            below = card[index + 1 :]
            choices = [card]
            if line.test is self._in_vain:
                for action in self._rerolls:
                    if action.always_rolls:
                        choices.append((*above, line._replace(action=action), *below))
            elif self._value(above + below) > -inf:
                choices.append(self._with_another_line(above + below))
            card = max(choices, key=self._value)
        return card

    def _with_another_line(self, card: Card) -> Card:
        """Add the line that gains the most, in its best place."""
        gains = self._likely_gains(card).round(_PLACES)
        gains[:, 0] = -inf  # Taking a win comes first.
        for index, line in enumerate(card):
            if line.test is self._in_vain:
                gains[0, : index + 1] = -inf  # No line may tell a player to stop in vain.
        # Among equals, `argmax` then takes the last place, and the simplest kind and test.
        gains = gains[:, ::-1]
        by_action = gains.reshape(len(gains), -1)
        choices = [card]
        for action in np.argsort(-by_action.max(axis=1), kind="stable")[:_LINES_TRIED]:
            from_end, kind, test = np.unravel_index(by_action[action].argmax(), gains.shape[1:])
            line = Line(card_lines.KINDS[kind], self._tests[test], self._actions[action])
            index = len(card) - int(from_end)
            choices.append((*card[:index], line, *card[index:]))
        return max(choices, key=self._value)

    def _likely_gains(self, card: Card) -> Floats:
        """Guess what each new line [action, place, kind, test] would gain.

        The guess is that every hand would go on coming up as often as it does under this card.
        """
        graph = self._graph
        facts, visits, worth = self._sample
        policy, deciders = follow(card, facts)
        weights = _landings(graph, policy) * visits[:, None]
        values = _move_values(graph, policy, worth)
        turns = np.arange(len(policy))[:, None]
        hands = np.arange(len(graph.hands))
        present_values = values[turns, hands, policy]
        # A line treats alike all hands that agree in these four things, so they are added up first.
        shape = (len(card) + 1, 2, *worth.shape)
        groups = np.ravel_multi_index((deciders, graph.has_pair, turns, graph.ending_of), shape)
        by_action = []
        for moves in self._moves:
            changes = values[turns, hands, moves] - present_values
            gains = weights * np.where(moves == card_lines.NO_MOVE, 0, changes)
            by_group = np.bincount(groups.ravel(), gains.ravel(), prod(shape))
            by_action.append(by_group.reshape(-1, worth.size) @ self._holds.T)
        by_decider = np.reshape(by_action, (len(by_action), len(card) + 1, 2, len(self._tests)))
        # A new line takes hands from every line below it.
        by_place = by_decider[:, ::-1].cumsum(axis=1)[:, ::-1]
        covers = [(False in kind.has_pair, True in kind.has_pair) for kind in card_lines.KINDS]
        by_kind: Floats = np.array(covers, float) @ by_place
        return by_kind

    def _value(self, card: Card) -> float:
        """Add up a player's chances to win after each turn of a game that is played by a card."""
        if card not in self._values:
            facts, visits, worth = self._sample
            try:
                by_turn = (_ending_chances(card, facts) * worth).sum(axis=1)
                self._values[card] = round(float(by_turn @ visits), _PLACES)
            except _EndlessTurnError:
                self._values[card] = -inf
        return self._values[card]


def _move_values(graph: TurnGraph, policy: Ints, worth: Floats) -> Floats:
    """Give the value of every move [turn, hand, move], if the policy is followed after it."""
    stop_values = worth[:, graph.ending_of]
    keep_values = np.zeros((len(policy), graph.stop + 1))
    for batch in graph.batches(len(policy)):
        evaluated = turn.evaluate(graph, policy[batch], stop_values[batch, None])
        keep_values[batch, :-1] = evaluated[:, 0]
    values = keep_values[:, graph.options]
    values[..., 0] = stop_values
    return values


# Following a card


def _landings(graph: TurnGraph, policy: Ints) -> Floats:
    """Give how often each hand comes up [turn, hand]. Turns played alike are worked out once."""
    numbers: dict[bytes, int] = {}
    which = [numbers.setdefault(row.tobytes(), len(numbers)) for row in policy]
    different = np.empty((len(numbers), len(graph.hands)), np.intp)
    different[which] = policy
    parts = []
    for batch in graph.batches(len(different)):
        if not _always_ends(graph, different[batch]):
            raise _EndlessTurnError
        parts.append(turn.landings(graph, different[batch]))
    return np.concatenate(parts)[which]


def _always_ends(graph: TurnGraph, policy: Ints) -> bool:
    """Say whether every hand can lead to a stop under each of these policies [batch, hand]."""
    keeps = np.where(policy == 0, 0, graph.keeps_of(policy))
    can_end = policy == 0
    while not can_end.all():
        keep_can_end = graph.expect(can_end.astype(float)) > 0
        wider = can_end | np.take_along_axis(keep_can_end, keeps, axis=1)
        if (wider == can_end).all():
            return False
        can_end = wider
    return True


def _ending_chances(lines: Card, facts: Facts) -> Floats:
    """Give the chance of each ending [turn, ending] when these turns are played by the card."""
    graph = facts.graph
    policy, _ = follow(lines, facts)
    stops = _landings(graph, policy).clip(min=0) * (policy == 0)
    chances: Floats = stops @ (graph.ending_of[:, None] == np.arange(len(graph.ending_points)))
    return chances


def _points_lost(lines: Card, graph: TurnGraph, rules: Rules) -> float:
    """Hold the card against play for the best points, in a turn that is far from the game's end."""
    gains, greedy = turn.usual_turn(graph, rules)
    wins = np.array([[ending.wins for ending in graph.ending_list]])
    no_score = np.array([[-1]])
    facts = Facts(graph, wins, np.zeros_like(wins), gains[None], no_score, no_score)
    points = _ending_chances(lines, facts)[0] @ gains
    return max(0.0, float(merit(greedy.keep_values[0, 0] - points, rules)))


def _win_chance(lines: Card, game: GridChances) -> float | None:
    if not game.solvable or game.work > _SECONDS * WORK_A_SECOND:
        return None

    def solve() -> Floats:
        with long_task("Trying the card") as report:
            solution = _against_perfect_play(lines, game.grid, report)
        return np.array([1 - GameFigures.of(solution.start).skill, solution.doubt])

    key = cache_key(f"card {[line.words for line in lines]}", game.rules)
    try:
        chance, doubt = cached_values(key, solve).tolist()
    except _EndlessTurnError:  # This takes a position too rare for the sample to have met.
        return None
    if doubt > SETTLED:
        return None
    return float(chance)


def _against_perfect_play(lines: Card, grid: ScoreGrid, report: Report) -> GridSolution:
    """Solve a game in which the lesser player follows the card, in any play-off too."""
    play_offs = {}
    if grid.rules.tie_break:
        rules = play_off_rules(grid.rules)
        play_off = ScoreGrid(rules, turn_graph(rules), 2, 0)
        play_offs[2] = _against_perfect_play(lines, play_off, lambda share: None).start

    def by_the_card(turns: Turns) -> Floats:
        return _ending_chances(lines, facts_of(grid, turns.scores, turns.successors))

    return solve_grid(grid, starting_on([0, 0]), by_the_card, report, play_offs)
