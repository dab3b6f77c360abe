"""The built-in bots, choosing for many games at once. A choice is a keep, or the graph's `stop`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import lru_cache, partial
from math import prod
from typing import Protocol, cast

import numpy as np

from tuple_out_cli.core.match import AnySeat
from tuple_out_cli.games.tuple_out.bots import Bot, OptimalBot, RandomBot, Sight
from tuple_out_cli.games.tuple_out.engine import State
from tuple_out_cli.games.tuple_out.rules import Hand, simply_adds
from tuple_out_cli.games.tuple_out.simulator.vector_dice import STEP, Words, mixed
from tuple_out_cli.games.tuple_out.solver.shared_policies import SharedPolicies
from tuple_out_cli.games.tuple_out.solver.turn_graph import Ints, TurnGraph
from tuple_out_cli.games.tuple_out.solver.valuation import Valuation
from tuple_out_cli.games.tuple_out.solver.win_chances import (
    DuelChances,
    EstimatedChances,
    GridChances,
)

# Given hands, and which of the turn's games they are in, with those games' dice counters.
Chooser = Callable[[Ints, Ints | slice, Words], Ints]
_Numberer = Callable[[int, int, Ints], Ints]  # given the seat, the round and scores [player, game]
_POLICY_CELLS = 4_000_000
_PART_CELLS = 250_000
_GRID_CELLS = 8_000_000


class VectorBot(Protocol):
    def start_turn(
        self, seat: int, round_number: int, scores: Ints, to_bot_stream: Words
    ) -> Chooser:
        """Scores are [player, game]. Adding `to_bot_stream` to a dice counter gives the bots'."""


class _NarrowView:
    """Holds a bot to its word: to look at anything more is an AttributeError."""

    def __init__(self, hand: Hand, own_score: int | None) -> None:
        self.hand = hand
        if own_score is not None:
            self.own_score = own_score


def _ask_every_hand(bot: Bot, graph: TurnGraph, own_score: int | None) -> Ints:
    return np.array(
        [
            legal.index(bot.choose(cast(State, _NarrowView(hand, own_score)))) if hand.free else 0
            for hand, legal in zip(graph.hands, graph.moves, strict=True)
        ]
    )


class BlindBot:
    """A bot whose move depends on the dice alone, asked once about every hand."""

    def __init__(self, bot: Bot, graph: TurnGraph) -> None:
        self.keeps = graph.keeps_of(_ask_every_hand(bot, graph, None))

    def start_turn(
        self, seat: int, round_number: int, scores: Ints, to_bot_stream: Words
    ) -> Chooser:
        return lambda hands, games, counters: self.keeps.take(hands)


class _RandomBot:
    def __init__(self, bot: RandomBot, graph: TurnGraph) -> None:
        self._options = graph.options
        self._counts = np.array([len(moves) for moves in graph.moves], np.uint64)

    def start_turn(
        self, seat: int, round_number: int, scores: Ints, to_bot_stream: Words
    ) -> Chooser:
        def choose(hands: Ints, games: Ints | slice, counters: Words) -> Ints:
            moves = mixed(counters + to_bot_stream[games]) % self._counts.take(hands)
            return self._options.take(hands * self._options.shape[1] + moves.view(np.int64))

        return choose


