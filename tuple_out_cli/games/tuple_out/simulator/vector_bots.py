"""These are the bots, choosing for many games at once.

A choice is the keep that a re-roll leaves, or the graph's `stop`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from operator import attrgetter
from typing import Protocol, cast

import numpy as np

from tuple_out_cli.core.match import AnySeat
from tuple_out_cli.games.tuple_out.bots import Bot, GreedyBot, OptimalBot, RandomBot, Sight
from tuple_out_cli.games.tuple_out.engine import State
from tuple_out_cli.games.tuple_out.flow import PlayOff, Position, starting_on
from tuple_out_cli.games.tuple_out.own_bots import OwnBot
from tuple_out_cli.games.tuple_out.rules import Hand, Move, PlayOffRules, Rules
from tuple_out_cli.games.tuple_out.simulator.vector_dice import Lanes, Words, mixed
from tuple_out_cli.games.tuple_out.solver.positions import (
    Numbering,
    OutOfRangeError,
    columns_of,
    stacked,
)
from tuple_out_cli.games.tuple_out.solver.score_grid import ScoreGrid, from_seat
from tuple_out_cli.games.tuple_out.solver.shared_policies import SharedPolicies
from tuple_out_cli.games.tuple_out.solver.turn_graph import Ints, TurnGraph
from tuple_out_cli.games.tuple_out.solver.turn_solver import greedy_play
from tuple_out_cli.games.tuple_out.solver.win_chances import DuelChances, EstimatedChances

# A bot forgets its policies once they fill this many cells.
_POLICY_CELLS = 4_000_000
# Policies are found for about this many hands at a time.
_BATCH_CELLS = 120_000
# Positions are numbered only if there are at most this many.
_MOST_NUMBERED = 8_000_000

# A chooser is given hands, which of the turn's games they are in, and those games' dice counters.
Chooser = Callable[[Ints, Ints | slice, Words], Ints]


class VectorBot(Protocol):
    def start_turn(self, position: Position, games: Ints, lanes: Lanes) -> Chooser:
        """Give the function that makes this bot's choices until the turn ends."""


def has_vector_form(bot: AnySeat) -> bool:
    """Say whether `vectorised` can stand in for this bot."""
    if isinstance(bot, OwnBot):
        return bot.looks_only_at_turn()
    if not isinstance(bot, Bot):
        return False
    # The exact type counts, since a bot that is built on one of these need not play as it does.
    return type(bot) in (RandomBot, OptimalBot) or bot.looks_at is Sight.DICE


def vectorised(bot: AnySeat, graph: TurnGraph, rules: Rules) -> VectorBot:
    """Give a bot that makes the same choices as this one, in many games at once."""
    assert has_vector_form(bot)
    if isinstance(bot, OwnBot):
        bot = _Promiser(bot, rules)
    assert isinstance(bot, Bot)
    if type(bot) is RandomBot:
        return _RandomBot(graph)
    if type(bot) is OptimalBot:
        return _OptimalBot(bot, graph)
    if type(bot) is GreedyBot and bot.rules.between_players:
        return _GreedyBot(bot, graph)
    if bot.rules.simply_adds:
        return BlindBot(bot, graph)
    return _OwnScoreBot(bot, graph)


class _NarrowView:
    """This shows a bot only what it says that it looks at. Anything more is an AttributeError."""

    play_off = None  # The simulator plays a play-off as a game of its own.

    def __init__(self, hand: Hand, own_score: int | None) -> None:
        self.hand = hand
        if own_score is not None:
            self.own_score = own_score
            self.position = starting_on([own_score])


class _Promiser(Bot):
    """This stands for a user's bot that looks only at the turn, in a game or in its play-off."""

    def __init__(self, bot: OwnBot, rules: Rules) -> None:
        super().__init__(rules, seat_count=2)
        self._bot = bot

    def choose(self, view: State) -> Move:
        """Ask about the hand in a made-up game, of which the bot is shown nothing else."""
        score = view.own_score if self.score_matters else 0
        position = starting_on([score, 0])
        if isinstance(self.rules, PlayOffRules):
            position = Position(0, 1, (0, 0), PlayOff(self.rules, (0, 1), position))
        return self._bot.choose(State(0, position, rolls=0, hand=view.hand))


