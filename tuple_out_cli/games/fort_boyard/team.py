"""The team: its members' names and professions, and its leader."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

import msgspec

from tuple_out_cli.core.errors import UnreadableMoveError, UsageError
from tuple_out_cli.core.players import Player, name_key, read_players
from tuple_out_cli.core.text import UNSAFE, listed, quote, whole_number
from tuple_out_cli.games.fort_boyard.answers import tidy

MAX_TEAM = 3
MAX_PROFESSION_LENGTH = 40
USUAL_PROFESSION = "adventurer"
_Profession = Annotated[str, msgspec.Meta(min_length=1, max_length=MAX_PROFESSION_LENGTH)]


class Team(msgspec.Struct, frozen=True):
    """This is what an adventure knows of its players beyond their names, seat by seat."""

    professions: Annotated[tuple[_Profession, ...], msgspec.Meta(max_length=MAX_TEAM)]
    leader: int = 0

    def __post_init__(self) -> None:
        if not 0 <= self.leader < len(self.professions):
            raise ValueError("The leader is not in the team")
        if any(UNSAFE.search(profession) for profession in self.professions):
            raise ValueError("A profession holds a character that is not text")


class Party(NamedTuple):
    """This is all that the team form or the flags say about who plays."""

    players: tuple[Player, ...]
    team: Team


def add_member(members: Sequence[Player], name: str) -> tuple[Player, ...]:
    """Give the members with one more person among them, or say what is wrong with the name."""
    if "," in name:
        raise UsageError("A name holds no comma. Give one name at a time.")
    if not name.strip():
        raise UsageError("Each player needs a name.")
    players = read_players([*(member.name for member in members), name])
    if not players[-1].is_person:
        raise UsageError(f"Only people enter the fort, and {quote(name)} names a bot.")
    return players


def read_profession(text: str) -> str:
    profession = tidy(text)
    if UNSAFE.search(profession):
        raise UsageError(f"The profession {quote(text)} holds a character that is not text.")
    if len(profession) > MAX_PROFESSION_LENGTH:
        raise UsageError(
            f"The profession {quote(text)} is too long: use at most {MAX_PROFESSION_LENGTH} "
            "characters."
        )
    return profession or USUAL_PROFESSION


def find_member(text: str, names: Sequence[str]) -> int:
    """Give the seat that a name, or else a number from 1, stands for."""
    keys = [name_key(name) for name in names]
    if name_key(text) in keys:
        return keys.index(name_key(text))
    number = whole_number(text)
    if number is not None and 1 <= number <= len(names):
        return number - 1
    members = listed((f"{name} ({number})" for number, name in enumerate(names, 1)), "or")
    if not text.strip():
        raise UnreadableMoveError(f"Choose {members}.")
    raise UnreadableMoveError(f"{quote(text.strip())} is not in the team. Choose {members}.")
