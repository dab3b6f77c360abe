"""The adventure as pure steps: choose a door, choose who goes, draw a challenge, and answer it.

Only the state and the `Dealt` event hold a challenge's secrets, and no live screen gets either.
The seat that guesses a word can put a line to a `Referee`, which tells only what it makes of it.
"""

from collections.abc import Sequence
from enum import Enum, auto

import msgspec
from msgspec.structs import replace

from tuple_out_cli.core.chance import Purpose, Stream, game_key
from tuple_out_cli.core.errors import (
    IllegalMoveError,
    TupleOutError,
    UnreadableMoveError,
    UsageError,
)
from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.match import (
    CHANCE,
    HINDSIGHT,
    NOBODY,
    Chance,
    GameEngine,
    GameStep,
    Outcome,
    Result,
)
from tuple_out_cli.core.text import listed, quote, visible
from tuple_out_cli.games.fort_boyard import riddle_files
from tuple_out_cli.games.fort_boyard.answers import read_choice, unaccented
from tuple_out_cli.games.fort_boyard.challenges import CHALLENGES
from tuple_out_cli.games.fort_boyard.challenges.base import AnyChallenge, Board, Dealer, Kind
from tuple_out_cli.games.fort_boyard.challenges.sums import Factorial
from tuple_out_cli.games.fort_boyard.challenges.words import Guess, Treasure
from tuple_out_cli.games.fort_boyard.referee import Referee, hint_for, referee_of
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.games.fort_boyard.team import USUAL_PROFESSION, Team, find_member

DOORS = (Kind.MATH, Kind.LOGIC, Kind.CHANCE, Kind.RIDDLE)
_DOOR_WORDS = {
    Kind.MATH: ("m", "math", "maths", "mathematics"),
    Kind.LOGIC: ("l", "logic"),
    Kind.CHANCE: ("c", "chance"),
    Kind.RIDDLE: ("r", "riddle", "riddles", "p", "pere", "fouras", "pere fouras"),
}


class Phase(Enum):
    """Each phase is named for what the adventure is waiting for."""

    TEAM = auto()
    DOOR = auto()
    WHO = auto()
    DRAW = auto()
    ANSWER = auto()
    OVER = auto()


class View(msgspec.Struct, frozen=True):
    """The whole team sees the same, except that only the seat that guesses has the referee."""

    phase: Phase
    team: Team
    keys: tuple[int, ...]  # Each seat has won so many.
    doors: tuple[Kind, ...]  # These can still be chosen.
    kind: Kind = Kind.FINAL
    seat: int = 0  # This seat attempts the challenge.
    challenge: type[AnyChallenge] = Treasure
    board: Board = Board(answers=(), question="")
    # These two are set only while a word is to be guessed, in a game that forgives.
    hint: str = ""
    referee: Referee | None = None
    names: tuple[str, ...] = ()  # A screen fills these in, so that a name can be typed.

    @property
    def hint_after_miss(self) -> str:
        """Give the hint if it is due without being asked for, or else nothing."""
        if self.hint and self.board.answers and self.challenge.hints_after_a_miss:
            return self.hint
        return ""


def first_view(seat_count: int) -> View:
    """Give what is seen before the team has arrived."""
    return View(Phase.TEAM, Team((USUAL_PROFESSION,)), keys=(0,) * seat_count, doors=())


class State(msgspec.Struct, frozen=True):
    view: View
    deal: AnyChallenge | None = None
    used_up: frozenset[str] = frozenset()  # These challenges cannot be drawn again.
    forgiving: bool = False  # This is true if guesses go through a referee.

    @property
    def actor(self) -> int:
        view = self.view
        if view.phase is Phase.ANSWER:
            return view.seat
        if view.phase in (Phase.DOOR, Phase.WHO):
            return view.team.leader
        if view.phase is Phase.OVER:
            return NOBODY
        return CHANCE


class Arrival(msgspec.Struct, frozen=True):
    """Chance's first act brings in the team, and says whether its guesses are forgiven."""

    team: Team
    forgiving: bool = False


class Dealt(msgspec.Struct, frozen=True):
    """A challenge was drawn for a seat. This holds its answers, and is for the record."""

    deal: AnyChallenge
    seat: int


