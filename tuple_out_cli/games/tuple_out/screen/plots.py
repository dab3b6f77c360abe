"""What `--plot` draws of a recorded game and of a tournament."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from tuple_out_cli.core.variant import Variant
from tuple_out_cli.games.tuple_out.coaching.review import Review
from tuple_out_cli.games.tuple_out.contests.ranking import TournamentReport
from tuple_out_cli.games.tuple_out.engine import Step
from tuple_out_cli.games.tuple_out.flow import Position
from tuple_out_cli.games.tuple_out.game import GAME
from tuple_out_cli.games.tuple_out.record import scored_turns
from tuple_out_cli.games.tuple_out.rules import Rules
from tuple_out_cli.games.tuple_out.screen.tournament_report import tournament_title
from tuple_out_cli.games.tuple_out.solver.limits import turn_is_solvable
from tuple_out_cli.records.record import RecordHeader
from tuple_out_cli.ui.plots import COLOURS, GREY, Page, add_legend, add_title, lettering, line_style
from tuple_out_cli.ui.screen import result_sentence


def plot_game(
    page: Page, variant: Variant[Rules], header: RecordHeader, steps: Sequence[Step]
) -> None:
    """Draw a game's scores and, where they can be worked out, its chances to win."""
    names = [entry.name for entry in header.players]
    review = None
    if len(names) > 1 and turn_is_solvable(variant.rules):
        review = GAME.review(variant.rules, steps, names)
    page.draw(lambda figure: _draw_game(figure, variant, header, steps, review))


def _draw_game(
    figure: Figure,
    variant: Variant[Rules],
    header: RecordHeader,
    steps: Sequence[Step],
    review: Review | None,
) -> None:
    turns = scored_turns(steps)
    history = [steps[0].before.scores, *(turn.after.position.scores for turn in turns)]
    names = [entry.name for entry in header.players]
    rounds = _rounds_played([turn.position for turn in turns])
    figure.set_layout_engine("constrained")
    if review:
        figure.set_size_inches(8, 6.5)
        top, bottom = figure.subplots(2, sharex=True)
        _draw_chances(bottom, review, last_round=rounds[-1])
    else:
        figure.set_size_inches(8, 4)
        top = bottom = figure.subplots()

    lines = []
    for seat in range(len(names)):
        own_scores = [scores[seat] for scores in history]
        lines += top.plot(rounds, own_scores, drawstyle="steps-post", **line_style(seat))
    if variant.rules.target:
        top.axhline(variant.rules.target, color=GREY, linewidth=0.8, linestyle=":")
    add_title(top, f"{result_sentence(header, GAME.how_won(steps[-1]))} ({variant.label})")
    top.set_ylabel("Score (the lowest wins)" if variant.rules.lowest_wins else "Score")
    bottom.set_xlabel("Rounds played")
    bottom.xaxis.set_major_locator(MaxNLocator(integer=True))
    add_legend(figure, lines, names)


def _rounds_played(turns: Sequence[Position]) -> list[float]:
    """Say how many rounds were played at the start, and after each turn. A play-off's come last."""
    rounds = [0.0]
    for turn in turns:
        share = 1 / len(turn.scores)
        rounds.append(
            rounds[-1] + share if turn.play_off else turn.round - 1 + (turn.seat + 1) * share
        )
    return rounds


def _draw_chances(axes: Axes, review: Review, last_round: float) -> None:
    rounds = _rounds_played(review.turns)
    if rounds[-1] > last_round:
        axes.axvspan(last_round, rounds[-1], color=GREY, alpha=0.15, linewidth=0)
        axes.text(last_round, 1.03, "Play-off", verticalalignment="bottom")
    for seat, player in enumerate(review.players):
        after_turns = [chances[seat] for chances in review.after_turns]
        axes.plot(rounds, [player.start, *after_turns], **line_style(seat))
    axes.set_ylabel("Chance to win" if review.exact else "Chance to win, estimated")
    axes.set_ylim(-0.02, 1.02)
    axes.yaxis.set_major_formatter(PercentFormatter(1))


def draw_ranking(figure: Figure, report: TournamentReport, label: str) -> None:
    figure.set_size_inches(8, 1.6 + 0.28 * len(report.players))
    figure.set_layout_engine("constrained")
    axes = figure.subplots()
    axes.axvline(0.5, color=GREY, linewidth=0.8, linestyle=":")
    names = []
    for row, player in enumerate(report.players, 1):
        if player.interval:
            colour = COLOURS[0] if player.is_own else GREY
            axes.plot(player.interval, [row, row], color=colour, linewidth=2)
            axes.plot([player.score], [row], "o", color=colour)
        if player.withdrawn:
            names.append(f"{lettering(player.name)} (withdrawn)")
        else:
            names.append(f"{lettering(player.name)}  {player.score:.1%}")
    axes.set_yticks(range(1, len(names) + 1), names)
    axes.set_ylim(len(names) + 0.6, 0.4)
    axes.grid(axis="y", color="#e6e6e6")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    if report.exact:
        axes.set_xlabel("Score with the luck taken out, and its 95% interval")
    else:
        axes.set_xlabel("Score by results, and its 95% interval")
    add_title(axes, f"{tournament_title(report)} ({label})")