def _ask_every_hand(bot: Bot, graph: TurnGraph, own_score: int | None) -> Ints:
    """Find a bot's policy [hand] by asking it about each choice that its own moves can lead to."""
    policy = np.zeros(len(graph.hands), np.intp)
    is_reached = np.zeros(len(graph.hands), bool)
    is_kept = np.zeros(graph.stop + 1, bool)
    is_kept[0] = True
    # Where rolls are not limited, the first roll reaches every hand.
    for links in [stage.links for stage in graph.stages] or [slice(None)]:
        is_reached[:] = False
        is_reached[graph.link_hand[links][is_kept[graph.link_keep[links]]]] = True
        for hand_number in np.flatnonzero(is_reached).tolist():
            hand = graph.hands[hand_number]
            if hand.free:
                view = cast(State, _NarrowView(hand, own_score))
                policy[hand_number] = graph.moves[hand_number].index(bot.choose(view))
        is_kept[graph.keeps_of(policy)] = True
    return policy


class BlindBot:
    """This bot's move depends on the dice alone, so it is asked once about every hand."""

    def __init__(self, bot: Bot, graph: TurnGraph) -> None:
        self.keeps = graph.keeps_of(_ask_every_hand(bot, graph, None))

    def start_turn(self, position: Position, games: Ints, lanes: Lanes) -> Chooser:
        return lambda hands, rolling, counters: self.keeps.take(hands)


class _RandomBot:
    """This draws the same lots as bot:random."""

    def __init__(self, graph: TurnGraph) -> None:
        self._options = graph.options
        self._move_counts = np.array([len(moves) for moves in graph.moves], np.uint64)

    def start_turn(self, position: Position, games: Ints, lanes: Lanes) -> Chooser:
        row_length = self._options.shape[1]
        to_bot_stream = lanes.to_bot_stream.take(games)

        def choose(hands: Ints, rolling: Ints | slice, counters: Words) -> Ints:
            lots = mixed(counters + to_bot_stream[rolling])
            moves = lots % self._move_counts.take(hands)
            keeps: Ints = self._options.take(hands * row_length + moves.view(np.int64))
            return keeps

        return choose


# This gives positions small numbers. Those that share a number are played alike.
_Numbering = Callable[[Position], Ints]


class _ByPosition(ABC):
    """This kind of bot finds a position's policy when a game first reaches that position.

    The different policies lie end to end in one array of keeps, so a policy is known by where it
    starts. Without a numbering, positions are not remembered from one turn to the next.
    """

    def __init__(self, graph: TurnGraph, numbering: _Numbering | None) -> None:
        self._graph = graph
        self._numbering = numbering
        self._forget()

    @abstractmethod
    def _find(self, seat: int, round_number: int, rows: Ints) -> Ints:
        """Store the policies of some positions [position, column], and give where they start."""

    def _forget(self) -> None:
        # No policy starts at 0, which stands for a position that has not been seen.
        self._keeps = np.zeros(1, np.intp)
        self._start_by_policy: dict[bytes, int] = {}
        self._start_by_number = np.zeros(_MOST_NUMBERED if self._numbering else 0, np.int32)

    def start_turn(self, position: Position, games: Ints, lanes: Lanes) -> Chooser:
        if len(self._keeps) > _POLICY_CELLS:
            self._forget()
        starts = self._look_up(position)
        return lambda hands, rolling, counters: self._keeps.take(starts[rolling] + hands)

    def _look_up(self, position: Position) -> Ints:
        """Give where each game's policy starts."""
        columns = np.broadcast_arrays(*columns_of(position))
        numbers = None
        if self._numbering:
            with suppress(OutOfRangeError):
                numbers = self._numbering(position)
        if numbers is None:
            rows, row_of_game = _different_rows(columns)
            return self._find(position.seat, position.round, rows)[row_of_game]

        known_starts = self._start_by_number.take(numbers)
        if known_starts.min() == 0:
            unseen = np.flatnonzero(known_starts == 0)
            # Any game can stand for its number. Asking for the first would need a slower sort.
            new_numbers, which = np.unique(numbers[unseen], return_inverse=True)
            one_of_each = np.empty_like(new_numbers)
            one_of_each[which] = unseen
            rows = np.stack([column[one_of_each] for column in columns], axis=1)
            self._start_by_number[new_numbers] = self._find(position.seat, position.round, rows)
            known_starts = self._start_by_number.take(numbers)
        return known_starts.astype(np.intp)

    def _batches(self, rows: Ints) -> list[Ints]:
        count = len(rows) * len(self._graph.hands) // _BATCH_CELLS + 1
        return np.array_split(rows, min(count, len(rows)))

    def _store(self, policies: Ints) -> Ints:
        """Keep those of these policies [position, hand] that are new, and give where all start."""
        added = []
        starts = []
        for keeps in self._graph.keeps_of(policies):
            key = keeps.tobytes()
            if key not in self._start_by_policy:
                self._start_by_policy[key] = 1 + len(self._start_by_policy) * len(keeps)
                added.append(keeps)
            starts.append(self._start_by_policy[key])
        if added:
            self._keeps = np.concatenate([self._keeps, *added])
        return np.array(starts)


