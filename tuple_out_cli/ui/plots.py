"""The one way that a figure reaches a file."""

import logging
import os
import warnings
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tuple_out_cli.core.errors import TupleOutError, UsageError, reason
from tuple_out_cli.core.files import replace_file, user_path
from tuple_out_cli.core.progress import long_task
from tuple_out_cli.core.shell import install_command
from tuple_out_cli.core.text import listed, quote, visible
from tuple_out_cli.ui.terminal import warn

if TYPE_CHECKING:
    from matplotlib.figure import Figure

KINDS = (".pdf", ".png", ".svg")
# Okabe and Ito's colours, which stay apart for colour-blind readers.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
GREY = "#595959"
_STYLE = {
    "text.parse_math": False,  # a $ in a name is a $
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "savefig.dpi": 150,
}


def line_style(place: int) -> dict[str, Any]:
    """Lines differ in their dashes too, for a page printed in grey."""
    return {"color": COLOURS[place % len(COLOURS)], "linestyle": ("-", "--", "-.", ":")[place % 4]}


def add_legend(figure: "Figure", lines: Sequence[Any], names: Sequence[str]) -> None:
    legend = figure.legend(
        lines,
        ["."] * len(lines),
        loc="outside right upper",
        frameon=False,
        ncols=len(lines) // 20 + 1,
    )
    # Given at once, a name that starts with an underscore would be left out.
    for label, name in zip(legend.get_texts(), names, strict=True):
        label.set_text(visible(name))


class Page:
    """Refuses at once what it could not draw later, so that no work is lost."""

    def __init__(self, path: Path) -> None:
        self._path = path = user_path(path)
        self._lacks_letters = False
        if path.suffix.lower() not in KINDS:
            raise UsageError(
                f"--plot takes a file that ends in {listed(KINDS, 'or')}, not {quote(path.name)}."
            )
        if not os.path.isdir(path.parent) or os.path.isdir(path):  # noqa: PTH112 - never raises
            problem = "it is a folder" if os.path.isdir(path) else "its folder is not there"  # noqa: PTH112
            raise UsageError(f"Cannot write {visible(path)}: {problem}.")
        if find_spec("matplotlib") is None:
            raise UsageError(
                "--plot needs matplotlib, which is the extra tuple-out[plot]. Install it with:\n"
                f"  {install_command('matplotlib')}"
            )

    def draw(self, drawing: "Callable[[Figure], None]") -> None:
        logging.getLogger("matplotlib").setLevel(logging.ERROR)
        with long_task("Drawing"), warnings.catch_warnings(record=True) as complaints:
            warnings.simplefilter("always")
            from matplotlib import style
            from matplotlib.figure import Figure

            with style.context(["default", _STYLE]):  # a user's own settings might need LaTeX
                drawing(figure := Figure())
                figure.savefig(data := BytesIO(), format=self._path.suffix.lower()[1:])
        self._lacks_letters = any("missing from" in str(each.message) for each in complaints)
        try:
            replace_file(self._path, data.getvalue())
        except OSError as error:
            raise TupleOutError(f"Cannot write {visible(self._path)}: {reason(error)}.") from error

    def announce(self) -> None:
        warn(visible(self._path), "Drawn")
        if self._lacks_letters and self._path.suffix.lower() != ".svg":
            warn("The figure's font lacks some of its letters. A .svg file shows them.")


def page_for(path: Path | None) -> Page | None:
    return None if path is None else Page(path)
