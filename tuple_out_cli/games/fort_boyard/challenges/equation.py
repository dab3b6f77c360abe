"""ax + b = 0."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated, Self

from msgspec import Meta

from tuple_out_cli.games.fort_boyard.challenge import Dealer, Sum, SumBoard
from tuple_out_cli.games.fort_boyard.numerals import read_number, repeats, stands_for

_LARGEST, _LARGEST_SMALL_FACTOR = 10, 3
_Coefficient = Annotated[int, Meta(ge=-_LARGEST, le=_LARGEST)]


@dataclass(frozen=True)
class Equation(Sum):
    name = "equation"
    title = "The Equation"
    rules = "Answer like 2, -3/4 or -0.75. If the decimals never end, two places will do."

    a: _Coefficient
    b: _Coefficient

    def __post_init__(self) -> None:
        if self.a == 0:
            raise ValueError("An equation needs an x")

    @classmethod
    def deal(cls, dealer: Dealer) -> Self:
        if dealer.level.small_sums:
            a = dealer.between(1, _LARGEST_SMALL_FACTOR)
            return cls(a, -a * dealer.between(1, _LARGEST // a))
        a = dealer.stream.choice([a for a in range(-_LARGEST, _LARGEST + 1) if a])
        return cls(a, dealer.between(-_LARGEST, _LARGEST))

    @classmethod
    def read(cls, text: str, board: SumBoard) -> str:
        return read_number(text)

    def formula(self) -> str:
        factor = {1: "", -1: "-"}.get(self.a, str(self.a))
        return f"{factor}x {'-' if self.b < 0 else '+'} {abs(self.b)} = 0"

    def question(self) -> str:
        return f"What is x, if {self.formula()}?"

    def solution(self) -> str:
        x = Fraction(-self.b, self.a)
        if x.denominator == 1:
            return f"x = {x}."
        decimal = f"about {float(x):.2f}" if repeats(x) else f"{float(x):g}"
        return f"x = {x}, which is {decimal}."

    def accepts(self, answer: str) -> bool:
        return stands_for(answer, Fraction(-self.b, self.a))


CHALLENGE = Equation
