"""The seat of a bot that a user wrote."""

from numbers import Integral
from typing import Any, NoReturn

import msgspec

from tuple_out_cli.core.chance import Purpose, game_key
from tuple_out_cli.core.errors import IllegalMoveError, TupleOutError
from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.match import Seat
from tuple_out_cli.core.programs.program import AnsweredFaultError, Program, ProgramError
from tuple_out_cli.core.text import quote, visible
from tuple_out_cli.games.tuple_out.bonuses import MAX_FACE
from tuple_out_cli.games.tuple_out.engine import State
from tuple_out_cli.games.tuple_out.preset import write_rules
from tuple_out_cli.games.tuple_out.rules import (
    Move,
    Rules,
    kept_dice,
    rolls_left,
    simply_adds,
    turn_effect,
)

_LISTS = (list, tuple)


def view_for_bots(state: State, rules: Rules, rule_keys: object, number: int) -> Json:
    hand = state.hand
    taken, added = turn_effect(state.own_score, hand.points, hand.penalty, rules)
    view = {
        "dice": list(hand.dice),
        "free": list(hand.free),
        "points": added,
        "scores": list(state.scores),
        "seat": state.seat,
        "round": state.round,
        "rules": rule_keys,
        "game": number,
    }
    if rules.max_rolls:
        view["rolls_left"] = rolls_left(hand, rules)
    if not simply_adds(rules):
        view["penalty"] = taken
    return view


def _is_face(face: Any) -> bool:
    is_whole = type(face) is int or (isinstance(face, Integral) and not isinstance(face, bool))
    return is_whole and 0 <= int(face) <= MAX_FACE


def as_move(answer: object) -> Move | None:
    """The move, legal or not, in a list of face values."""
    if isinstance(answer, _LISTS) and all(map(_is_face, answer)):
        return tuple(sorted(map(int, answer)))
    return None


def read_answer(answer: object, state: State, rules: Rules) -> Move:
    """The legal move in a bot's answer."""
    if (move := as_move(answer)) is None:
        raise AnsweredFaultError(
            f"answered {_cite(answer)}, which is not a list of face values to re-roll ([] stops)"
        )
    try:
        if move and move != state.hand.free:
            kept_dice(state.hand, move, rules)
    except IllegalMoveError as error:
        rule = str(error).removesuffix(".")
        raise AnsweredFaultError(f"made the illegal move {_cite(answer)}. {rule}") from None
    return move


def _cite(answer: object) -> str:
    try:
        return quote(repr(answer))[1:-1]
    except Exception:  # the answer is the user's object, and may not even print
        return f"a {type(answer).__name__}"


class BotFailedError(TupleOutError):
    def __init__(
        self, message: str, bot: "OwnBot | None" = None, fault: ProgramError | None = None
    ) -> None:
        super().__init__(message, tip=fault.tip if fault else "")
        self.bot, self.fault = bot, fault

    def __reduce__(self) -> tuple[object, ...]:
        """Only the words go from a worker to its parent."""
        return TupleOutError, self.args, {"tip": self.tip}


class OwnBot(Seat[State, Move]):
    def __init__(self, agent: str, program: Program, rules: Rules) -> None:
        self._agent, self._rules, self._program = agent, rules, program
        self._rule_keys = msgspec.Raw(msgspec.json.encode(write_rules(rules)))
        self._number = 0
        self.plays_on = False  # after a fault, as in a tournament

    def sit(self, seed: int, number: int) -> None:
        self._number = number
        try:
            self._program.start_game(game_key(seed, number, Purpose.BOTS))
        except ProgramError as error:
            self._fail(error, "")

    def choose(self, view: State) -> Move:
        try:
            answer = self._program.ask(
                view_for_bots(view, self._rules, self._rule_keys, self._number)
            )
            return read_answer(answer, view, self._rules)
        except ProgramError as error:
            position = f"dice {list(view.hand.dice)}, scores {list(view.scores)}"
            self._fail(error, f"\nThe position: {position}, seat {view.seat}, round {view.round}.")

    def hear(self, record: bytes) -> None:
        try:
            self._program.end_game(record)
        except ProgramError as error:
            self._fail(error, " It was in end_game.")

    def leave(self) -> None:
        self._program.stop()

    def _fail(self, error: ProgramError, position: str) -> NoReturn:
        if not (self.plays_on and isinstance(error, AnsweredFaultError)):
            self._program.stop()  # so that its last words come before ours
        output = "".join(f"\n  {visible(line)}" for line in error.details.rstrip().splitlines())
        raise BotFailedError(
            f'The bot "{self._agent}" {error}.{position}{output}', self, error
        ) from error
