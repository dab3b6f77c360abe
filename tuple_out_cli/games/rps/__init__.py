"""Rock Paper Scissors is played against the computer, which can learn a player's habits."""

from typing import TYPE_CHECKING

from tuple_out_cli.core.listings import Listing

if TYPE_CHECKING:
    from tuple_out_cli.games.rps.bots.predictor import Predictor

LISTING = Listing(
    place=2,
    default_variant="rps",
    commands={"arcade rps": "command"},
    reserved_variants=("rps", "mind-reader"),
)

__all__ = ["Predictor"]


def __getattr__(name: str) -> "type[Predictor]":
    # Every start of the program imports this module, and must not wait for the predictor's NumPy.
    if name == "Predictor":
        from tuple_out_cli.games.rps.bots.predictor import Predictor

        return Predictor
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
