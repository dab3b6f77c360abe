"""An adventure's rules, and the preset keys that hold them."""

from collections.abc import Iterable
from typing import Annotated

import msgspec

from tuple_out_cli.core.fields import Fields, plain_name
from tuple_out_cli.core.presets import SHARED_KEYS
from tuple_out_cli.core.rule_keys import Key
from tuple_out_cli.core.text import quote, suggest
from tuple_out_cli.games.fort_boyard.challenges import CHALLENGES
from tuple_out_cli.games.fort_boyard.challenges.base import Kind, Level
from tuple_out_cli.games.fort_boyard.challenges.sums import Factorial, Roulette

USUAL_KEYS = 3
MAX_KEYS = 9
# These challenges win a key, which is all of them but the treasure room.
KEY_CHALLENGES = tuple(name for name, each in CHALLENGES.items() if each.kind is not Kind.FINAL)
# Each of these keys is an aid for children, and has the words that explain it.
AIDS = {
    "small_sums": "the sums are small",
    "varied_sticks": "the number of sticks varies",
    "master_explains": "the master explains a lost Nim",
}


class Rules(msgspec.Struct, frozen=True):
    keys: Annotated[int, Key(since=1)] = USUAL_KEYS  # So many keys open the treasure room.
    # Saves list these, so that a release with one more challenge still deals them the same game.
    challenges: Annotated[tuple[str, ...], Key(since=1)] = KEY_CHALLENGES
    challenge: Annotated[str | None, Key(since=1)] = None  # This one is practised alone.
    small_sums: Annotated[bool, Key(since=2)] = False
    varied_sticks: Annotated[bool, Key(since=2)] = False
    master_explains: Annotated[bool, Key(since=2)] = False
    # A factorial is still drawn, and then put as a product, so that a seed keeps all its answers.
    no_factorials: Annotated[bool, Key(since=3)] = False

    @property
    def is_practice(self) -> bool:
        return self.challenge is not None

    @property
    def level(self) -> Level:
        return Level(self.small_sums, self.varied_sticks)

    def aids(self) -> list[str]:
        """List the keys of the aids for children that are switched on."""
        return [key for key in AIDS if getattr(self, key)]

    def asked(self, drawn: Iterable[str]) -> list[str]:
        """List the challenges that the players meet when these are drawn."""
        if self.no_factorials and not self.is_practice:
            drawn = (Roulette.name if name == Factorial.name else name for name in drawn)
        return list(dict.fromkeys(drawn))

    def challenges_of(self, kind: Kind) -> list[str]:
        """List the challenges that may be drawn when a kind is chosen."""
        if self.challenge is not None:
            return [self.challenge]
        names = CHALLENGES if kind is Kind.FINAL else self.challenges
        return [name for name in names if CHALLENGES[name].kind is kind]


def read_rules(fields: Fields) -> Rules:
    fields.allow_only([*SHARED_KEYS, *Rules.__struct_fields__])
    practised = None
    if "challenge" in fields:
        practised = fields.choice("challenge", list(CHALLENGES), "")
    keys = fields.integer("keys", 1, MAX_KEYS, USUAL_KEYS)
    aids = {key: fields.boolean(key, False) for key in AIDS}
    no_factorials = fields.boolean("no_factorials", False)
    if no_factorials and not aids["small_sums"]:
        fields.refuse(
            '"no_factorials" needs "small_sums". Or drop it, and take "factorial" out of '
            '"challenges".'
        )
    return Rules(keys, _read_challenges(fields), practised, no_factorials=no_factorials, **aids)


def _read_challenges(fields: Fields) -> tuple[str, ...]:
    """Read the challenges behind the doors, from a list or from text with commas."""
    names = fields.raw("challenges", list(KEY_CHALLENGES))
    if isinstance(names, str):
        names = names.strip().removesuffix(",").split(",")
    if not (isinstance(names, list) and names and all(isinstance(name, str) for name in names)):
        fields.refuse_value("challenges", 'a list of names, such as ["nim", "riddle"]')
    wanted = {plain_name(name): name for name in names}
    for key, name in wanted.items():
        if key not in CHALLENGES:
            fields.refuse(f"there is no challenge {quote(name)}. {suggest(name, KEY_CHALLENGES)}")
        if key not in KEY_CHALLENGES:
            fields.refuse(f'{quote(name)} ends every adventure. Leave it out of "challenges".')
    return tuple(name for name in KEY_CHALLENGES if name in wanted)
