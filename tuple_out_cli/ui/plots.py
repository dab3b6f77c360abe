"""This puts a figure in a file, and draws the one that every game has: players' histories."""

import logging
import os
import re
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tuple_out_cli.core.errors import TupleOutError, UsageError, reason
from tuple_out_cli.core.files import replace_file, user_path
from tuple_out_cli.core.progress import long_task
from tuple_out_cli.core.shell import install_command
from tuple_out_cli.core.text import listed, quote, visible
from tuple_out_cli.ui.terminal import ReaderWatch, warn

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from tuple_out_cli.records.stats.profile import Profile

KINDS = (".pdf", ".png", ".svg")
# These are Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
GREY = "#595959"
_DASHES = ("-", "--", "-.", ":")
_MOST_POINTS = 2000
_RECENT_GAMES = 10
_FONT = "DejaVu Sans"  # This one comes with matplotlib.
_RIGHT_TO_LEFT_WORD = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+"
_RIGHT_TO_LEFT = f"{_RIGHT_TO_LEFT_WORD}(?:[ \u200c]{_RIGHT_TO_LEFT_WORD})*"
_LEFT_TO_RIGHT_MARK = "\u200e"
_STYLE = {
    "text.parse_math": False,  # A $ in a name is not mathematics.
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "savefig.dpi": 150,
}


def line_style(index: int) -> dict[str, Any]:
    """Lines differ in their dashes too, for a page printed in grey."""
    return {"color": COLOURS[index % len(COLOURS)], "linestyle": _DASHES[index % len(_DASHES)]}


def lettering(words: str) -> str:
    """Make text fit to draw. An Arabic or Hebrew name must not turn its sentence around."""
    marked = rf"{_LEFT_TO_RIGHT_MARK}\g<0>{_LEFT_TO_RIGHT_MARK}"
    return re.sub(_RIGHT_TO_LEFT, marked, visible(words))


def add_title(axes: "Axes", words: str) -> None:
    # Wrapping reads mathematics whatever the style says, so here each $ is escaped instead.
    title = lettering(words).replace("$", r"\$")
    axes.set_title(title, loc="left", weight="bold", wrap=True, parse_math=True)


def add_legend(figure: "Figure", lines: Sequence[Any], names: Sequence[str]) -> None:
    legend = figure.legend(
        lines,
        ["."] * len(lines),
        loc="outside right center",
        frameon=False,
        ncols=len(lines) // 20 + 1,
    )
    # Given at once, a name that starts with an underscore would be left out.
    for label, name in zip(legend.get_texts(), names, strict=True):
        label.set_text(lettering(name))


class Page:
    """This is a file to draw in. It refuses at once what would fail later, so no work is lost."""

    def __init__(self, path: Path) -> None:
        path = user_path(path)
        self._path = path
        self._note = ""
        if path.suffix.lower() not in KINDS:
            raise UsageError(
                f"--plot takes a file that ends in {listed(KINDS, 'or')}, not {quote(path.name)}."
            )
        if os.path.isdir(path):  # noqa: PTH112 - this one never raises
            raise UsageError(f"Cannot write {visible(path)}: it is a folder.")
        if not os.path.isdir(path.parent):  # noqa: PTH112
            raise UsageError(f"Cannot write {visible(path)}: its folder is not there.")
        if find_spec("matplotlib") is None:
            raise UsageError(
                "--plot needs matplotlib, which is the extra tuple-out[plot]. Install it with:\n"
                f"  {install_command('matplotlib')}"
            )
        ReaderWatch.has_files_to_write = True
        # A notebook names a backend that may not be installed here, and a file needs none.
        os.environ.pop("MPLBACKEND", None)
        logging.getLogger("matplotlib").setLevel(logging.ERROR)

    def draw(self, drawing: "Callable[[Figure], None]") -> None:
        kind = self._path.suffix.lower().removeprefix(".")
        with long_task("Drawing"):
            data, self._note = _picture(drawing, kind)
        try:
            replace_file(self._path, data)
        except OSError as error:
            raise TupleOutError(f"Cannot write {visible(self._path)}: {reason(error)}.") from error

    def announce(self) -> None:
        warn(visible(self._path), "Drawn")
        if self._note:
            warn(f"{self._note} A .svg file leaves the letters to its viewer.")


