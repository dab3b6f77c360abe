"""The challenges, one to a file. A file here that sets `CHALLENGE` is part of the fort."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from tuple_out_cli.games.fort_boyard.challenge import Challenge, Kind

_FOUND = [import_module(f"{__name__}.{file.name}").CHALLENGE for file in iter_modules(__path__)]

CHALLENGES: dict[str, type[Challenge[Any]]] = {
    challenge.name: challenge
    for challenge in sorted(_FOUND, key=lambda each: (list(Kind).index(each.kind), each.name))
}
