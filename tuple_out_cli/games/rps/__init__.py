"""Rock Paper Scissors: its rules, its engine, and an opponent that learns."""

from typing import TYPE_CHECKING

from tuple_out_cli.core.catalog import Listing

if TYPE_CHECKING:
    from tuple_out_cli.games.rps.predictor import Predictor

LISTING = Listing(
    place=2,
    default_variant="rps",
    commands={"arcade rps": "command"},
    reserved_variants=("rps", "mind-reader"),
)

__all__ = ["Predictor"]


def __getattr__(name: str) -> "type[Predictor]":
    # The predictor brings NumPy with it, which a game against random throws must not wait for.
    if name == "Predictor":
        from tuple_out_cli.games.rps.predictor import Predictor

        return Predictor
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
