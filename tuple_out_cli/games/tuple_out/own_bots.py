"""A bot that a user wrote sits here: it is shown a view, and its answer is checked."""

import zlib
from functools import cached_property, lru_cache
from math import inf
from numbers import Integral
from time import perf_counter
from typing import Any, Literal, NoReturn, NotRequired, TypedDict

import msgspec

from tuple_out_cli.core.chance import Purpose, game_key
from tuple_out_cli.core.errors import IllegalMoveError, TupleOutError
from tuple_out_cli.core.fields import Json, without_arrays
from tuple_out_cli.core.match import Seat
from tuple_out_cli.core.programs.program import (
    AnsweredFaultError,
    BrokenPromiseError,
    CannotStartError,
    PrivateRandom,
    Program,
    ProgramError,
)
from tuple_out_cli.core.text import listed, quote, suggest, visible
from tuple_out_cli.games.tuple_out.bonuses import MAX_FACE
from tuple_out_cli.games.tuple_out.engine import State
from tuple_out_cli.games.tuple_out.flow import after_turn
from tuple_out_cli.games.tuple_out.preset import write_rules
from tuple_out_cli.games.tuple_out.rules import STOP, Move, Rules, kept_dice, rolls_left
from tuple_out_cli.games.tuple_out.scoring import score_turn
from tuple_out_cli.games.tuple_out.stakes import is_last_turn, points_to_beat

_LISTS = (list, tuple)
_TURN_KEYS = {"dice", "free", "points", "penalty", "rolls_left", "wins", "miss_turn", "rules"}
_REMEMBERED_VIEWS = 500_000
_VIEWS_PER_CHECK = 8
_SECONDS_TO_FINISH = 25.0  # A bot that is out of time has so long to finish its deal.
_LONGEST_THOUGHT = 5.0  # A longer gap may be this program's own doing, as after Ctrl-Z.


class BonusKeys(TypedDict):
    when: NotRequired[str]
    unless: NotRequired[str]
    points: int
    multiplier: int
    face: NotRequired[int]
    total: NotRequired[int]
    dice: NotRequired[list[int]]
    penalty: NotRequired[int | Literal["all"]]
    ends_turn: NotRequired[bool]
    wins: NotRequired[bool]
    steal: NotRequired[int]
    miss_turn: NotRequired[bool]
    extra_turn: NotRequired[bool]
    name: NotRequired[str]


class RuleKeys(TypedDict):
    dice: int
    faces: list[int]
    tuple_at: int
    fix_at: int
    reroll: Literal["any", "all"]
    target: int | None
    turns: int | None
    finish_round: bool
    bonus: list[BonusKeys]
    max_rolls: NotRequired[int]
    opening: NotRequired[int]
    exact_finish: NotRequired[bool]
    lowest_wins: NotRequired[bool]
    last_turn: NotRequired[bool]
    tie_break: NotRequired[bool]


class PlayOffView(TypedDict):
    round: int
    seats: list[int]
    points: list[int]


class View(TypedDict):
    """A bot is shown this. docs/bots.md says what each key holds, and which rules bring it."""

    dice: list[int]
    free: list[int]
    points: int
    scores: list[int]
    seat: int
    round: int
    rules: RuleKeys
    game: int
    rolls_left: NotRequired[int]
    penalty: NotRequired[int]
    wins: NotRequired[bool]
    last_turn: NotRequired[bool]
    to_beat: NotRequired[int | None]
    play_off: NotRequired[PlayOffView | None]
    steal: NotRequired[int]
    extra_turn: NotRequired[bool]
    miss_turn: NotRequired[bool]
    missing: NotRequired[list[bool]]


