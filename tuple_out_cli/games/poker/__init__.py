"""Video poker is for one player, and knows the exact worth of every hold and pay table."""

from tuple_out_cli.core.listings import Listing

LISTING = Listing(
    place=3,
    default_variant="poker",
    commands={"arcade poker": "command"},
    reserved_variants=("poker", "full-pay"),
)
