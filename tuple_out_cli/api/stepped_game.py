"""A game of Tuple Out that a program plays move by move."""

import weakref
from collections.abc import Iterable
from typing import NamedTuple, SupportsIndex, cast

import msgspec
from msgspec.structs import replace

from tuple_out_cli.api.arguments import refuse
from tuple_out_cli.api.results import GameRecord
from tuple_out_cli.core.errors import IllegalMoveError, TupleOutError
from tuple_out_cli.core.match import Match
from tuple_out_cli.games.tuple_out.bonuses import Dice
from tuple_out_cli.games.tuple_out.engine import Event, State
from tuple_out_cli.games.tuple_out.own_bots import View, as_move, view_for_bots
from tuple_out_cli.games.tuple_out.preset import write_rules
from tuple_out_cli.games.tuple_out.rules import Move, Rules
from tuple_out_cli.records.record import new_id
from tuple_out_cli.table.run import Run
from tuple_out_cli.table.table import Table


class _Push(NamedTuple):
    """The caller made the move that has this place among the game's, for this seat."""

    moves_before: int
    seat: int


class SteppedGame:
    """A game that stands, between any two calls, at a person's move or at its end."""

    def __init__(self, run: Run[Rules]) -> None:
        self._rules = run.rules
        self._number = run.deals.numbers.start
        table = Table(run)
        self._table = table
        weakref.finalize(self, table.close)
        self._bots = [table.bots.get(player) for player in run.roster.order_of_play(self._number)]
        self._pushed: list[_Push] = []
        self._record: bytes | None = None
        with table.private_random:
            self._match: Match[State, State, Move, Dice, Event] = table.start(self._number)
        self._play_on()

    @property
    def is_over(self) -> bool:
        return self._match.is_over

    @property
    def view(self) -> View:
        """Give what an own bot would be shown. At the end that is the final scores, and no dice."""
        state = self._match.state
        people = [seat for seat, bot in enumerate(self._bots) if bot is None]
        if self.is_over and people:  # A bot may have moved last, but this view is the caller's.
            seat = self._pushed[-1].seat if self._pushed else people[0]
            state = replace(state, position=replace(state.position, seat=seat))
        rule_keys = write_rules(self._rules)
        return cast(View, view_for_bots(state, self._rules, rule_keys, self._number))

    def legal_moves(self) -> list[list[int]]:
        """Give each list of values that may be re-rolled. The first is empty, and stops."""
        return [list(move) for move in self._match.legal_moves()]

    def push(self, move: Iterable[SupportsIndex]) -> None:
        """Make a move, and let the dice and any bots answer it."""
        dice = as_move(move)
        if dice is None:
            refuse("move", "a list of the values to re-roll", move)
        push = _Push(len(self._match.moves), self._match.state.seat)
        self._match.push(dice)
        self._pushed.append(push)
        try:
            self._play_on()
        except BaseException:  # The caller must never be left to move for a bot.
            self.pop()
            raise

    def pop(self) -> list[int]:
        """Take back the latest `push`, with all that came of it, and give its move."""
        if not self._pushed:
            raise IllegalMoveError("There is no move to take back.")
        moves_before = self._pushed.pop().moves_before
        move = self._match.moves[moves_before]
        with self._table.private_random:
            self._table.rewind(self._match, self._number, moves_before)
        self._match.settle()
        self._record = None
        return list(move)

    def record(self) -> GameRecord:
        """Give the finished game's record. Nothing goes to the records file."""
        if not self.is_over:
            raise TupleOutError("The game is not over yet, so it has no record.")
        if self._record is None:
            self._record = self._table.record(new_id(), self._number, self._match)
            self._table.tell(self._record)
        keys: GameRecord = msgspec.json.decode(self._record)
        return keys

    def _play_on(self) -> None:
        """Roll the dice and let bots move, until a person must move or the game is over."""
        match = self._match
        with self._table.private_random:
            match.settle()
            while not match.is_over:
                bot = self._bots[match.state.actor]
                if bot is None:
                    return
                match.push(bot.choose(match.state))
                match.settle()
