"""A game and a tournament, drawn for `--plot`."""

from collections.abc import Sequence

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from tuple_out_cli.core.text import counted, visible
from tuple_out_cli.games.tuple_out.coaching.review import Review
from tuple_out_cli.games.tuple_out.contests.ranking import TournamentReport
from tuple_out_cli.games.tuple_out.engine import Step
from tuple_out_cli.games.tuple_out.record import score_history
from tuple_out_cli.games.tuple_out.rules import Rules
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.ui.plots import COLOURS, GREY, add_legend, line_style
from tuple_out_cli.ui.screen import result_sentence


def draw_game(
    figure: Figure,
    header: RecordHeader,
    label: str,
    rules: Rules,
    steps: Sequence[Step],
    review: Review | None,
) -> None:
    figure.set_size_inches(8, 6.5 if review else 4)
    figure.set_layout_engine("constrained")
    top, *below = figure.subplots(2 if review else 1, sharex=True, squeeze=False)[:, 0]
    players, history = len(header.players), score_history(steps)
    rounds = [turn / players for turn in range(len(history))]
    lines = [
        top.plot(rounds, scores, drawstyle="steps-post", **line_style(seat))[0]
        for seat, scores in enumerate(zip(*history, strict=True))
    ]
    if rules.target:
        top.axhline(rules.target, color=GREY, linewidth=0.8, linestyle=":")
    top.set_title(
        visible(f"{result_sentence(header)} ({label})"), loc="left", weight="bold", wrap=True
    )
    top.set_ylabel("Score")
    if review:
        moments = [[player.start for player in review.players], *review.after_turns]
        for seat, chances in enumerate(zip(*moments, strict=True)):
            below[0].plot(rounds, chances, **line_style(seat))
        below[0].set_ylabel("Chance to win" if review.exact else "Chance to win, estimated")
        below[0].set_ylim(-0.02, 1.02)
        below[0].yaxis.set_major_formatter(PercentFormatter(1))
    bottom = below[0] if below else top
    bottom.set_xlabel("Rounds played")
    bottom.xaxis.set_major_locator(MaxNLocator(integer=True))
    add_legend(figure, lines, [entry.name for entry in header.players])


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
