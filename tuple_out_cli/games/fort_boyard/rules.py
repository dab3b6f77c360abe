"""An adventure's rules, and the preset keys that hold them."""

from typing import Annotated

import msgspec

from tuple_out_cli.core.fields import Fields, Json, plain_name
from tuple_out_cli.core.presets import SHARED_KEYS
from tuple_out_cli.core.rule_keys import Key
from tuple_out_cli.core.text import quote, suggest
from tuple_out_cli.games.fort_boyard.challenge import Kind, Level
from tuple_out_cli.games.fort_boyard.challenges import CHALLENGES

USUAL_KEYS = 3
MAX_KEYS = 9
_AIDS = ("small_sums", "varied_sticks", "master_explains")
KEY_CHALLENGES = tuple(name for name, each in CHALLENGES.items() if each.kind is not Kind.FINAL)


class Rules(msgspec.Struct, frozen=True):
    keys: Annotated[int, Key(since=1)] = USUAL_KEYS
    # Saves list these, so that a release with one more challenge still deals them the same game.
    challenges: Annotated[tuple[str, ...], Key(since=1)] = KEY_CHALLENGES
    challenge: Annotated[str | None, Key(since=1)] = None  # the one that is practised alone
    small_sums: Annotated[bool, Key(since=2)] = False
    varied_sticks: Annotated[bool, Key(since=2)] = False
    master_explains: Annotated[bool, Key(since=2)] = False

    @property
    def level(self) -> Level:
        return Level(self.small_sums, self.varied_sticks)

    def aids(self) -> list[str]:
        """The keys of the aids for children that are switched on."""
        return [key for key in _AIDS if getattr(self, key)]

    def challenges_of(self, kind: Kind) -> list[str]:
        """What may be drawn when a kind is chosen."""
        if self.challenge is not None:
            return [self.challenge]
        names = CHALLENGES if kind is Kind.FINAL else self.challenges
        return [name for name in names if CHALLENGES[name].kind is kind]


def read_rules(fields: Fields) -> Rules:
    fields.allow_only([*SHARED_KEYS, *Rules.__struct_fields__])
    practised = fields.choice("challenge", list(CHALLENGES), "") if "challenge" in fields else None
    keys = fields.integer("keys", 1, MAX_KEYS, USUAL_KEYS)
    aids = {key: fields.boolean(key, False) for key in _AIDS}
    return Rules(keys, _read_cells(fields), practised, **aids)


def _read_cells(fields: Fields) -> tuple[str, ...]:
    value = fields.raw("challenges", list(KEY_CHALLENGES))
    names = value.strip().removesuffix(",").split(",") if isinstance(value, str) else value
    if not (isinstance(names, list) and names and all(isinstance(name, str) for name in names)):
        fields.refuse_value("challenges", 'a list of names, such as ["nim", "riddle"]')
    wanted = {plain_name(name): name for name in names}
    for key, name in wanted.items():
        if key in CHALLENGES and key not in KEY_CHALLENGES:
            fields.refuse(f'{quote(name)} ends every adventure. Leave it out of "challenges".')
        if key not in KEY_CHALLENGES:
            fields.refuse(f"there is no challenge {quote(name)}. {suggest(name, KEY_CHALLENGES)}")
    return tuple(name for name in KEY_CHALLENGES if name in wanted)


def write_rules(rules: Rules) -> Json:
    """An aid that is off is left out, so that the usual game is written as it always was."""
    usual = {"keys": rules.keys, "challenges": list(rules.challenges), "challenge": rules.challenge}
    return usual | dict.fromkeys(rules.aids(), True)