class Began(msgspec.Struct, frozen=True):
    """A challenge was put to its player."""

    view: View


class Answered(msgspec.Struct, frozen=True):
    """An answer was given. The view already counts any key that it won."""

    view: View


Fallen = Arrival | AnyChallenge
Event = Team | Dealt | Began | Answered
SeenStep = GameStep[View, str, Event]
_Stepped = tuple[State, tuple[Event, ...]]


def door_number(kind: Kind) -> int:
    return DOORS.index(kind) + 1


def read_move(text: str, view: View) -> str:
    """Give the legal move that the text means: a door's kind, a player's number, or an answer."""
    if view.phase is Phase.ANSWER:
        return view.challenge.read(text, view.board)
    if view.phase is not Phase.WHO:
        return _read_door(text, view).value
    if view.names:
        return str(find_member(text, view.names) + 1)
    return str(read_choice(text, "player", len(view.keys)))


def _read_door(text: str, view: View) -> Kind:
    word = unaccented(text)
    named = [kind for kind in DOORS if word in _DOOR_WORDS[kind] or word == str(door_number(kind))]
    if named and named[0] in view.doors:
        return named[0]
    doors = listed((f"{door_number(kind)} for {kind}" for kind in view.doors), "or")
    if named:
        raise IllegalMoveError(
            f"The {named[0]} door is shut: nothing is left behind it. Type {doors}."
        )
    if text.strip():
        raise UnreadableMoveError(f"There is no door {quote(text.strip())}. Type {doors}.")
    raise UnreadableMoveError(f"Type {doors}.")


class Engine(GameEngine[State, View, str, Fallen, Event]):
    def __init__(self, rules: Rules, seat_count: int) -> None:
        self.rules = rules
        self._seat_count = seat_count

    def start(self) -> State:
        return State(first_view(self._seat_count))

    def view(self, state: State, viewer: int) -> View:
        view = state.view
        if view.hint and viewer == view.seat and isinstance(state.deal, Guess):
            return replace(view, referee=referee_of(state.deal, view.board))
        return view

    def seen_events(self, step: GameStep[State, str, Event], viewer: int) -> Sequence[Event]:
        if viewer == HINDSIGHT:
            return step.events
        return [event for event in step.events if not isinstance(event, Dealt)]

    def legal_moves(self, state: State) -> Sequence[str]:
        view = state.view
        if view.phase is Phase.DOOR:
            return [kind.value for kind in view.doors]
        if view.phase is Phase.WHO:
            return [str(number) for number in range(1, self._seat_count + 1)]
        return view.board.choices

    def resolve(self, state: State, fallen: Fallen) -> _Stepped:
        if state.view.phase is Phase.TEAM:
            return self._arrive(state, fallen)
        return self._begin_challenge(state, fallen)

    def apply(self, state: State, move: str) -> _Stepped:
        move = read_move(move, state.view)
        if state.view.phase is Phase.DOOR:
            return self._through_door(state, Kind(move)), ()
        if state.deal is None:
            return _with_view(state, phase=Phase.DRAW, seat=int(move) - 1), ()
        return self._answer(state, state.deal, move)

    def outcome(self, state: State) -> Outcome:
        # Without a deal the adventure ended in the courtyard, with every door shut.
        won = state.deal is not None and state.view.board.won
        result: Result = "win" if won else "loss"
        return Outcome(state.view.keys, (result,) * self._seat_count)

    def _arrive(self, state: State, fallen: Fallen) -> _Stepped:
        if not isinstance(fallen, Arrival) or len(fallen.team.professions) != self._seat_count:
            raise TupleOutError("Its team does not match its players.")
        state = State(replace(state.view, team=fallen.team), forgiving=fallen.forgiving)
        if self.rules.challenge is None:
            state = self._to_courtyard(state)
        else:
            state = self._through_door(state, CHALLENGES[self.rules.challenge].kind)
        return state, (fallen.team,)

    def _to_courtyard(self, state: State) -> State:
        """Offer the doors that are still open or, with enough keys, go to the treasure room."""
        view = state.view
        if sum(view.keys) >= self.rules.keys:
            return _with_view(state, phase=Phase.DRAW, kind=Kind.FINAL, seat=view.team.leader)
        doors = tuple(kind for kind in DOORS if _drawable(state, kind, self.rules))
        phase = Phase.DOOR if doors else Phase.OVER
        return _with_view(state, phase=phase, doors=doors)

    def _through_door(self, state: State, kind: Kind) -> State:
        phase = Phase.WHO if self._seat_count > 1 else Phase.DRAW
        return _with_view(state, phase=phase, kind=kind)

    def _begin_challenge(self, state: State, fallen: Fallen) -> _Stepped:
        kind = state.view.kind
        behind_door = self.rules.asked(_drawable(state, kind, self.rules))
        if isinstance(fallen, Arrival) or fallen.name not in behind_door:
            raise TupleOutError(f"That challenge is not behind the {kind} door.")
        if not fallen.fits(self.rules.level):
            raise TupleOutError(f"Its rules could not have dealt that {fallen.name}.")
        used_up = state.used_up
        if fallen.is_last():
            used_up |= {fallen.name}
        board = fallen.board(())
        hint = _hint(state, fallen, board)
        view = replace(
            state.view, phase=Phase.ANSWER, challenge=type(fallen), board=board, hint=hint
        )
        state = replace(state, view=view, deal=fallen, used_up=used_up)
        return state, (Dealt(fallen, view.seat), Began(view))

    def _answer(self, state: State, deal: AnyChallenge, answer: str) -> _Stepped:
        view = state.view
        board = deal.board((*view.board.answers, answer))
        keys = list(view.keys)
        if board.won and view.kind is not Kind.FINAL:
            keys[view.seat] += 1
        state = _with_view(state, board=board, keys=tuple(keys), hint=_hint(state, deal, board))
        events = (Answered(state.view),)
        if board.won is None:
            return state, events
        if view.kind is Kind.FINAL or self.rules.is_practice:
            return _with_view(state, phase=Phase.OVER), events
        return self._to_courtyard(replace(state, deal=None)), events


