"""The built-in bots, choosing for many games at once. A choice is a keep, or the graph's `stop`."""

from collections.abc import Callable
from math import prod
from typing import Protocol, cast

import numpy as np

from tuple_out_cli.core.seats import AnySeat
from tuple_out_cli.games.tuple_out.bots import Bot, OptimalBot, RandomBot, Sight
from tuple_out_cli.games.tuple_out.engine import State
from tuple_out_cli.games.tuple_out.rules import Hand
from tuple_out_cli.games.tuple_out.simulator.vector_dice import Words, mixed
from tuple_out_cli.games.tuple_out.solver import turn_solver as turn
from tuple_out_cli.games.tuple_out.solver.turn_graph import Ints, TurnGraph
from tuple_out_cli.games.tuple_out.solver.valuation import Valuation, WinChances

# Given hands, and which of the turn's games they are in, with those games' dice counters.
Chooser = Callable[[Ints, Ints | slice, Words], Ints]
_Numberer = Callable[[int, int, Ints], Ints]  # given the seat, the round and scores [player, game]
_POLICY_CELLS = 4_000_000
_POSITIONS_REMEMBERED = 400_000
_GRID_CELLS = 2_000_000


class VectorBot(Protocol):
    def start_turn(
        self, seat: int, round_number: int, scores: Ints, to_bot_stream: Words
    ) -> Chooser:
        """Scores are [player, game]. Adding `to_bot_stream` to a dice counter gives the bots'."""


class _DiceOnlyView:
    """Holds a bot to its word: to look at anything but the hand is an AttributeError."""

    def __init__(self, hand: Hand) -> None:
        self.hand = hand


class BlindBot:
    """A bot whose move depends on the dice alone, asked once about every hand."""

    def __init__(self, bot: Bot, graph: TurnGraph) -> None:
        moves = [
            legal.index(bot.choose(cast(State, _DiceOnlyView(hand)))) if hand.free else 0
            for hand, legal in zip(graph.hands, graph.moves, strict=True)
        ]
        self.keeps: Ints = graph.options[np.arange(len(moves)), moves]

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


class _OptimalBot:
    """Solves each position when a game first reaches it. Shared policies are kept once."""

    def __init__(self, bot: OptimalBot, graph: TurnGraph) -> None:
        self._valuation, self._graph = bot.advisor.valuation, graph
        self._count, self._number = _numbering(self._valuation, bot.players)
        self._forget()

    def _forget(self) -> None:
        self._keeps = np.empty(0, np.intp)  # the policies, end to end
        self._starts: dict[bytes, int] = {}
        self._by_scores: dict[bytes, int] = {}
        self._by_number = np.full(self._count, -1)

    def start_turn(
        self, seat: int, round_number: int, scores: Ints, to_bot_stream: Words
    ) -> Chooser:
        if len(self._keeps) > _POLICY_CELLS or len(self._by_scores) > _POSITIONS_REMEMBERED:
            self._forget()
        starts = self._look_up(seat, round_number if self._valuation.rules.turns else 1, scores)
        return lambda hands, games, counters: self._keeps.take(starts[games] + hands)

    def _look_up(self, seat: int, round_number: int, scores: Ints) -> Ints:
        """Where each game's policy starts."""
        if self._number is not None:
            numbers = self._number(seat, round_number, scores)
            starts = self._by_number.take(numbers)
            if starts.min() < 0:
                unknown = np.flatnonzero(starts < 0)
                new, first = np.unique(numbers[unknown], return_index=True)
                self._by_number[new] = self._solve(seat, round_number, scores[:, unknown[first]].T)
                starts = self._by_number.take(numbers)
            return starts
        rows, back = np.unique(scores.T, axis=0, return_inverse=True)
        keys = [b"%d,%d,%b" % (seat, round_number, row.tobytes()) for row in rows]
        missing = [place for place, key in enumerate(keys) if key not in self._by_scores]
        solved = self._solve(seat, round_number, rows[missing])
        self._by_scores.update(zip([keys[place] for place in missing], solved, strict=True))
        return np.array([self._by_scores[key] for key in keys])[back.ravel()]

    def _solve(self, seat: int, round_number: int, rows: Ints) -> list[int]:
        graph, starts, added = self._graph, [], [self._keeps]
        for batch in graph.batches(len(rows)):
            policy = turn.best_play(
                graph, self._valuation.worth(seat, round_number, rows[batch])
            ).policy
            for keeps in graph.options[np.arange(len(graph.hands)), policy].astype(np.int16):
                if (key := keeps.tobytes()) not in self._starts:
                    self._starts[key] = len(self._starts) * len(keeps)
                    added.append(keeps)
                starts.append(self._starts[key])
        if added[1:]:
            self._keeps = np.concatenate(added)
        return starts


def _numbering(valuation: Valuation, players: int) -> tuple[int, _Numberer | None]:
    """How many positions there are and how to number them, where one array can hold them all."""
    if isinstance(valuation, WinChances) and valuation.exact:
        index = valuation.positions.index
        return valuation.positions.count, lambda seat, round_number, scores: index(
            seat, round_number, scores[seat], scores[1 - seat]
        )
    rules, best = valuation.rules, int(valuation.graph.scores[-1])
    rounds, overshoot = rules.turns or 1, best if rules.finish_round else 0
    side = rules.target + overshoot if rules.target else best * rounds + 1
    grid = (rounds, players, *[side] * players)
    if prod(grid) > _GRID_CELLS:
        return 0, None
    return prod(grid), lambda seat, round_number, scores: np.ravel_multi_index(
        (round_number - 1, seat, *scores), grid
    )


# By exact kind: a bot that is built on one of these need not play as it does.
_TWINS: dict[type, Callable[..., VectorBot]] = {RandomBot: _RandomBot, OptimalBot: _OptimalBot}


def has_vector_form(bot: AnySeat) -> bool:
    return isinstance(bot, Bot) and (type(bot) in _TWINS or bot.looks_at is Sight.DICE)


def vectorised(bot: AnySeat, graph: TurnGraph) -> VectorBot:
    assert has_vector_form(bot)
    return _TWINS.get(type(bot), BlindBot)(bot, graph)
