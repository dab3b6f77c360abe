"""Five numbers from 1 to 20, joined by one operation."""

import operator
from dataclasses import dataclass
from functools import reduce
from typing import Annotated, Literal, Self

from msgspec import Meta

from tuple_out_cli.games.fort_boyard.challenge import Dealer, Sum

POCKETS = 20
_SPINS = 5
Sign = Literal["+", "-", "x"]
_OPERATIONS = {"+": operator.add, "-": operator.sub, "x": operator.mul}
_SIGNS: tuple[Sign, ...] = ("+", "-", "x")
_Pocket = Annotated[int, Meta(ge=1, le=POCKETS)]


@dataclass(frozen=True)
class Roulette(Sum):
    name = "roulette"
    title = "The Roulette"
    rules = "The wheel gives five numbers and one sign. Work from the left."

    numbers: Annotated[tuple[_Pocket, ...], Meta(min_length=_SPINS, max_length=_SPINS)]
    sign: Sign

    @classmethod
    def deal(cls, dealer: Dealer) -> Self:
        numbers = tuple(dealer.between(1, POCKETS) for _ in range(_SPINS))
        return cls(numbers, dealer.stream.choice(_SIGNS))

    def result(self) -> int:
        return reduce(_OPERATIONS[self.sign], self.numbers)

    def formula(self) -> str:
        return f" {self.sign} ".join(map(str, self.numbers))

    def question(self) -> str:
        return f"What is {self.formula()}?"

    def solution(self) -> str:
        return f"{self.formula()} = {self.result():,}."

    def accepts(self, answer: str) -> bool:
        return int(answer) == self.result()


CHALLENGE = Roulette