class Promise:
    """This holds a bot to its LOOKS_AT: it shows only those keys, and remembers the answers."""

    def __init__(self, program: Program, keys: object) -> None:
        if not isinstance(keys, list | tuple | set | frozenset):
            raise CannotStartError('has a LOOKS_AT that is not a list, such as ["free", "points"]')
        self._keys = [str(key) for key in keys]
        known = program.every_key
        for key in self._keys:
            if key not in known:
                hint = suggest(key, known)
                raise CannotStartError(f"has {quote(key)} in LOOKS_AT, but no view has it", hint)
        if program.hooks:
            raise CannotStartError(
                f"has {listed(program.hooks)}, but LOOKS_AT promises that it remembers nothing",
                "Remove one or the other.",
            )
        self.is_of_turn_alone = _TURN_KEYS.issuperset(self._keys)
        self._program = program
        self._private_random = PrivateRandom()
        self._answer_to = lru_cache(_REMEMBERED_VIEWS)(self._ask_anew)

    def ask(self, view: Json) -> object:
        shown = {key: view[key] for key in self._keys if key in view}
        return self._answer_to(msgspec.json.encode(shown))

    def _ask_anew(self, shown: bytes) -> object:
        # The view decides the bot's lots and whether it is checked, so all workers find the same.
        key = zlib.crc32(shown)
        with self._private_random:
            self._program.start_game(key)
            answer = self._program.ask(msgspec.Raw(shown))
            move = as_move(answer)
            if move is None:
                return answer
            if self.is_of_turn_alone or key % _VIEWS_PER_CHECK == 0:
                again = self._program.ask(msgspec.Raw(shown))
                if as_move(again) != move:
                    raise BrokenPromiseError(
                        f"is refused: it answered {list(move)} and then {_cite(again)} "
                        f"to the same view, {shown.decode()}",
                        "A bot that uses chance or memory must do without LOOKS_AT.",
                    )
        return list(move)


class OwnBot(Seat[State, Move]):
    """This seat asks a user's program for its moves, and says where it failed if it does."""

    def __init__(self, agent: str, program: Program, rules: Rules) -> None:
        program.every_key = list(View.__annotations__)
        self._agent = agent
        self._program = program
        self._rules = rules
        self._rule_keys = msgspec.Raw(msgspec.json.encode(write_rules(rules)))
        self._number = 0
        self.plays_on = False  # A tournament sets this, to keep the program running after a fault.
        # A tournament limits its thinking time. Its start and its failed calls do not use that up.
        self.seconds_left = inf
        self.seconds_a_move = 0.0  # Each move earns it so much more.

    @cached_property
    def _promise(self) -> Promise | None:
        try:
            keys = self._program.promise()
            if keys is None:
                return None
            return Promise(self._program, keys)
        except ProgramError as error:
            self._fail(error, "")

    def looks_only_at_turn(self) -> bool:
        """Say whether the bot promises so. One that plainly makes no promise is not started."""
        if not self._program.may_promise() or self._promise is None:
            return False
        return self._promise.is_of_turn_alone

    def sit(self, seed: int, number: int) -> None:
        self._number = number
        if self._promise:
            return
        start = perf_counter()
        try:
            self._program.start_game(game_key(seed, number, Purpose.BOTS))
        except ProgramError as error:
            self._fail(error, "")
        self._count_time(start)

    def choose(self, view: State) -> Move:
        question = view_for_bots(view, self._rules, self._rule_keys, self._number)
        asked = self._promise or self._program
        start = perf_counter()
        try:
            move = _read_answer(asked.ask(question), view, self._rules)
        except CannotStartError as error:
            self._fail(error, "")
        except ProgramError as error:
            position = f"dice {list(view.hand.dice)}, scores {list(view.scores)}"
            turn = f"seat {view.seat}, round {view.position.round}"
            self._fail(error, f"\nThe position: {position}, {turn}.")
        self._count_time(start)
        self.seconds_left += self.seconds_a_move
        if self.seconds_left < -_SECONDS_TO_FINISH:
            raise OutOfTimeError
        return move

    def hear(self, record: bytes) -> None:
        start = perf_counter()
        try:
            self._program.end_game(record)
        except ProgramError as error:
            self._fail(error, " It was in end_game.")
        self._count_time(start)

    def _count_time(self, start: float) -> None:
        self.seconds_left -= min(perf_counter() - start, _LONGEST_THOUGHT)

    def leave(self) -> None:
        self._program.stop()

    def _fail(self, error: ProgramError, where: str) -> NoReturn:
        if not (self.plays_on and isinstance(error, AnsweredFaultError)):
            self._program.stop()  # Whatever the program still prints then comes before the error.
        message = f'The bot "{self._agent}" {error}.{where}'
        for line in error.details.rstrip().splitlines():
            message += f"\n  {visible(line)}"
        raise BotFailedError(message, self, error) from error


