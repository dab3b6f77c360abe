"""The challenges, one to a file. A file here that sets `CHALLENGE` is part of the fort."""

from importlib import import_module
from pkgutil import iter_modules

from tuple_out_cli.games.fort_boyard.challenge import AnyChallenge, Kind

_FOUND = [import_module(f"{__name__}.{file.name}").CHALLENGE for file in iter_modules(__path__)]

CHALLENGES: dict[str, type[AnyChallenge]] = {
    challenge.name: challenge
    for challenge in sorted(_FOUND, key=lambda each: (list(Kind).index(each.kind), each.name))
}
