"""The prime nearest to a number from 10 to 20."""

from dataclasses import dataclass
from typing import Annotated, Self

from msgspec import Meta

from tuple_out_cli.core.text import listed
from tuple_out_cli.games.fort_boyard.challenge import Dealer, Level, Sum

_LOWEST, _HIGHEST = 10, 20
_LOWEST_SMALL = 4
_PRIMES = [n for n in range(2, 2 * _HIGHEST) if all(n % factor for factor in range(2, n))]


@dataclass(frozen=True)
class Prime(Sum):
    name = "prime"
    title = "The Nearest Prime"
    rules = (
        "A prime divides only by 1 and itself. The nearest may be the number itself, and of two "
        "equally near, either will do."
    )

    n: Annotated[int, Meta(ge=_LOWEST_SMALL, le=_HIGHEST)]

    @classmethod
    def deal(cls, dealer: Dealer) -> Self:
        if dealer.level.small_sums:
            return cls(dealer.between(_LOWEST_SMALL, _LOWEST))
        return cls(dealer.between(_LOWEST, _HIGHEST))

    def fits(self, level: Level) -> bool:
        return level.small_sums or self.n >= _LOWEST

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


CHALLENGE = Prime
