"""This finds, reads, names and writes preset files."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import tomli

from tuple_out_cli.core.errors import TupleOutError, UsageError, reason
from tuple_out_cli.core.fields import Fields, Json, plain_key, plain_name
from tuple_out_cli.core.files import (
    NoHomeError,
    free_path,
    home,
    note_on_ending,
    read_text,
    replace_file,
    user_path,
)
from tuple_out_cli.core.listings import default_game, listings
from tuple_out_cli.core.shell import command_line
from tuple_out_cli.core.text import UNSAFE, listed, quote, suggest, visible

SHARED_KEYS = ("description", "game")
MAX_PRESET_BYTES = 16 * 1024
_LONGEST_NAME = 40
_NOT_IN_FILE_NAMES = '/\\:*?"<>|'
_MAX_KEY_DOTS = 20  # The parser's time grows with the square of a dotted key's length.
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|(com|lpt)[\d\xb9\xb2\xb3]", re.I)
_SPECIAL_SPACES = re.compile("[\xa0\u2000-\u200a\u202f\u3000]")  # Web pages have these.
_KEY_PART = r"""\s*(?:[\w-]++|"[^"]*+"|'[^']*+')\s*\."""
_TOO_MANY_DOTS = rf"[\s\[]*+(?:{_KEY_PART}){{{_MAX_KEY_DOTS}}}"
# The first of these patterns that a bad line matches gives the advice on it.
_SLIPS = (
    ("[\u201c\u201d\u201e\u2018\u2019\xab\xbb]", 'Replace the curly quotes with straight ones: ".'),
    ("[\u200b\ufeff]", "It holds an invisible character. Type it again."),
    ("^```", "Remove the lines of ``` that were pasted with it."),
    ("[\u2010-\u2015\u2212]", "Replace the long dash with a plain minus: -."),
    (r"(?i)=\s*(true|false)\s*(#|$)", "Write true and false in small letters."),
    (r"(?i)=\s*(yes|no|on|off)\s*$", "Write true or false."),
    (r"(?i)=\s*[a-z]", 'Put words in quotes, as in reroll = "all".'),
    (r"=\s*\d+\s*,", "Put a list in brackets, as in [1, 2, 3], and no commas inside a number."),
    ("", "Write each line as key = value."),
)


class Preset(NamedTuple):
    name: str
    game: str
    description: str
    fields: Fields


def built_in_folder() -> Path:
    """Give the wheel's copy of configs/ or, in an editable install, the checkout's."""
    package = Path(__file__).parent.parent
    packaged = package / "configs"
    if packaged.is_dir():
        return packaged
    return package.parent / "configs"


def own_folder() -> Path:
    return home() / "variants"


def presets_in(folder: Callable[[], Path]) -> dict[str, Path]:
    """List the preset files of `built_in_folder` or `own_folder`, by name."""
    try:
        paths = sorted(folder().iterdir(), key=lambda path: path.stem.casefold())
    except (OSError, NoHomeError):
        return {}
    return {
        path.stem: path
        for path in paths
        if path.suffix.lower() == ".toml" and not path.name.startswith(".")
    }


def folders_for(name: str) -> tuple[Callable[[], Path], ...]:
    """List the folders in which a name is looked for, in order."""
    if _is_reserved(name):
        return built_in_folder, own_folder
    return own_folder, built_in_folder


def _is_reserved(name: str) -> bool:
    return any(plain_name(name) in each.reserved_variants for each in listings().values())


def _file_in(folder: Callable[[], Path], name: str) -> Path | None:
    """Find the file of exactly this name, or else the only one that is spelled nearly so."""
    presets = presets_in(folder)
    if name in presets:
        return presets[name]
    alike = [known for known in presets if plain_key(known) == plain_key(name)]
    if len(alike) > 1:
        raise UsageError(f"{quote(name)} could be {listed(map(quote, alike), 'or')}. Spell it so.")
    return presets[alike[0]] if alike else None


def named_preset(name: str) -> Preset | None:
    for folder in folders_for(name):
        path = _file_in(folder, name)
        if path is None:
            continue
        if folder is built_in_folder:
            return read_preset(path, f"variant {visible(path.stem)}")
        return read_preset(path)
    return None


def find_preset(name_or_file: str) -> Preset:
    preset = named_preset(name_or_file)
    if preset:
        return preset
    if _looks_like_a_file(name_or_file):
        return read_preset(user_path(name_or_file))
    raise _unknown_name(name_or_file)


def _looks_like_a_file(name: str) -> bool:
    path = user_path(name)
    has_ending = path.suffix and " " not in path.suffix  # "Mr. Smith" has none.
    return bool(has_ending or len(path.parts) > 1 or os.path.isfile(path))  # noqa: PTH113 - never raises


def _unknown_name(name: str) -> UsageError:
    if _looks_like_a_file(name):
        return UsageError(
            f"{quote(name)} is a path. Give a variant's name, as `tuple-out variants` lists it."
        )
    names = [*presets_in(built_in_folder), *presets_in(own_folder)]
    with_that_word = [known for known in names if name.lower() in plain_key(known).split("_")]
    advice = _note_on_file(name) or suggest(name, with_that_word or names)
    return UsageError(f"There is no variant {quote(name)}. {advice}")


