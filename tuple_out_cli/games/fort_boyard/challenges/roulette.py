"""Five numbers from 1 to 20, joined by one operation, or a small sum of two or three."""

import operator
from dataclasses import dataclass
from functools import reduce
from typing import Annotated, Literal, Self

from msgspec import Meta

from tuple_out_cli.games.fort_boyard.challenge import Dealer, Level, Sum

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
    rules = "The wheel gives some numbers and one sign. Work from the left."

    numbers: Annotated[tuple[_Pocket, ...], Meta(min_length=2, max_length=_SPINS)]
    sign: Sign

    @classmethod
    def deal(cls, dealer: Dealer) -> Self:
        if dealer.level.small_sums:
            return cls._deal_small(dealer)
        numbers = tuple(dealer.between(1, POCKETS) for _ in range(_SPINS))
        return cls(numbers, dealer.stream.choice(_SIGNS))

    @classmethod
    def _deal_small(cls, dealer: Dealer) -> Self:
        """Its answer is from 1 to 27."""
        sign = dealer.stream.choice(_SIGNS)
        if sign == "+":
            return cls(tuple(dealer.between(1, 9) for _ in range(3)), sign)
        if sign == "-":
            return cls((dealer.between(10, POCKETS), dealer.between(1, 9)), sign)
        return cls((dealer.between(2, 5), dealer.between(2, 5)), sign)

    def fits(self, level: Level) -> bool:
        return level.small_sums or len(self.numbers) == _SPINS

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
