"""A referee plays a tournament's deals, in whichever process. A fault forfeits only one game."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

import msgspec

from tuple_out_cli.core.match import MAX_MOVES, AnyMatch, AnySeat, EndlessGameError, Seat
from tuple_out_cli.core.players import Player
from tuple_out_cli.core.programs.program import BrokenPromiseError, CannotStartError, SilenceError
from tuple_out_cli.games.tuple_out.coaching.advisor import advisor_for
from tuple_out_cli.games.tuple_out.coaching.habits import Judge, JudgedSeat, Turns
from tuple_out_cli.games.tuple_out.contests.luck_free import (
    Score,
    broken_off,
    result_of,
    with_luck,
    without_luck,
)
from tuple_out_cli.games.tuple_out.engine import State
from tuple_out_cli.games.tuple_out.own_bots import BotFailedError, OutOfTimeError, OwnBot
from tuple_out_cli.games.tuple_out.record import turns_from_events
from tuple_out_cli.games.tuple_out.rules import Move, Rules
from tuple_out_cli.games.tuple_out.solver.limits import turn_is_solvable
from tuple_out_cli.records.record import new_id
from tuple_out_cli.table.table import Table

SILENT_SECONDS = 30.0  # A bot that has kept the others waiting so long in all is withdrawn.
FEWEST_SILENCES = 3
# A bot may think for so many seconds in all, and for this share of `--bot-timeout` more a move.
SECONDS_TO_THINK = 20.0
_SHARE_A_MOVE = 1 / 500
_PIECE_SECONDS = 0.2
_PIECE_DEALS = 20
_STARTS = (0, 0)  # A tournament has no head starts.

# A pair is two places on the bench. Side 0 is the first of them, and side 1 the second.
Pair = tuple[int, int]
Trouble = Literal["start", "promise", "silence", "fault", "afterwards"]


class Task(NamedTuple):
    pair: Pair
    numbers: range
    remembers: bool  # One of the two bots may remember earlier games.


class Failure(msgspec.Struct):
    side: int
    trouble: Trouble
    message: str

    @property
    def is_forfeit(self) -> bool:
        """Say whether this lost the game, which it does unless the game was already over."""
        return self.trouble != "afterwards"


class PairGame(msgspec.Struct):
    """This is what a tournament counts of one game."""

    score: Score  # This is the score of side 0.
    sides: tuple[JudgedSeat, JudgedSeat]
    failure: Failure | None
    is_stalled: bool
    line: bytes | None
    fingerprint: int  # Two games of one deal have the same one if they had the same moves.


class Deal(msgspec.Struct):
    """A deal is played twice with the same dice: side 0 starts one game, and side 1 the other."""

    pair: Pair
    number: int
    games: list[PairGame]
    out_of_time: list[int] = []  # A deal with no games says that these places are out of time.


def can_take_luck_out(rules: Rules) -> bool:
    return turn_is_solvable(rules) and advisor_for(rules, 2).valuation.exact


def too_many_silences(count: int, bot_timeout: float | None) -> bool:
    return count >= FEWEST_SILENCES and count * (bot_timeout or 0) >= SILENT_SECONDS


def most_idle_rolls(rules: Rules) -> int:
    """Say after how many rolls without a change of score a game is getting nowhere.

    A patient bot may be waiting for the rarest roll, so it gets ten times as long as that takes.
    """
    rarest_face = min(Counter(rules.faces).values())
    usual_wait = (len(rules.faces) / rarest_face) ** rules.dice
    # The watcher must speak before the engine does, which cannot say who was to blame.
    return min(1000 + round(10 * usual_wait), MAX_MOVES // 2)


class _StalledError(Exception):
    """No score has changed for too long. If that was all in one turn, `seat` was rolling."""

    def __init__(self, seat: int | None) -> None:
        self.seat = seat


class _Watcher(Seat[State, Move]):
    """This sits in for both bots, and calls off an endless game well before the engine would."""

    def __init__(self, seats: Sequence[AnySeat], patience: int) -> None:
        self._seats = seats
        self._patience = patience
        self._rolls_before_turn = 0
        self._rolls_before_scores = 0
        self.last_view: State | None = None

    def choose(self, view: State) -> Move:
        last = self.last_view
        self.last_view = view
        if last is None or last.position != view.position:
            self._rolls_before_turn = view.rolls
            # A play-off changes no score, but each of its turns brings the end nearer.
            if last is None or last.scores != view.scores or view.play_off:
                self._rolls_before_scores = view.rolls
            elif view.rolls - self._rolls_before_scores > self._patience:
                raise _StalledError(None)
        elif view.rolls - self._rolls_before_turn > self._patience:
            raise _StalledError(view.seat)
        move: Move = self._seats[view.seat].choose(view)
        return move


class _Played(msgspec.Struct):
    """This is a game that has been played, and has still to be judged."""

    starter: int  # This side started. Between two, it is also the seat that side 0 had.
    result: float = 0.5  # This is the result of side 0. A game that gets nowhere is a tie.
    failure: Failure | None = None
    is_stalled: bool = False
    line: bytes | None = None
    fingerprint: int = 0
    turns: Turns = []
    broken_off_at: State | None = None


class Referee:
    """Called with a task, this gives the task's deals in pieces of a moment each."""

    def __init__(self, keep_lines: bool, yardstick: int | None, table: Table) -> None:
        self._table = table
        self._keep_lines = keep_lines
        self._rules = table.run.rules
        self._patience = most_idle_rolls(self._rules)
        self._judge = None
        if can_take_luck_out(self._rules):
            self._judge = Judge(advisor_for(self._rules, 2), 2)
            self._judge.par(_STARTS)  # This solves the game, before any task is timed.
        roster = table.run.roster
        for place, player in enumerate(roster.bench):
            bot = table.bots[player]
            if isinstance(bot, OwnBot):
                bot.plays_on = True
                bot.seconds_a_move = _SHARE_A_MOVE * (roster.bot_timeout or 0)
                if place != yardstick:  # Every mark needs the yardstick's games.
                    bot.seconds_left = SECONDS_TO_THINK

    def __call__(self, task: Task) -> Iterator[list[Deal]]:
        roster = self._table.run.roster
        players = [roster.bench[place] for place in task.pair]
        silences = [0, 0]
        piece: dict[int, list[_Played]] = {}
        due = time.monotonic() + _PIECE_SECONDS
        for number in task.numbers:
            if self._out_of_time(task.pair):
                break
            try:
                piece[number] = [self._play(players, starter, number) for starter in (0, 1)]
            except OutOfTimeError:
                break
            failures = [game.failure for game in piece[number] if game.failure]
            for failure in failures:
                if failure.trouble == "silence":
                    silences[failure.side] += 1
            is_unfit = any(failure.trouble in ("start", "promise") for failure in failures)
            if is_unfit or too_many_silences(max(silences), roster.bot_timeout):
                break  # That bot is sure to be withdrawn.
            is_full = time.monotonic() > due
            if task.remembers:
                # A task may be dropped after any piece, and the clock must not decide what is seen.
                is_full = bool(failures) or len(piece) == _PIECE_DEALS
            if is_full:
                yield self._deals(task.pair, piece)
                piece = {}
                due = time.monotonic() + _PIECE_SECONDS
        if piece:
            yield self._deals(task.pair, piece)
        if places := self._out_of_time(task.pair):
            yield [Deal(task.pair, 0, [], places)]

    def _out_of_time(self, pair: Pair) -> list[int]:
        """List the places of those of a pair who have used up their thinking time here."""
        bench = self._table.run.roster.bench
        bots = {place: self._table.bots[bench[place]] for place in pair}
        return [
            place for place, bot in bots.items() if isinstance(bot, OwnBot) and bot.seconds_left < 0
        ]

    def _play(self, players: list[Player], starter: int, number: int) -> _Played:
        table = self._table
        table.call_up((players[starter], players[1 - starter]))
        watcher = _Watcher(table.seats(number), self._patience)
        played = _Played(starter)
        match: AnyMatch | None = None
        try:
            with table.private_random:
                match = table.start(number)
                match.play([watcher, watcher])
            played.result = result_of(starter, match.outcome().results)
            if self._keep_lines or table.run.roster.has_own_bots:
                line = table.record(new_id(), number, match)
                if self._keep_lines:
                    played.line = line
                table.tell(line)
        except BotFailedError as error:
            side = 0 if error.bot is table.bots[players[0]] else 1
            played.failure = Failure(side, _trouble(error, match), str(error))
        except _StalledError as stall:
            side = 0 if stall.seat == starter else 1
            # A built-in bot's turn would end some day, so only the rules can be to blame for it.
            if stall.seat is None or not players[side].runs_code:
                played.is_stalled = True
            else:
                message = f'The bot "{players[side].agent}" never stops re-rolling.'
                played.failure = Failure(side, "fault", message)
        except EndlessGameError:
            # The engine's own limit came first, as when no roll offers a choice.
            played.is_stalled = True
            return played
        if played.failure and played.failure.is_forfeit:
            played.result = 0.0 if played.failure.side == 0 else 1.0
        if match:
            played.fingerprint = hash((*match.moves, match.is_over))
        if match and self._judge:
            played.turns = turns_from_events(match.events)
            if not match.is_over:
                played.broken_off_at = watcher.last_view
        return played

    def _deals(self, pair: Pair, piece: dict[int, list[_Played]]) -> list[Deal]:
        """Judge the games of some deals, which is quicker for all of them at once."""
        games = [game for both in piece.values() for game in both]
        if self._judge:
            judged = iter(self._judge.judge_games([game.turns for game in games]))
        else:
            judged = iter([[JudgedSeat(), JudgedSeat()] for _ in games])
        deals = []
        for number, both in piece.items():
            deals.append(Deal(pair, number, [self._scored(game, next(judged)) for game in both]))
        return deals

    def _scored(self, game: _Played, seats: list[JudgedSeat]) -> PairGame:
        own = seats[game.starter]
        rival = seats[1 - game.starter]
        score = self._score(game, own, rival)
        return PairGame(
            score, (own, rival), game.failure, game.is_stalled, game.line, game.fingerprint
        )

    def _score(self, game: _Played, own: JudgedSeat, rival: JudgedSeat) -> Score:
        if self._judge is None:
            return with_luck(game.result)
        par = self._judge.par(_STARTS)[game.starter]
        if not game.turns:
            return with_luck(game.result, par)
        score = without_luck(game.result, par, own, rival)
        last = game.broken_off_at
        if last is None:
            return score
        chance = self._judge.advisor.value(last.position, last.hand)
        if last.seat != game.starter:
            chance = 1 - chance
        return broken_off(score, chance)


def _trouble(error: BotFailedError, match: AnyMatch | None) -> Trouble:
    if isinstance(error.fault, BrokenPromiseError):
        return "promise"
    if isinstance(error.fault, CannotStartError):
        return "start"
    if match is not None and match.is_over:
        return "afterwards"
    if isinstance(error.fault, SilenceError):
        return "silence"
    return "fault"