def _note_on_file(name: str) -> str:
    """Point to a file that was meant to be this preset, but has another ending or place."""
    file = Path(f"{name}.toml")
    if os.path.isfile(file):  # noqa: PTH113 - never raises
        return f"To use the file in this folder, give its whole name: {visible(file)}"
    with suppress(NoHomeError):
        if note := note_on_ending(own_folder() / file):
            return note
    return note_on_ending(file)


def read_preset(path: Path, source: str | None = None) -> Preset:
    """Read a preset file. Messages call it `source`, or else by its path."""
    source = source or visible(path)
    keys = _parse(read_text(path, MAX_PRESET_BYTES), source)
    fields = Fields(keys, source)
    game = plain_name(fields.text("game", default_game()))
    description = " ".join(fields.text("description").split())
    return Preset(visible(path.stem), game, description, fields)


def _parse(text: str, source: str) -> Json:
    text = _SPECIAL_SPACES.sub(" ", text)
    too_deep = UsageError(f"{source}: nested too deeply. A preset is a flat list of key = value.")
    if any(re.match(_TOO_MANY_DOTS, line) for line in text.split("\n")):
        raise too_deep
    try:
        return tomli.loads(text)
    except RecursionError:
        raise too_deep from None
    except tomli.TOMLDecodeError as error:
        raise UsageError(f"{source}: {_explain_slip(error, text)}") from error
    except ValueError as error:
        raise UsageError(f"{source}: a number is far too long. Shorten it.") from error


def _explain_slip(error: tomli.TOMLDecodeError, text: str) -> str:
    """Name the line that is not TOML, the cause, and the likeliest way to mend it."""
    number = len(text.rstrip("\n").split("\n"))  # An error without a place is at the end.
    found = re.search(r"line (\d+)", str(error))
    if found:
        number = int(found[1])
    line = text.split("\n")[number - 1]
    before_comment = line.partition("#")[0]
    fix = next(fix for pattern, fix in _SLIPS if re.search(pattern, before_comment))
    cause = visible(str(error).partition(" (at ")[0])
    if re.match("Cannot (overwrite|declare|mutate|redefine)|Duplicate", cause):
        cause = "this key is given twice"
        fix = "Remove one."
    return f"line {number}, {quote(line)}: {cause}. {fix}"


# Making, changing and deleting a preset


def path_for_preset(name: str, force: bool) -> Path:
    """Say where a new preset of this name goes in the user's folder."""
    name = re.sub(" +", " ", name.removesuffix(".toml").strip(" "))
    _check_name(name)
    if _is_reserved(name):
        raise UsageError(f"{quote(name)} is a built-in variant. Choose another name.")
    own = _file_in(own_folder, name)
    if own and not force:
        raise UsageError(f"You already have a variant {quote(name)}. Add --force to replace it.")
    return own or own_folder() / f"{name}.toml"


def _check_name(name: str) -> None:
    """Refuse a name that some system could not give to a file."""
    has_bad_sign = UNSAFE.search(name) or set(name) & set(_NOT_IN_FILE_NAMES)
    if has_bad_sign or not name[:1].isalnum() or len(name) > _LONGEST_NAME:
        raise UsageError(
            f"{quote(name)} cannot name a variant. Start with a letter or a digit, and use up to "
            f"{_LONGEST_NAME} characters, without {' '.join(_NOT_IN_FILE_NAMES)}"
        )
    if _WINDOWS_DEVICES.fullmatch(name.partition(".")[0].strip()):
        raise UsageError(f"{quote(name)} cannot name a file on Windows. Choose another name.")


def files_to_edit(name: str) -> tuple[Path, Path]:
    """Give the file that an edit of this preset starts from, and the user's file that it makes."""
    own = _file_in(own_folder, name)
    built_in = _file_in(built_in_folder, name)
    if built_in and _is_reserved(name):
        copy_name = f"my-{built_in.stem}"
        copy = _file_in(own_folder, copy_name)
        if copy:
            raise UsageError(
                f"{quote(built_in.stem)} is built in, and you have a copy already. Edit that:\n"
                f"  {command_line('variants edit', copy_name)}"
            )
        return built_in, own_folder() / f"{copy_name}.toml"
    if own:
        return own, own
    if built_in:
        return built_in, own_folder() / built_in.name
    raise _unknown_name(name)


def file_to_delete(name: str) -> Path:
    own = _file_in(own_folder, name)
    if own:
        return own
    if _file_in(built_in_folder, name):
        raise UsageError(f"{quote(name)} is built in. Only a variant of your own can be deleted.")
    raise _unknown_name(name)


def write_preset(path: Path, keys: Json, force: bool) -> Path:
    """Write a preset, and give its path. That is another if somebody has just taken this one."""
    import tomli_w

    # Each table gets a [[header]], since no other can be added by hand to a list written inline.
    plain_keys = {}
    tables = ""
    for key, value in keys.items():
        if isinstance(value, list) and all(isinstance(item, dict) for item in value):
            for table in value:
                tables += f"\n[[{key}]]\n{tomli_w.dumps(table)}"
        else:
            plain_keys[key] = value
    data = (tomli_w.dumps(plain_keys) + tables).encode(errors="replace")
    if len(data) > MAX_PRESET_BYTES:
        raise UsageError(
            f"The preset would pass the limit of {MAX_PRESET_BYTES // 1024} KB. Shorten it."
        )
    if not force:
        path = free_path(path)
    try:
        replace_file(path, data)
    except OSError as error:
        raise TupleOutError(f"Cannot write {visible(path)}: {reason(error)}.") from error
    return path
