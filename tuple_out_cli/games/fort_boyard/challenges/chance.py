"""The challenges behind the chance door: a race to the first six, and three shells."""

from dataclasses import dataclass
from typing import Annotated, Self

from msgspec import Meta

from tuple_out_cli.core.errors import IllegalMoveError, UnreadableMoveError
from tuple_out_cli.games.fort_boyard.answers import read_choice
from tuple_out_cli.games.fort_boyard.challenges.base import Answers, Board, Challenge, Dealer, Kind

# The dice

SIX = 6
ROLL = "roll"
_ROUNDS = 3
_THROWS = 2 * _ROUNDS
_Face = Annotated[int, Meta(ge=1, le=SIX)]
Throw = tuple[_Face, _Face]


@dataclass(frozen=True, kw_only=True)
class DiceBoard(Board):
    """This shows the throws of the latest round."""

    players_throw: Throw | None
    masters_throw: Throw | None


@dataclass(frozen=True)
class Dice(Challenge[DiceBoard]):
    name = "dice"
    kind = Kind.CHANCE
    title = "The Dice"
    rules = (
        "You roll two dice, then the master does, for up to three rounds. The first die to show "
        "a 6 wins."
    )

    # These are the player's and the master's by turns, with those that the game never reaches.
    throws: Annotated[tuple[Throw, ...], Meta(min_length=_THROWS, max_length=_THROWS)]

    @classmethod
    def deal(cls, dealer: Dealer) -> Self:
        return cls(tuple((dealer.between(1, SIX), dealer.between(1, SIX)) for _ in range(_THROWS)))

    @classmethod
    def read(cls, text: str, board: DiceBoard) -> str:
        if text.strip().lower() not in ("r", ROLL):
            raise UnreadableMoveError("Type r to roll the dice.")
        return ROLL

    def board(self, answers: Answers) -> DiceBoard:
        rounds = len(answers)
        players_throw = None
        masters_throw = None
        won = None
        news = ""
        if rounds:
            players_throw = self.throws[2 * rounds - 2]
            news = f"You roll {players_throw[0]} and {players_throw[1]}."
            if SIX in players_throw:
                won = True
                news += " A six!"
        if rounds and not won:
            masters_throw = self.throws[2 * rounds - 1]
            news += f" The master rolls {masters_throw[0]} and {masters_throw[1]}."
            if SIX in masters_throw:
                won = False
                news += " The master has the six."
            elif rounds == _ROUNDS:
                won = False
                news += " Three rounds, and no six."
        return DiceBoard(
            answers=answers,
            question=f"Round {min(rounds + 1, _ROUNDS)} of {_ROUNDS}. Roll the dice!",
            news=news,
            won=won,
            choices=(ROLL,),
            players_throw=players_throw,
            masters_throw=masters_throw,
        )


# The shells

SHELLS = range(1, 4)
_LIFTS = 2


@dataclass(frozen=True, kw_only=True)
class ShellBoard(Board):
    key: int | None  # The shell that hides the key is told only at the end.


@dataclass(frozen=True)
class Shells(Challenge[ShellBoard]):
    name = "shells"
    kind = Kind.CHANCE
    title = "The Shells"
    rules = "A key lies under one of three shells, and stays there. You may lift two."

    key: Annotated[int, Meta(ge=1, le=len(SHELLS))]

    @classmethod
    def deal(cls, dealer: Dealer) -> Self:
        return cls(dealer.stream.choice(SHELLS))

    @classmethod
    def read(cls, text: str, board: ShellBoard) -> str:
        shell = str(read_choice(text, "shell", len(SHELLS)))
        if shell in board.answers:
            raise IllegalMoveError(f"You have lifted shell {shell} already. Pick another.")
        return shell

    def board(self, answers: Answers) -> ShellBoard:
        won = None
        news = ""
        if str(self.key) in answers:
            won = True
            news = f"The key is under shell {self.key}!"
        elif len(answers) == _LIFTS:
            won = False
            news = f"Nothing under shell {answers[-1]}. The key was under shell {self.key}."
        elif answers:
            news = f"Nothing under shell {answers[-1]}."
        return ShellBoard(
            answers=answers,
            question="Which shell do you lift?",
            news=news,
            won=won,
            tries_left=_LIFTS - len(answers),
            choices=tuple(str(shell) for shell in SHELLS if str(shell) not in answers),
            key=None if won is None else self.key,
        )
