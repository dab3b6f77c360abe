"""Reading what people type, and what saves and records keep."""

from tuple_out_cli.games.quaranta.notation.lines import read_move, read_moves

__all__ = ["read_move", "read_moves"]
