"""Kept apart from `results`, so that naming this type does not load msgspec."""

from typing import Any

Json = dict[str, Any]