class OutOfTimeError(Exception):
    """A bot is so far past its thinking time that its game is given up."""


class BotFailedError(TupleOutError):
    """A user's bot crashed, fell silent, or gave an answer that is no legal move."""

    def __init__(self, message: str, bot: OwnBot, fault: ProgramError) -> None:
        super().__init__(message, tip=fault.tip)
        self.bot = bot
        self.fault = fault

    def __reduce__(self) -> tuple[object, ...]:
        """Send only the words from a worker to its parent, because a bot cannot be pickled."""
        return TupleOutError, self.args, {"tip": self.tip}


def view_for_bots(state: State, rules: Rules, rule_keys: object, number: int) -> Json:
    """Give the view that a user's `choose` is called with, in game `number`."""
    hand = state.hand
    position = state.position
    played, played_rules = state.in_play(rules)
    taken, added = score_turn(played.own_score, hand.ending, played_rules)
    view = {
        "dice": list(hand.dice),
        "free": list(hand.free),
        "points": added,
        "scores": list(position.scores),
        "seat": position.seat,
        "round": position.round,
        "rules": rule_keys,
        "game": number,
    }
    if rules.max_rolls:
        view["rolls_left"] = rolls_left(hand, rules)
    if not rules.simply_adds:
        view["penalty"] = taken
    if "wins" in rules.effects:
        view["wins"] = hand.wins
    if rules.between_players:
        after = after_turn(played, hand.ending, played_rules)
        view["steal"] = after.stolen
        view["extra_turn"] = after.position.is_extra and not after.is_over
        view["miss_turn"] = hand.ending.miss_turn
        view["missing"] = [position.is_missing(seat) for seat in range(len(position.scores))]
    if rules.last_turn or rules.tie_break or rules.lowest_wins:
        view["last_turn"] = is_last_turn(played, played_rules)
        view["to_beat"] = points_to_beat(played, played_rules)
    if rules.tie_break:
        view["play_off"] = None
    if play_off := position.play_off:
        view["play_off"] = {
            "round": play_off.rules.play_off_round,
            "seats": list(play_off.seats),
            "points": list(play_off.points),
        }
    return view


def _read_answer(answer: object, state: State, rules: Rules) -> Move:
    move = as_move(answer)
    if move is None:
        raise AnsweredFaultError(
            f"answered {_cite(answer)}, which is not a list of face values to re-roll ([] stops)"
        )
    try:
        # Stopping and re-rolling every free die are always legal, and are the commonest answers.
        if move and move != state.hand.free:
            kept_dice(state.hand, move, rules)
    except IllegalMoveError as error:
        rule = str(error).removesuffix(".")
        raise AnsweredFaultError(f"made the illegal move {_cite(answer)}. {rule}") from None
    return move


def as_move(answer: object) -> Move | None:
    """Give the move, legal or not, in a list of face values. Anything else gives None."""
    if not isinstance(answer, _LISTS):
        answer = without_arrays(answer)
    if not isinstance(answer, _LISTS):
        return None
    if not answer:
        return STOP
    if all(map(_is_face, answer)):
        return tuple(sorted(map(int, answer)))
    return None


def _is_face(face: Any) -> bool:
    # A plain int is tested first, because the test for NumPy's integers is far slower.
    if type(face) is int:
        return 0 <= face <= MAX_FACE
    is_whole = isinstance(face, Integral) and not isinstance(face, bool)
    return is_whole and 0 <= int(face) <= MAX_FACE


def _cite(answer: object) -> str:
    try:
        return quote(repr(answer))[1:-1]
    except Exception:  # The answer is the user's object, and may not even print.
        return f"a {type(answer).__name__}"
