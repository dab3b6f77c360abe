"""This finds, reads and writes preset files."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import tomli

from tuple_out_cli.core.catalog import default_game, listings
from tuple_out_cli.core.errors import TupleOutError, UsageError, reason
from tuple_out_cli.core.fields import Fields, Json, plain_key, plain_name
from tuple_out_cli.core.files import NoHomeError, home, read_text, replace_file, user_path
from tuple_out_cli.core.text import quote, suggest, visible

SHARED_KEYS = ("description", "game")
MAX_PRESET_BYTES = 16 * 1024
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


def named_preset(name: str) -> Preset | None:
    for folder in folders_for(name):
        for known, path in presets_in(folder).items():
            if plain_key(known) != plain_key(name):
                continue
            if folder is built_in_folder:
                return read_preset(path, f"variant {visible(known)}")
            return read_preset(path)
    return None


def find_preset(name_or_file: str) -> Preset:
    preset = named_preset(name_or_file)
    if preset:
        return preset
    path = user_path(name_or_file)
    looks_like_a_file = path.suffix or len(path.parts) > 1
    if looks_like_a_file or os.path.isfile(path):  # noqa: PTH113 - never raises
        return read_preset(path)
    names = [*presets_in(built_in_folder), *presets_in(own_folder)]
    with_that_word = [name for name in names if name_or_file.lower() in name.split("-")]
    advice = suggest(name_or_file, with_that_word or names)
    raise UsageError(f"There is no variant {quote(name_or_file)}. {advice}")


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
    place = re.search(r"line (\d+)", str(error))
    if place:
        number = int(place[1])
    line = text.split("\n")[number - 1]
    before_comment = line.partition("#")[0]
    fix = next(fix for pattern, fix in _SLIPS if re.search(pattern, before_comment))
    cause = visible(str(error).partition(" (at ")[0])
    if re.match("Cannot (overwrite|declare|mutate|redefine)|Duplicate", cause):
        cause = "this key is given twice"
        fix = "Remove one."
    return f"line {number}, {quote(line)}: {cause}. {fix}"


def path_for_preset(name: str, force: bool) -> Path:
    """Say where a new preset of this name goes in the user's folder."""
    name = name.removesuffix(".toml")
    if not re.fullmatch(r"[^\W_][\w-]{0,39}", name) or _WINDOWS_DEVICES.fullmatch(name):
        raise UsageError(
            f"{quote(name)} cannot name a variant. Use up to 40 letters, digits and hyphens, "
            "as in my-rules."
        )
    if _is_reserved(name):
        raise UsageError(f"{quote(name)} is a built-in variant. Choose another name.")
    own = {plain_key(known): path for known, path in presets_in(own_folder).items()}
    if plain_key(name) in own and not force:
        raise UsageError(f"You already have a variant {quote(name)}. Add --force to replace it.")
    return own.get(plain_key(name), own_folder() / f"{name}.toml")


def write_preset(path: Path, keys: Json) -> None:
    import tomli_w

    data = tomli_w.dumps(keys).encode(errors="replace")
    if len(data) > MAX_PRESET_BYTES:
        raise UsageError(
            f"The preset would pass the limit of {MAX_PRESET_BYTES // 1024} KB. Shorten it."
        )
    try:
        replace_file(path, data)
    except OSError as error:
        raise TupleOutError(f"Cannot write {visible(path)}: {reason(error)}.") from error
