"""Results cross layers as Structs, and become JSON only at the edge."""

from typing import Any, ClassVar

import msgspec

from tuple_out_cli.core.fields import Json


class Published(msgspec.Struct):
    """A result whose JSON is not simply its fields. A field that is UNSET is always left out."""

    inlined: ClassVar[tuple[str, ...]] = ()  # fields whose own keys take their place
    unpublished: ClassVar[tuple[str, ...]] = ()  # fields that only screens use
    newer: ClassVar[tuple[str, ...]] = ()  # keys that go last, so that no CSV column moves

    @classmethod
    def keys(cls) -> list[str]:
        """The keys of its JSON, where none is inlined."""
        return [name for name in cls.__struct_fields__ if name not in cls.unpublished]


def as_json(result: object) -> Any:
    """Nothing but the dicts, lists and plain values that reading its JSON would give."""
    if isinstance(result, msgspec.Struct):
        return _keys_of(result)
    if isinstance(result, dict):
        return {key: as_json(value) for key, value in result.items()}
    return [as_json(item) for item in result] if isinstance(result, list | tuple) else result


def _keys_of(result: msgspec.Struct) -> Json:
    kind = type(result) if isinstance(result, Published) else Published
    keys: Json = {}
    for name in result.__struct_fields__:
        value = getattr(result, name)
        if value is msgspec.UNSET or name in kind.unpublished:
            continue
        if name in kind.inlined:
            keys |= as_json(value) or {}
        else:
            keys[name] = as_json(value)
    for key in kind.newer:
        if key in keys:
            keys[key] = keys.pop(key)
    return keys
