"""The adventure as pure steps: choose a kind, choose who goes, draw a challenge, answer it."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import Any

import msgspec
from msgspec.structs import replace

from tuple_out_cli.core.errors import IllegalMoveError, TupleOutError, UnreadableMoveError
from tuple_out_cli.core.match import CHANCE, NOBODY, GameEngine, GameStep, Outcome
from tuple_out_cli.core.text import listed, quote
from tuple_out_cli.games.fort_boyard.challenge import AnyChallenge, Board, Kind
from tuple_out_cli.games.fort_boyard.challenges import CHALLENGES
from tuple_out_cli.games.fort_boyard.numerals import read_choice
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.games.fort_boyard.team import USUAL_PROFESSION, Team, find_member
from tuple_out_cli.games.fort_boyard.words import unaccented

DOORS = tuple(kind for kind in Kind if kind is not Kind.FINAL)  # as the menu numbers them
_DOOR_WORDS = {
    **{word: kind for place, kind in enumerate(DOORS, 1) for word in (str(place), kind, kind[0])},
    **dict.fromkeys(("maths", "mathematics"), Kind.MATH),
    **dict.fromkeys(("p", "pere", "fouras", "pere fouras", "riddles"), Kind.RIDDLE),
}


class Phase(Enum):
    TEAM = auto()
    KIND = auto()
    WHO = auto()
    DRAW = auto()
    ANSWER = auto()
    OVER = auto()


class View(msgspec.Struct, frozen=True):
    """What the whole team sees."""

    phase: Phase
    team: Team
    keys: tuple[int, ...]
    doors: tuple[Kind, ...]  # the kinds that can still be chosen
    kind: Kind = Kind.FINAL
    seat: int = 0  # who attempts the challenge
    challenge: type[AnyChallenge] = CHALLENGES["treasure"]
    board: Board = Board(answers=(), question="")
    names: tuple[str, ...] = ()  # a screen fills these in, so that a name can be typed


class State(msgspec.Struct, frozen=True):
    view: View
    deal: AnyChallenge | None = None  # with its secrets
    spent: frozenset[str] = frozenset()  # challenges that cannot be drawn again
    forgiving: bool = False  # whether guesses go through the referee

    @property
    def actor(self) -> int:
        view = self.view
        if view.phase in (Phase.TEAM, Phase.DRAW):
            return CHANCE
        if view.phase is Phase.OVER:
            return NOBODY
        return view.seat if view.phase is Phase.ANSWER else view.team.leader


class Began(msgspec.Struct, frozen=True):
    deal: AnyChallenge
    view: View


class Answered(msgspec.Struct, frozen=True):
    view: View  # with the key, if the answer won one


Event = Team | Began | Answered
Stepped = tuple[State, tuple[Event, ...]]


def read_move(text: str, view: View) -> str:
    """The legal move that the text means: a kind, a player's number, or an answer."""
    if view.phase is Phase.ANSWER:
        return view.challenge.read(text, view.board)
    if view.phase is Phase.WHO:
        if view.names:
            return str(find_member(text, view.names) + 1)
        return str(read_choice(text, "player", len(view.keys)))
    doors = listed((f"{DOORS.index(kind) + 1} for {kind}" for kind in view.doors), "or")
    if (kind := _DOOR_WORDS.get(unaccented(text))) is None:
        problem = f"There is no door {quote(text.strip())}. " if text.strip() else ""
        raise UnreadableMoveError(f"{problem}Type {doors}.")
    if kind not in view.doors:
        raise IllegalMoveError(f"The {kind} door is shut: nothing is left behind it. Type {doors}.")
    return kind.value


def drawable(state: State, kind: Kind, rules: Rules) -> list[str]:
    """The challenges that can come up behind a door."""
    return [name for name in rules.challenges_of(kind) if name not in state.spent]


class Landing(msgspec.Struct, frozen=True):
    """How an adventure was set up."""

    team: Team
    forgiving: bool = False


Fallen = Landing | AnyChallenge
Step = GameStep[State, str, Event]


class Engine(GameEngine[State, View, str, Fallen, Event]):
    def __init__(self, rules: Rules, players: int) -> None:
        self.rules, self._players = rules, players

    def start(self) -> State:
        return State(View(Phase.TEAM, Team((USUAL_PROFESSION,)), (0,) * self._players, ()))

    def view(self, state: State, seat: int) -> View:
        return state.view

    def seen(self, step: Step, viewer: int) -> Any:
        return step

    def legal_moves(self, state: State) -> Sequence[str]:
        view = state.view
        if view.phase is Phase.KIND:
            return [kind.value for kind in view.doors]
        if view.phase is Phase.WHO:
            return [str(number) for number in range(1, self._players + 1)]
        return view.board.choices

    def resolve(self, state: State, fallen: Fallen) -> Stepped:
        view = state.view
        if view.phase is Phase.TEAM:
            if not isinstance(fallen, Landing) or len(fallen.team.professions) != self._players:
                raise TupleOutError("Its team does not match its players.")
            gathered = replace(_changed(state, team=fallen.team), forgiving=fallen.forgiving)
            if (practised := self.rules.challenge) is None:
                return self._to_courtyard(gathered), (fallen.team,)
            return self._through_door(gathered, CHALLENGES[practised].kind), (fallen.team,)
        if isinstance(fallen, Landing) or fallen.name not in drawable(state, view.kind, self.rules):
            raise TupleOutError(f"That challenge is not behind the {view.kind} door.")
        if not fallen.fits(self.rules.level):
            raise TupleOutError(f"Its rules could not have dealt that {fallen.name}.")
        view = replace(view, phase=Phase.ANSWER, challenge=type(fallen), board=fallen.board(()))
        spent = state.spent | {fallen.name} if fallen.is_last() else state.spent
        return replace(state, view=view, deal=fallen, spent=spent), (Began(fallen, view),)

    def apply(self, state: State, move: str) -> Stepped:
        view = state.view
        move = read_move(move, view)
        if view.phase is Phase.KIND:
            return self._through_door(state, Kind(move)), ()
        if state.deal is None:
            return _changed(state, phase=Phase.DRAW, seat=int(move) - 1), ()
        board, keys = state.deal.board((*view.board.answers, move)), list(view.keys)
        if board.won and view.kind is not Kind.FINAL:
            keys[view.seat] += 1
        state = _changed(state, board=board, keys=tuple(keys))
        events = (Answered(state.view),)
        if board.won is None:
            return state, events
        if view.kind is Kind.FINAL or self.rules.challenge is not None:
            return _changed(state, phase=Phase.OVER), events
        return self._to_courtyard(replace(state, deal=None)), events

    def outcome(self, state: State) -> Outcome:
        # Without a deal the adventure ended in the courtyard, with every door shut.
        won = state.deal is not None and state.view.board.won
        return Outcome(state.view.keys, ("win" if won else "loss",) * self._players)

    def _to_courtyard(self, state: State) -> State:
        if sum(state.view.keys) >= self.rules.keys:
            return _changed(state, phase=Phase.DRAW, kind=Kind.FINAL, seat=state.view.team.leader)
        doors = tuple(kind for kind in DOORS if drawable(state, kind, self.rules))
        return _changed(state, phase=Phase.KIND if doors else Phase.OVER, doors=doors)

    def _through_door(self, state: State, kind: Kind) -> State:
        return _changed(state, phase=Phase.WHO if self._players > 1 else Phase.DRAW, kind=kind)


def _changed(state: State, **changes: object) -> State:
    return replace(state, view=replace(state.view, **changes))
