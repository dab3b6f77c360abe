"""Players' histories: their results, and what their moves gave away."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from tuple_out_cli.records.stats.profile import Profile
from tuple_out_cli.ui.plots import add_legend, line_style

_MOST_POINTS = 2000
_WINDOW = 10


def draw_history(figure: Figure, profiles: Sequence[Profile]) -> None:
    has_skill = any(each.skill for each in profiles)
    figure.set_size_inches(8, 6.5 if has_skill else 4)
    figure.set_layout_engine("constrained")
    panels = figure.subplots(2 if has_skill else 1, squeeze=False)[:, 0]
    lines = []
    for place, profile in enumerate(profiles):
        results = np.frombuffer((profile.in_person or profile).results.replace(b"s", b""), np.uint8)
        games = np.arange(1, len(results) + 1)
        rates, step = (results == ord("w")).cumsum() / games, len(games) // _MOST_POINTS + 1
        look = line_style(place) | {"marker": "." if len(games) < 40 else ""}
        lines += panels[0].plot(games[::step], rates[::step], **look)
        if profile.skill:
            errors = np.array(profile.skill.errors)
            games = np.arange(1, len(errors) + 1)
            recent = np.convolve(errors, np.ones(_WINDOW))[: len(errors)] / np.minimum(
                games, _WINDOW
            )
            panels[1].plot(games, errors, ".", color=look["color"], alpha=0.3)
            panels[1].plot(games, recent, **line_style(place))
    titles = (
        "Win rate so far",
        f"Chance to win given away, in each game and over the last {_WINDOW}",
    )
    for panel, title in zip(panels, titles, strict=False):
        panel.set_title(title, loc="left", weight="bold")
        panel.set_ylim(bottom=0)
        panel.set_xlabel("Games played")
        panel.yaxis.set_major_formatter(PercentFormatter(1))
        panel.xaxis.set_major_locator(MaxNLocator(integer=True))
    add_legend(figure, lines, [each.name for each in profiles])
