"""The challenges behind the math door: an equation, a factorial, a prime and the roulette."""

import math
import operator
from abc import abstractmethod
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Annotated, Literal, Self

from msgspec import Meta

from tuple_out_cli.core.text import listed
from tuple_out_cli.games.fort_boyard.answers import read_number, read_whole
from tuple_out_cli.games.fort_boyard.challenges.base import (
    Answers,
    Board,
    Challenge,
    Dealer,
    Kind,
    Level,
    Reply,
)


@dataclass(frozen=True, kw_only=True)
class SumBoard(Board):
    formula: str


class Sum(Challenge[SumBoard]):
    """A sum has a number for its answer, and gives one try."""

    kind = Kind.MATH
    reply = Reply.NUMBER

    @abstractmethod
    def formula(self) -> str:
        """Give the question in a few symbols, for a picture."""

    @abstractmethod
    def question(self) -> str:
        """Give the question as a sentence."""

    @abstractmethod
    def solution(self) -> str:
        """Give a sentence that tells the answer."""

    @abstractmethod
    def accepts(self, answer: str) -> bool:
        """Say whether an answer, as `read` gave it, is right."""

    @classmethod
    def read(cls, text: str, board: SumBoard) -> str:
        return read_whole(text)

    def board(self, answers: Answers) -> SumBoard:
        won = None
        news = ""
        if answers:
            won = self.accepts(answers[0])
            verdict = "right" if won else "wrong"
            news = f"{answers[0]} is {verdict}. {self.solution()}"
        return SumBoard(
            answers=answers,
            question=self.question(),
            news=news,
            won=won,
            tries_left=1 - len(answers),
            formula=self.formula(),
        )


# The equation

_MAX_COEFFICIENT = 10
_MAX_SMALL_FACTOR = 3
_FEWEST_PLACES = 2
_Coefficient = Annotated[int, Meta(ge=-_MAX_COEFFICIENT, le=_MAX_COEFFICIENT)]


