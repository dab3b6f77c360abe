"""A race to the first six."""

from dataclasses import dataclass
from typing import Annotated, Self

from msgspec import Meta

from tuple_out_cli.core.errors import UnreadableMoveError
from tuple_out_cli.games.fort_boyard.challenge import Answers, Board, Challenge, Dealer, Kind

ROUNDS = 3
SIX = 6
ROLL = "roll"
_Face = Annotated[int, Meta(ge=1, le=SIX)]
Throw = tuple[_Face, _Face]


@dataclass(frozen=True, kw_only=True)
class DiceBoard(Board):
    own: Throw | None  # in the latest round
    masters: Throw | None


@dataclass(frozen=True)
class Dice(Challenge[DiceBoard]):
    name = "dice"
    kind = Kind.CHANCE
    title = "The Dice"
    rules = (
        "You roll two dice, then the master does, for up to three rounds. The first die to show "
        "a 6 wins."
    )

    # The player's and the master's by turns, with those that the game never reaches.
    throws: Annotated[tuple[Throw, ...], Meta(min_length=2 * ROUNDS, max_length=2 * ROUNDS)]

    @classmethod
    def deal(cls, dealer: Dealer) -> Self:
        faces = [dealer.between(1, SIX) for _ in range(4 * ROUNDS)]
        return cls(tuple(zip(faces[::2], faces[1::2], strict=True)))

    @classmethod
    def read(cls, text: str, board: DiceBoard) -> str:
        if text.strip().lower() not in ("r", ROLL):
            raise UnreadableMoveError("Type r to roll the dice.")
        return ROLL

    def board(self, answers: Answers) -> DiceBoard:
        played = len(answers)
        own = self.throws[2 * played - 2] if played else None
        masters = self.throws[2 * played - 1] if own and SIX not in own else None
        rolls = (("You roll", own), ("The master rolls", masters))
        news = [f"{who} {throw[0]} and {throw[1]}." for who, throw in rolls if throw]
        won = None
        if own and SIX in own:
            won, news = True, [*news, "A six!"]
        elif masters and SIX in masters:
            won, news = False, [*news, "The master has the six."]
        elif played == ROUNDS:
            won, news = False, [*news, "Three rounds, and no six."]
        return DiceBoard(
            answers=answers,
            question=f"Round {min(played + 1, ROUNDS)} of {ROUNDS}. Roll the dice!",
            news=" ".join(news),
            won=won,
            choices=(ROLL,),
            own=own,
            masters=masters,
        )


CHALLENGE = Dice
