"""Tuple Out is a dice game in which players re-roll for more points, and three alike score 0."""

from tuple_out_cli.core.listings import Listing

LISTING = Listing(
    place=1,
    default_variant="classic",
    commands={
        "play": "command.play",
        "advise": "command.advise",
        "simulate": "command.simulate",
        "tournament": "command.tournament",
        "variants new": "command.new_variant",
        "variants analyze": "command.analyze",
        "variants sweep": "command.sweep",
    },
    reserved_variants=(
        "all-or-nothing",
        "balanced",
        "bonus",
        "classic",
        "d8",
        "fair",
        "five-turns",
        "four-dice",
    ),
)