@dataclass(frozen=True)
class Equation(Sum):
    """The player solves ax + b = 0."""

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
            a = dealer.between(1, _MAX_SMALL_FACTOR)
            x = dealer.between(1, _MAX_COEFFICIENT // a)
            return cls(a, -a * x)
        factors = [a for a in range(-_MAX_COEFFICIENT, _MAX_COEFFICIENT + 1) if a != 0]
        a = dealer.stream.choice(factors)
        return cls(a, dealer.between(-_MAX_COEFFICIENT, _MAX_COEFFICIENT))

    @classmethod
    def read(cls, text: str, board: SumBoard) -> str:
        return read_number(text)

    def formula(self) -> str:
        factor = {1: "", -1: "-"}.get(self.a, str(self.a))
        sign = "-" if self.b < 0 else "+"
        return f"{factor}x {sign} {abs(self.b)} = 0"

    def question(self) -> str:
        return f"What is x, if {self.formula()}?"

    def solution(self) -> str:
        x = Fraction(-self.b, self.a)
        if x.denominator == 1:
            return f"x = {x}."
        if _has_endless_decimals(x):
            return f"x = {x}, which is about {float(x):.2f}."
        return f"x = {x}, which is {float(x):g}."

    def accepts(self, answer: str) -> bool:
        """Take x itself or, if its decimals never end, x rounded or cut to two places or more."""
        x = Fraction(-self.b, self.a)
        _, _, decimals = answer.partition(".")
        if len(decimals) < _FEWEST_PLACES or not _has_endless_decimals(x):
            return Fraction(answer) == x
        shift: int = 10 ** len(decimals)
        return Fraction(answer) * shift in (round(x * shift), int(x * shift))


def _has_endless_decimals(value: Fraction) -> bool:
    # Decimals end only if the denominator divides a power of ten, and this power is high enough.
    return pow(10, value.denominator, value.denominator) != 0


# The factorial

_MAX_FACTORIAL = 10
_MAX_SMALL_FACTORIAL = 4


@dataclass(frozen=True)
class Factorial(Sum):
    name = "factorial"
    title = "The Factorial"
    rules = "Multiply all the whole numbers from 1 up to the master's number."

    n: Annotated[int, Meta(ge=1, le=_MAX_FACTORIAL)]

    @classmethod
    def deal(cls, dealer: Dealer) -> Self:
        if dealer.level.small_sums:
            return cls(dealer.between(1, _MAX_SMALL_FACTORIAL))
        return cls(dealer.between(1, _MAX_FACTORIAL))

    def as_product(self) -> "Roulette":
        """Give a sum with the same answer, such as 2 x 3 x 4, for those who know no factorials."""
        numbers = tuple(range(2, self.n + 1))
        if len(numbers) < 2:
            numbers = (1, self.n)
        return Roulette(numbers, "x")

    def formula(self) -> str:
        return f"{self.n}! = ?"

    def question(self) -> str:
        return f"What is {self.n} factorial?"

    def solution(self) -> str:
        return f"{self.n}! = {math.factorial(self.n):,}."

    def accepts(self, answer: str) -> bool:
        return int(answer) == math.factorial(self.n)


# The nearest prime

_LOWEST_SMALL_NUMBER = 4
_LOWEST_NUMBER = 10
_HIGHEST_NUMBER = 20
_PRIMES = (2, 3, 5, 7, 11, 13, 17, 19, 23)  # These reach beyond the highest number.


@dataclass(frozen=True)
class Prime(Sum):
    name = "prime"
    title = "The Nearest Prime"
    rules = (
        "A prime divides only by 1 and itself. The nearest may be the number itself, and of two "
        "equally near, either will do."
    )

    n: Annotated[int, Meta(ge=_LOWEST_SMALL_NUMBER, le=_HIGHEST_NUMBER)]

    @classmethod
    def deal(cls, dealer: Dealer) -> Self:
        if dealer.level.small_sums:
            return cls(dealer.between(_LOWEST_SMALL_NUMBER, _LOWEST_NUMBER))
        return cls(dealer.between(_LOWEST_NUMBER, _HIGHEST_NUMBER))

    def fits(self, level: Level) -> bool:
        return level.small_sums or self.n >= _LOWEST_NUMBER

    def nearest(self) -> list[int]:
        gap = min(abs(prime - self.n) for prime in _PRIMES)
        return [prime for prime in _PRIMES if abs(prime - self.n) == gap]

    def formula(self) -> str:
        return f"prime near {self.n}"

    def question(self) -> str:
        return f"Which prime is nearest to {self.n}?"

    def solution(self) -> str:
        return f"The prime nearest to {self.n} is {listed(self.nearest(), 'or')}."

    def accepts(self, answer: str) -> bool:
        return int(answer) in self.nearest()


# The roulette

POCKETS = 20
_SPINS = 5
_Sign = Literal["+", "-", "x"]
_SIGNS: tuple[_Sign, ...] = ("+", "-", "x")
_OPERATIONS = {"+": operator.add, "-": operator.sub, "x": operator.mul}
_Pocket = Annotated[int, Meta(ge=1, le=POCKETS)]


@dataclass(frozen=True)
class Roulette(Sum):
    """One operation joins five numbers from a wheel, or two or three if sums are small."""

    name = "roulette"
    title = "The Roulette"
    rules = "The wheel gives some numbers and one sign. Work from the left."

    numbers: Annotated[tuple[_Pocket, ...], Meta(min_length=2, max_length=_SPINS)]
    sign: _Sign

    @classmethod
    def deal(cls, dealer: Dealer) -> Self:
        if dealer.level.small_sums:
            return cls._deal_small(dealer)
        numbers = tuple(dealer.between(1, POCKETS) for _ in range(_SPINS))
        return cls(numbers, dealer.stream.choice(_SIGNS))

    @classmethod
    def _deal_small(cls, dealer: Dealer) -> Self:
        """Deal a sum whose answer is from 1 to 27."""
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
