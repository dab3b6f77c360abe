"""Results cross layers as Structs, and become JSON only at the edge."""

from typing import Any, ClassVar

import msgspec

from tuple_out_cli.core.fields import Json


class Published(msgspec.Struct):
    """This is a result whose JSON is not simply its fields. One that is UNSET is left out."""

    inlined: ClassVar[tuple[str, ...]] = ()  # These fields' own keys take their place.
    unpublished: ClassVar[tuple[str, ...]] = ()  # Only screens use these fields.

    @classmethod
    def keys(cls) -> list[str]:
        """List the keys of the JSON of a result that has no inlined field."""
        return [name for name in cls.__struct_fields__ if name not in cls.unpublished]


def as_json(result: object) -> Any:
    """Turn a result into the dicts, lists and plain values that reading its JSON would give."""
    if isinstance(result, msgspec.Struct):
        return _keys_of(result)
    if isinstance(result, dict):
        return {key: as_json(value) for key, value in result.items()}
    if isinstance(result, list | tuple):
        return [as_json(item) for item in result]
    return result


def _keys_of(result: msgspec.Struct) -> Json:
    kind = Published
    if isinstance(result, Published):
        kind = type(result)
    keys: Json = {}
    for name in result.__struct_fields__:
        value = getattr(result, name)
        if value is msgspec.UNSET or name in kind.unpublished:
            continue
        if name in kind.inlined:
            keys |= as_json(value) or {}
        else:
            keys[name] = as_json(value)
    return keys
