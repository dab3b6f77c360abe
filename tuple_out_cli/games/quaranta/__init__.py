"""Quaranta is a contract rummy of eight hands, each with its own way to open."""

from tuple_out_cli.core.listings import Listing

LISTING = Listing(
    place=4,
    default_variant="quaranta",
    commands={"arcade quaranta": "command"},
    reserved_variants=("quaranta", "quaranta-race"),
)
