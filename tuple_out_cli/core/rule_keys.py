"""This is what follows from the fields of a game's `Rules`.

Each field is a preset key, and says in a `Key` which version of the records first had it. From
that come a record's version, the keys that it spells out, and the keys that a fast path must check.
A field without a `Key` is taken to be newer than every version, so forgetting one is safe.
"""

import inspect
from collections.abc import Collection
from functools import cache
from typing import Annotated, NamedTuple, get_args, get_origin

from tuple_out_cli.core.fields import Fields, Json

# Every game's records may be of this version, because head starts brought it to all of them.
SHARED_VERSION = 2


class Key(NamedTuple):
    """This annotates a field of `Rules`. A whole number's key also has its limits."""

    since: int
    least: int = 0
    most: int = 0


class RuleKey(NamedTuple):
    """One field of `Rules`, with all that its declaration says."""

    name: str
    kind: object  # This is the field's type, such as `bool` or `int | None`.
    default: object
    since: int
    least: int
    most: int

    def is_set_in(self, rules: object) -> bool:
        return bool(getattr(rules, self.name) != self.default)

    def read(self, fields: Fields) -> object:
        """Read a key that is simply true or false, or a whole number within its limits."""
        if self.name not in fields:
            return self.default
        if self.kind is bool:
            return fields.boolean(self.name, False)
        return fields.optional_integer(self.name, self.least, self.most)


@cache
def keys_of(rules_type: type) -> tuple[RuleKey, ...]:
    """List the fields of a Struct or a dataclass, in order."""
    parameters = inspect.signature(rules_type).parameters.values()
    kinds = {}
    declared = {}
    for parameter in parameters:
        kinds[parameter.name] = parameter.annotation
        if get_origin(parameter.annotation) is Annotated:
            kinds[parameter.name], declared[parameter.name] = get_args(parameter.annotation)
    newest = max([SHARED_VERSION, *(key.since for key in declared.values())])
    undeclared = Key(since=newest + 1)
    return tuple(
        RuleKey(each.name, kinds[each.name], each.default, *declared.get(each.name, undeclared))
        for each in parameters
    )


def version_needed(rules: object) -> int:
    """Give the oldest version of records and saves whose readers get these rules right."""
    versions = [key.since for key in _keys_in(rules) if key.is_set_in(rules)]
    return max(versions, default=1)


def newest_version(rules_type: type) -> int:
    """Give the newest version that any rules of this type can need."""
    return max([SHARED_VERSION, *(key.since for key in keys_of(rules_type))])


def written_keys(rules: object) -> Json:
    """Give a record's keys. A later key is left out at its default, for older readers' sake."""
    return {
        key.name: getattr(rules, key.name)
        for key in _keys_in(rules)
        if key.since == 1 or key.is_set_in(rules)
    }


def keys_beyond(rules: object, understood: Collection[str]) -> list[str]:
    """List the keys that are set in these rules, and that a fast path does not understand."""
    return [
        key.name for key in _keys_in(rules) if key.name not in understood and key.is_set_in(rules)
    ]


def _keys_in(rules: object) -> tuple[RuleKey, ...]:
    rules_type: type = type(rules)
    return keys_of(rules_type)
