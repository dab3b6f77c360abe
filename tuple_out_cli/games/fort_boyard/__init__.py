"""Fort Boyard: a team wins keys in ten challenges, then guesses the code word."""

from tuple_out_cli.core.listings import Listing

LISTING = Listing(
    place=5,
    default_variant="fort-boyard",
    commands={"arcade fort-boyard": "command"},
    reserved_variants=("fort-boyard",),
)
