"""A preset is edited in a draft, so that neither a bad edit nor a late one can spoil it."""

from pathlib import Path

from tuple_out_cli.core.files import free_path, read_small_file, read_text, replace_file

_MOST_BYTES = 2**20  # A draft that is too long for a preset can still be shortened.


class Draft:
    """This is an edit of `source` that is to become `preset`. Beside it lies what it began as."""

    def __init__(self, source: Path, preset: Path) -> None:
        self._source = source
        self._preset = preset
        self.path = preset.parent / "drafts" / preset.name
        self._base = self.path.with_suffix(".base")

    def start(self) -> None:
        original = read_small_file(self._source, _MOST_BYTES)
        replace_file(self._base, original)
        replace_file(self.path, original)

    def holds_work(self) -> bool:
        """Say whether there is anything new in it. Emptying a draft is the way to give it up."""
        if _contents(self.path) in (None, _contents(self._base)):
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


def _contents(path: Path) -> bytes | None:
    if not path.exists():
        return None
    return read_small_file(path, _MOST_BYTES)