def _with_view(state: State, **changes: object) -> State:
    return replace(state, view=replace(state.view, **changes))


def _drawable(state: State, kind: Kind, rules: Rules) -> list[str]:
    """List the challenges that can still come up behind a door."""
    return [name for name in rules.challenges_of(kind) if name not in state.used_up]


def _hint(state: State, deal: AnyChallenge, board: Board) -> str:
    if state.forgiving and board.won is None and isinstance(deal, Guess):
        return hint_for(deal, board)
    return ""


# What a seed deals


class Setup(msgspec.Struct, omit_defaults=True):
    """This is a run's `setup`. It holds a user's riddles whole, so a save outlives their file."""

    team: Team
    riddles: object = None
    clues: object = None
    forgiving: bool = False  # This is off unless it is given, since older saves had no referee.

    def as_json(self) -> Json:
        keys: Json = msgspec.json.decode(msgspec.json.encode(self))
        return keys


def seeded_chance(rules: Rules, seed: int, number: int, setup: Json) -> Chance[State, Fallen]:
    """Give the chance of game `number` of a seed: first the team, and then each challenge."""
    try:
        given = msgspec.convert(setup, Setup)
        riddles = riddle_files.built_in_riddles()
        if given.riddles is not None:
            riddles = riddle_files.read_riddles(given.riddles, "its riddles")
        codes = riddle_files.built_in_codes()
        if given.clues is not None:
            codes = riddle_files.read_codes(given.clues, "its clues")
    except (msgspec.ValidationError, UnicodeError, UsageError) as error:
        cause = visible(error).removesuffix(".")
        raise TupleOutError(f"The game's setup cannot be used: {cause}.") from error
    dealer = Dealer(Stream(game_key(seed, number, Purpose.DEAL)), riddles, codes, rules.level)

    def chance(state: State) -> Fallen:
        if state.view.phase is Phase.TEAM:
            return Arrival(given.team, given.forgiving)
        name = dealer.stream.choice(_drawable(state, state.view.kind, rules))
        deal = CHALLENGES[name].deal(dealer)
        if isinstance(deal, Factorial) and name not in rules.asked([name]):
            return deal.as_product()
        return deal

    return chance
