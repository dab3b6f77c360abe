"""n! for n from 1 to 10."""

from dataclasses import dataclass
from math import factorial
from typing import Annotated, Self

from msgspec import Meta

from tuple_out_cli.games.fort_boyard.challenge import Dealer, Sum

_LARGEST, _LARGEST_SMALL = 10, 4


@dataclass(frozen=True)
class Factorial(Sum):
    name = "factorial"
    title = "The Factorial"
    rules = "Multiply all the whole numbers from 1 up to the master's number."

    n: Annotated[int, Meta(ge=1, le=_LARGEST)]

    @classmethod
    def deal(cls, dealer: Dealer) -> Self:
        return cls(dealer.between(1, _LARGEST_SMALL if dealer.level.small_sums else _LARGEST))

    def formula(self) -> str:
        return f"{self.n}! = ?"

    def question(self) -> str:
        return f"What is {self.n} factorial?"

    def solution(self) -> str:
        return f"{self.n}! = {factorial(self.n):,}."

    def accepts(self, answer: str) -> bool:
        return int(answer) == factorial(self.n)


CHALLENGE = Factorial
