"""A tournament's ranking, with its intervals."""

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from tuple_out_cli.core.text import counted, visible
from tuple_out_cli.runs.tournament.ranking import TournamentReport
from tuple_out_cli.screens.plots.page import COLOURS, GREY


def draw_ranking(figure: Figure, report: TournamentReport, label: str) -> None:
    figure.set_size_inches(8, 1.6 + 0.28 * len(report.players))
    figure.set_layout_engine("constrained")
    axes = figure.subplots()
    axes.axvline(0.5, color=GREY, linewidth=0.8, linestyle=":")
    for player in report.players:
        if player.interval:
            colour = COLOURS[0] if player.is_own else GREY
            axes.plot(player.interval, [player.rank] * 2, color=colour, linewidth=2)
            axes.plot([player.score], [player.rank], "o", color=colour)
    names = [
        visible(each.name) + (" (withdrawn)" if each.withdrawn else f"  {each.score:.1%}")
        for each in report.players
    ]
    axes.set_yticks([player.rank for player in report.players], names)
    axes.set_ylim(len(names) + 0.6, 0.4)
    axes.grid(axis="y", color="#e6e6e6")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    luck = "with the luck taken out" if report.exact else "by results"
    axes.set_xlabel(f"Score {luck}, and its 95% interval")
    title = f"Against {report.against}" if report.against else "Tournament"
    axes.set_title(
        visible(f"{title}: {counted(report.games, 'game')} ({label})"), loc="left", weight="bold"
    )