def _different_rows(columns: Sequence[Ints]) -> tuple[Ints, Ints]:
    """Do as `np.unique` does along an axis, in a fifth of its time."""
    order = np.lexsort(columns)
    rows = np.stack(columns, axis=1)[order]
    is_new = np.append(True, (rows[1:] != rows[:-1]).any(axis=1))
    which = np.empty_like(order)
    which[order] = is_new.cumsum() - 1
    return rows[is_new], which


class _OwnScoreBot(_ByPosition):
    """This bot looks at the dice, under rules that make their worth depend on its own score."""

    def __init__(self, bot: Bot, graph: TurnGraph) -> None:
        is_bounded = bot.rules.target and not bot.rules.between_players
        super().__init__(graph, attrgetter("own_score") if is_bounded else None)
        remembered = lru_cache(_POLICY_CELLS // len(graph.hands))
        self._policy_on = remembered(partial(_ask_every_hand, bot, graph))

    def _look_up(self, position: Position) -> Ints:
        """Look the policies up as if the bot were alone at the table."""
        return super()._look_up(starting_on([position.own_score]))

    def _find(self, seat: int, round_number: int, rows: Ints) -> Ints:
        return self._store(np.array([self._policy_on(score) for score in rows[:, -1].tolist()]))


class _GreedyBot(_ByPosition):
    """This plays as bot:greedy does where what a turn gains depends on the rivals' scores."""

    def __init__(self, bot: GreedyBot, graph: TurnGraph) -> None:
        self._rules = bot.rules
        super().__init__(graph, Numbering(bot.rules, bot.seat_count, _MOST_NUMBERED).number)

    def _find(self, seat: int, round_number: int, rows: Ints) -> Ints:
        starts = []
        for batch in self._batches(rows):
            gains = self._graph.gains(stacked(seat, round_number, batch), self._rules)
            different, which = _different_rows(list(gains.T))
            plays = [greedy_play(self._graph, tuple(each)) for each in different.tolist()]
            starts.append(self._store(np.concatenate([play.policy for play in plays]))[which])
        return np.concatenate(starts)


class _OptimalBot(_ByPosition):
    """This plays as bot:optimal does, from the same valuation."""

    def __init__(self, bot: OptimalBot, graph: TurnGraph) -> None:
        self._valuation = bot.advisor.valuation
        self._library = SharedPolicies(graph)
        super().__init__(graph, _numbering_for(bot))

    def _find(self, seat: int, round_number: int, rows: Ints) -> Ints:
        starts = []
        for batch in self._batches(rows):
            worth = self._valuation.worth(stacked(seat, round_number, batch))
            policies, which = self._library.policies(worth)
            starts.append(self._store(policies)[which])
        return np.concatenate(starts)


def _numbering_for(bot: OptimalBot) -> _Numbering | None:
    """Use the solver's numbering if it has one, and else that of a grid of all the scores."""
    valuation = bot.advisor.valuation
    if isinstance(valuation, DuelChances):
        return valuation.number
    if valuation.rules.between_players:
        return Numbering(valuation.rules, bot.seat_count, _MOST_NUMBERED).number
    grid = ScoreGrid(valuation.rules, valuation.graph, bot.seat_count, bot.largest_head_start)
    if grid.count > _MOST_NUMBERED:
        return None
    if not (isinstance(valuation, EstimatedChances) and valuation.race):
        return grid.number

    def number_in_race(position: Position) -> Ints:
        """The estimate of a race is the same in whatever order the rivals sit."""
        own, *rivals = from_seat(position.seat, position.scores)
        return grid.number(starting_on([own, *_sorted_in_each_game(rivals)]))

    return number_in_race


def _sorted_in_each_game(scores: Sequence[Ints]) -> list[Ints]:
    """Sort scores [seat][game] by insertion. For so few seats, `np.sort` takes far longer."""
    ordered: list[Ints] = []
    for score in scores:
        for rank, earlier in enumerate(ordered):
            ordered[rank] = np.minimum(earlier, score)
            score = np.maximum(earlier, score)
        ordered.append(score)
    return ordered