def _picture(drawing: "Callable[[Figure], None]", kind: str) -> tuple[bytes, str]:
    """Give the file's bytes, and a note if some of its letters will look wrong."""
    from matplotlib import __version_info__
    from matplotlib.text import Text

    figure, data, lacking = _attempt(drawing, kind, {})
    if kind == "svg":  # It keeps its text as text.
        return data, ""
    if lacking:
        # Type 42 cannot hold every font that a system may have.
        settings = {"font.family": [_FONT, *_fonts_with(lacking)], "pdf.fonttype": 3}
        figure, data, lacking = _attempt(drawing, kind, settings)
    if lacking:
        return data, f"No font here can draw {quote(''.join(sorted(lacking)))}."
    words = "".join(text.get_text() for text in figure.findobj(Text))
    if __version_info__ < (3, 11) and _LEFT_TO_RIGHT_MARK in words:
        return data, "Before version 3.11, matplotlib draws right-to-left names backwards."
    return data, ""


def _attempt(
    drawing: "Callable[[Figure], None]", kind: str, settings: dict[str, Any]
) -> tuple["Figure", bytes, set[str]]:
    """Draw once. Give the figure, the file's bytes, and the letters that its fonts lacked."""
    from matplotlib import style
    from matplotlib.figure import Figure

    data = BytesIO()
    with (
        warnings.catch_warnings(record=True, action="always") as complaints,
        style.context(["default", _STYLE, settings]),  # A user's own settings might need LaTeX.
    ):
        figure = Figure()
        drawing(figure)
        figure.savefig(data, format=kind)
    said = " ".join(str(complaint.message) for complaint in complaints)
    lacking = {chr(int(code)) for code in re.findall(r"Glyph (\d+)", said)}
    return figure, data.getvalue(), lacking


def _fonts_with(letters: set[str]) -> list[str]:
    """Find the system's fonts that have these letters, and give the names of their families."""
    from matplotlib import font_manager
    from matplotlib.ft2font import FT2Font

    families = []
    # Matplotlib's own list of fonts is a cache, which misses any that were installed since.
    for path in sorted(font_manager.findSystemFonts()):
        with suppress(OSError, RuntimeError):  # The font is damaged, or holds only pictures.
            font = FT2Font(path)
            if "LastResort" in font.family_name:  # This font of macOS has a box for every letter.
                continue
            found = {letter for letter in letters if font.get_char_index(ord(letter))}
            if found or font.family_name in families:  # Each weight has a file of its own.
                font_manager.fontManager.addfont(path)
            if found:
                families.append(font.family_name)
                letters = letters - found
    return families


def page_for(path: Path | None) -> Page | None:
    if path is None:
        return None
    return Page(path)


def draw_history(figure: "Figure", profiles: "Sequence[Profile]") -> None:
    """Draw each player's win rate and, where it is known, what their moves gave away."""
    import numpy as np
    from matplotlib.ticker import MaxNLocator, PercentFormatter

    titles = ["Win rate so far"]
    figure.set_size_inches(8, 4)
    if any(profile.skill for profile in profiles):
        titles.append(f"Chance to win given away, in each game and over the last {_RECENT_GAMES}")
        figure.set_size_inches(8, 6.5)
    figure.set_layout_engine("constrained")
    panels = figure.subplots(len(titles), squeeze=False)[:, 0]
    lines = []
    for index, profile in enumerate(profiles):
        look = line_style(index)
        results = profile.shown.results
        contests = results.replace(b"s", b"")  # Solo games have no winner.
        is_win = np.frombuffer(contests, np.uint8) == ord("w")
        games = np.arange(1, len(contests) + 1)
        rates = is_win.cumsum() / games
        step = len(games) // _MOST_POINTS + 1
        marker = "." if len(games) < 40 else ""
        lines += panels[0].plot(games[::step], rates[::step], marker=marker, **look)
        if profile.skill:
            errors = np.array(profile.skill.errors)
            games = np.arange(1, len(errors) + 1)
            recent_sums = np.convolve(errors, np.ones(_RECENT_GAMES))[: len(errors)]
            panels[1].plot(games, errors, ".", color=look["color"], alpha=0.3)
            panels[1].plot(games, recent_sums / np.minimum(games, _RECENT_GAMES), **look)
    for panel, title in zip(panels, titles, strict=True):
        panel.set_title(title, loc="left", weight="bold")
        panel.set_ylim(bottom=0)
        panel.set_xlabel("Games played")
        panel.yaxis.set_major_formatter(PercentFormatter(1))
        panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    add_legend(figure, lines, [profile.shown.name for profile in profiles])
