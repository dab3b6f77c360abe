"""A preset is edited in a draft, so that neither a bad edit nor a late one can spoil it."""

import re
from pathlib import Path

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.files import free_path, read_small_file, read_text, replace_file
from tuple_out_cli.core.presets import read_preset
from tuple_out_cli.core.variant import rules_of

_MOST_BYTES = 2**20  # A draft that is too long for a preset can still be shortened.
_OFFER = "To use one of these lines, remove the # at its start."
_TABLE_WITH_ITS_COMMENTS = re.compile(r"(^#.*\n)*^[ \t]*\[\[", re.MULTILINE)


class Draft:
    """This is an edit of `source` that is to become `preset`. Beside it lies what it began as."""

    def __init__(self, source: Path, preset: Path) -> None:
        self._source = source
        self._preset = preset
        self.path = preset.parent / "drafts" / preset.name
        self._base = self.path.with_suffix(".base")

    def start(self) -> None:
        replace_file(self._base, read_small_file(self._source, _MOST_BYTES))
        replace_file(self.path, _with_examples(self._base))

    def holds_work(self) -> bool:
        """Say whether there is anything new in it. Emptying a draft is the way to give it up."""
        if not self.path.exists():
            return False
        if self._base.exists() and _contents(self.path) == _with_examples(self._base):
            return False
        return bool(read_text(self.path, _MOST_BYTES).strip())

    def is_outdated(self) -> bool:
        """Say whether the preset has changed since this began, which finishing would undo."""
        current = self._preset if self._preset.exists() else self._source
        if self._base.exists():
            return _contents(current) != _contents(self._base)
        return current.stat().st_mtime > self.path.stat().st_mtime

    def finish(self) -> None:
        replace_file(self._preset, self.path.read_bytes())
        self.path.unlink()
        self._base.unlink(missing_ok=True)

    def set_aside(self) -> Path:
        aside = self.path.rename(free_path(self.path.with_suffix(".old")))
        self._base.unlink(missing_ok=True)
        return aside


def _with_examples(path: Path) -> bytes:
    """Give a preset with the keys that it lacks as comments, unless it has those or is unsound."""
    try:
        preset = read_preset(path)
        game, _ = rules_of(preset)
    except UsageError:
        return read_small_file(path, _MOST_BYTES)
    text = read_text(path, _MOST_BYTES)
    if _OFFER in text or not game.example_keys():
        return read_small_file(path, _MOST_BYTES)
    keys = [line for key, line in game.example_keys().items() if key not in preset.fields]
    # A plain key must stand above every table, or TOML takes it for a part of that table.
    first_table = _TABLE_WITH_ITS_COMMENTS.search(text)
    end_of_keys = first_table.start() if first_table else len(text)
    parts = [
        text[:end_of_keys],
        _as_comments([f"# {_OFFER}", *keys]),
        text[end_of_keys:],
        _as_comments(game.example_table()),
    ]
    return ("\n\n".join(part.strip() for part in parts if part.strip()) + "\n").encode()


def _as_comments(lines: list[str]) -> str:
    return "\n".join(line if line.startswith("#") else f"# {line}" for line in lines)


def _contents(path: Path) -> bytes | None:
    if not path.exists():
        return None
    return read_small_file(path, _MOST_BYTES)
