"""Playing a pairing's deals, in whichever process: a fault forfeits one game, and no more."""

import time
from collections.abc import Iterator, Sequence
from math import inf
from typing import Literal, NamedTuple

import msgspec

from tuple_out_cli.core.match import AnyMatch, AnySeat, EndlessGameError, Seat
from tuple_out_cli.core.players import Player
from tuple_out_cli.core.programs.program import CannotStartError, SilenceError
from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for
from tuple_out_cli.games.tuple_out.coaching.habits import Fault, Judge, given_away
from tuple_out_cli.games.tuple_out.engine import State
from tuple_out_cli.games.tuple_out.own_bots import BotFailedError, OwnBot
from tuple_out_cli.games.tuple_out.record import PlayedTurn, turns_from_events
from tuple_out_cli.games.tuple_out.rules import Move, Rules
from tuple_out_cli.games.tuple_out.solver.limits import turn_is_solvable
from tuple_out_cli.records.record import new_id
from tuple_out_cli.table.table import Table

SILENT_SECONDS = 30.0  # a bot that has kept the others waiting so long in all is withdrawn
FEWEST_SILENCES = 3
_PIECE_SECONDS = 0.2
Trouble = Literal["start", "silence", "fault", "afterwards"]


class Task(NamedTuple):
    pair: tuple[int, int]  # places on the bench
    numbers: range


class Failure(msgspec.Struct):
    side: int  # of the pair
    trouble: Trouble
    message: str


class PairGame(msgspec.Struct):
    """One game, as the first of the pair sees it."""

    result: float  # 1 for a win, and a half for a tie
    value: float  # the same with the luck taken out, where the game is solved
    faults: tuple[list[Fault], list[Fault]]
    failure: Failure | None = None
    is_stalled: bool = False
    line: bytes | None = None

    @property
    def is_forfeit(self) -> bool:
        return self.failure is not None and self.failure.trouble != "afterwards"


class Deal(msgspec.Struct):
    pair: tuple[int, int]
    number: int
    games: list[PairGame]  # by the side that starts


def is_luck_free(rules: Rules) -> bool:
    return turn_is_solvable(rules) and advisor_for(rules, 2).valuation.exact


def too_many_silences(count: int, patience: float) -> bool:
    return count >= FEWEST_SILENCES and count * patience >= SILENT_SECONDS


class _Stalled(Exception):  # noqa: N818 - the game is called off, which is nobody's error
    def __init__(self, is_one_turn: bool) -> None:
        self.is_one_turn = is_one_turn


class _Watched(Seat[State, Move]):
    """Calls off a game that goes on far too long, well before the engine would."""

    def __init__(self, seats: Sequence[AnySeat], rules: Rules) -> None:
        self._seats = seats
        self._most_rolls = 1000 + 40 * min(rules.target or inf, 5 * (rules.turns or inf))
        self._turn, self._turn_began = (0, 0), 0
        self.view: State | None = None

    def choose(self, view: State) -> Move:
        self.view = view
        if view.rolls > self._most_rolls / 2:
            if self._turn != (view.round, view.seat):
                self._turn, self._turn_began = (view.round, view.seat), view.rolls
            if view.rolls > self._most_rolls:
                raise _Stalled(view.rolls - self._turn_began > self._most_rolls / 4)
        move: Move = self._seats[view.seat].choose(view)
        return move


class _Played(NamedTuple):
    game: PairGame
    starter: int
    turns: list[PlayedTurn]
    broken_off: State | None


class Referee:
    def __init__(self, keep_lines: bool, table: Table) -> None:
        self._table, self._keep_lines, self._rules = table, keep_lines, table.run.rules
        self._judge = Judge(advisor_for(self._rules, 2)) if is_luck_free(self._rules) else None
        self._start = self._judge.advisor.valuation.start([0, 0]) if self._judge else []
        for bot in table.bots.values():
            if isinstance(bot, OwnBot):
                bot.plays_on = True

    def __call__(self, task: Task) -> Iterator[list[Deal]]:
        """In pieces of a moment each. It stops early only for a bot sure to be withdrawn."""
        run, numbers, silences = self._table.run, iter(task.numbers), [0, 0]
        players = [run.roster.bench[place] for place in task.pair]
        is_hopeless = False
        while not is_hopeless:
            due, deals, played = time.monotonic() + _PIECE_SECONDS, [], []
            for number in numbers:
                both = [self._play(players, starter, number) for starter in (0, 1)]
                played += both
                deals.append(Deal(task.pair, number, [each.game for each in both]))
                for failure in filter(None, (each.game.failure for each in both)):
                    silences[failure.side] += failure.trouble == "silence"
                    is_hopeless |= failure.trouble == "start"
                is_hopeless |= too_many_silences(max(silences), run.roster.bot_timeout or 0)
                if is_hopeless or time.monotonic() > due:
                    break
            if not deals:
                return
            self._take_luck_out(played)
            yield deals

    def _play(self, players: list[Player], starter: int, number: int) -> _Played:
        table, game = self._table, PairGame(0.5, 0.5, ([], []))
        table.call_up((players[starter], players[1 - starter]))
        watched = _Watched(table.seats(number), self._rules)
        match: AnyMatch | None = None
        try:
            with table.private_random:
                match = table.start(number)
                match.play([watched, watched])
            game.result = {"win": 1.0, "tie": 0.5, "loss": 0.0}[match.outcome().results[starter]]
            if self._keep_lines or table.run.roster.has_own_bots:
                line = table.record(new_id(), number, match)
                game.line = line if self._keep_lines else None
                table.tell(line)
        except BotFailedError as error:
            side = int(table.bots[players[1]] is error.bot)
            trouble: Trouble = "silence" if isinstance(error.fault, SilenceError) else "fault"
            if isinstance(error.fault, CannotStartError):
                trouble = "start"
            elif match is not None and match.is_over:
                trouble = "afterwards"
            game.failure = Failure(side, trouble, str(error))
        except _Stalled as stall:
            assert watched.view is not None
            side, game.is_stalled = watched.view.seat ^ starter, not stall.is_one_turn
            if stall.is_one_turn:
                game.failure = Failure(
                    side, "fault", f'The bot "{players[side].agent}" never stops re-rolling.'
                )
        except EndlessGameError:  # the engine's own limit came first, with no choice on offer
            game.is_stalled, match = True, None
        if game.failure and game.is_forfeit:
            game.result = float(game.failure.side)
        game.value = game.result
        turns = turns_from_events(match.events, (0, 0)) if match and self._judge else []
        return _Played(
            game, starter, turns, None if match is None or match.is_over else watched.view
        )

    def _take_luck_out(self, played: list[_Played]) -> None:
        """Breaking a game off moves the chance straight to its result, and that is no luck."""
        if self._judge is None:
            return
        judged = self._judge.by_seat([each.turns for each in played])
        for (game, starter, turns, last), by_seat in zip(played, judged, strict=True):
            game.faults = own, other = by_seat[starter], by_seat[1 - starter]
            if turns:
                game.value = self._start[starter] - given_away(own) + given_away(other)
            if last is not None:
                chance = self._judge.advisor.value(last.position, last.hand)
                game.value += game.result - (chance if last.seat == starter else 1 - chance)