class _ByPosition(ABC):
    """Finds each position's policy when a game first reaches it. Shared policies are kept once."""

    def __init__(self, graph: TurnGraph, count: int, number: _Numberer | None) -> None:
        """`number` numbers the `count` positions, where one array can hold them all."""
        self._graph, self._count, self._number = graph, count, number
        self._tags = mixed(np.arange(len(graph.hands), dtype=np.uint64) + STEP).view(np.int64)
        self._forget()

    @abstractmethod
    def _policies(self, seat: int, round_number: int, scores: Ints) -> Ints:
        """Scores are [position, player]."""

    def _forget(self) -> None:
        # The policies, end to end. None starts at 0, which stands for a position not yet seen.
        self._keeps = np.zeros(1, np.intp)
        self._starts: dict[bytes, int] = {}
        self._by_number = np.zeros(self._count, np.int32)

    def start_turn(
        self, seat: int, round_number: int, scores: Ints, to_bot_stream: Words
    ) -> Chooser:
        if len(self._keeps) > _POLICY_CELLS:
            self._forget()
        starts = self._look_up(seat, round_number, scores)
        return lambda hands, games, counters: self._keeps.take(starts[games] + hands)

    def _look_up(self, seat: int, round_number: int, scores: Ints) -> Ints:
        """Where each game's policy starts."""
        if self._number is None:
            rows, back = np.unique(scores.T, axis=0, return_inverse=True)
            return self._store(self._policies(seat, round_number, rows))[back.ravel()]
        numbers = self._number(seat, round_number, scores)
        starts = self._by_number.take(numbers)
        if not starts.min():
            unknown = np.flatnonzero(starts == 0)
            new, first = np.unique(numbers[unknown], return_index=True)
            rows = scores[:, unknown[first]].T
            self._by_number[new] = self._store(self._policies(seat, round_number, rows))
            starts = self._by_number.take(numbers)
        return starts.astype(np.intp)

    def _store(self, policies: Ints) -> Ints:
        _, first, back = np.unique(policies @ self._tags, return_index=True, return_inverse=True)
        if not np.array_equal(policies[first][back], policies):  # two policies share a tag
            first = back = np.arange(len(policies))
        added, starts = [self._keeps], []
        for keeps in self._graph.keeps_of(policies[first]):
            if (key := keeps.tobytes()) not in self._starts:
                self._starts[key] = 1 + len(self._starts) * len(keeps)
                added.append(keeps)
            starts.append(self._starts[key])
        if added[1:]:
            self._keeps = np.concatenate(added)
        return np.array(starts)[back]


class _OwnScoreBot(_ByPosition):
    """A bot that looks at the dice, under rules that make their worth depend on its score."""

    def __init__(self, bot: Bot, graph: TurnGraph) -> None:
        count = bot.rules.target or 0
        super().__init__(graph, count, (lambda seat, _, scores: scores[0]) if count else None)
        self._ask = lru_cache(_POLICY_CELLS // len(graph.hands))(
            partial(_ask_every_hand, bot, graph)
        )

    def _look_up(self, seat: int, round_number: int, scores: Ints) -> Ints:
        return super()._look_up(0, round_number, scores[seat : seat + 1])

    def _policies(self, seat: int, round_number: int, scores: Ints) -> Ints:
        return np.array([self._ask(score) for score in scores[:, 0].tolist()])


class _OptimalBot(_ByPosition):
    def __init__(self, bot: OptimalBot, graph: TurnGraph) -> None:
        self._valuation, self._ways = bot.advisor.valuation, SharedPolicies(graph)
        super().__init__(graph, *_numbering(self._valuation, bot.players))

    def _policies(self, seat: int, round_number: int, scores: Ints) -> Ints:
        parts = np.array_split(scores, len(scores) * len(self._graph.hands) // _PART_CELLS + 1)
        worths = (self._valuation.worth(seat, round_number, part) for part in parts if len(part))
        return np.concatenate(list(map(self._ways.policies, worths)))


def _numbering(valuation: Valuation, players: int) -> tuple[int, _Numberer | None]:
    if isinstance(valuation, DuelChances):
        index = valuation.positions.index
        return valuation.positions.count, lambda seat, round_number, scores: index(
            seat, round_number, scores[seat], scores[1 - seat]
        )
    if isinstance(valuation, GridChances):
        grid = valuation.grid
        return grid.count, lambda seat, round_number, scores: grid.number(
            seat, round_number, list(scores)
        )
    rules, best = valuation.rules, valuation.graph.best_points
    rounds, overshoot = rules.turns or 1, best if rules.finish_round else 0
    side = rules.target + overshoot if rules.target else best * rounds + 1
    is_race = isinstance(valuation, EstimatedChances) and valuation.race is not None
    seats = 1 if is_race else players  # a race looks the same from every seat
    shape = (rounds, seats, *[side] * players)
    if prod(shape) > _GRID_CELLS:
        return 0, None
    return prod(shape), lambda seat, round_number, scores: np.ravel_multi_index(
        ((round_number - 1) % rounds, seat % seats, *scores[seat:], *scores[:seat]), shape
    )


# By exact kind: a bot that is built on one of these need not play as it does.
_TWINS: dict[type, Callable[..., VectorBot]] = {RandomBot: _RandomBot, OptimalBot: _OptimalBot}


def has_vector_form(bot: AnySeat) -> bool:
    return isinstance(bot, Bot) and (type(bot) in _TWINS or bot.looks_at is Sight.DICE)


def vectorised(bot: AnySeat, graph: TurnGraph) -> VectorBot:
    assert isinstance(bot, Bot) and has_vector_form(bot)
    return _TWINS.get(type(bot), BlindBot if simply_adds(bot.rules) else _OwnScoreBot)(bot, graph)
