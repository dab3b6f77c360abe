"""A key under one of three shells."""

from dataclasses import dataclass
from typing import Annotated, Self

from msgspec import Meta

from tuple_out_cli.core.errors import IllegalMoveError
from tuple_out_cli.games.fort_boyard.challenge import Answers, Board, Challenge, Dealer, Kind
from tuple_out_cli.games.fort_boyard.numerals import read_choice

SHELLS = range(1, 4)
_TRIES = 2


@dataclass(frozen=True, kw_only=True)
class ShellBoard(Board):
    key: int | None  # told only at the end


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
        if (shell := str(read_choice(text, "shell", len(SHELLS)))) in board.answers:
            raise IllegalMoveError(f"You have lifted shell {shell} already. Pick another.")
        return shell

    def board(self, answers: Answers) -> ShellBoard:
        found = str(self.key) in answers
        is_over = found or len(answers) == _TRIES
        news = f"Nothing under shell {answers[-1]}." if answers else ""
        if found:
            news = f"The key is under shell {self.key}!"
        elif is_over:
            news += f" The key was under shell {self.key}."
        return ShellBoard(
            answers=answers,
            question="Which shell do you lift?",
            news=news,
            won=found if is_over else None,
            tries_left=_TRIES - len(answers),
            choices=tuple(str(shell) for shell in SHELLS if str(shell) not in answers),
            key=self.key if is_over else None,
        )


CHALLENGE = Shells
