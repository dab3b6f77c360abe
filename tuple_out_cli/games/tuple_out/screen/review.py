"""A game's review: the win chance turn by turn, each mistake, and luck apart from skill."""

from typing import NamedTuple

from tuple_out_cli.games.tuple_out.coaching.review import Review
from tuple_out_cli.games.tuple_out.engine import starting_on
from tuple_out_cli.games.tuple_out.rules import Rules
from tuple_out_cli.games.tuple_out.screen.coach import Coach
from tuple_out_cli.games.tuple_out.wording import name_move
from tuple_out_cli.ui.screen import Stage
from tuple_out_cli.ui.terminal import Part, show_table

_MOST_MOMENTS = 30
_CHART_TITLES = {
    "chance": "Win chance",
    "turns": "Turns still to play",
    "points": "Final score to expect",
}


class _Moment(NamedTuple):
    label: str
    values: list[float]  # There is one for each seat.


def show_review(stage: Stage[Rules], review: Review) -> None:
    terminal = stage.station.terminal
    names = [player.name for player in stage.lineup.players]
    coach = Coach(terminal, stage.variant.rules, names, starting_on(stage.lineup.starts))
    terminal.heading(_CHART_TITLES[coach.unit], note="after each turn")
    moments = _moments_to_chart(review, names)
    if len(names) > 2:
        _chart_each_player(coach, moments)
    else:
        _chart_each_moment(coach, moments)
    _show_mistakes(coach, review)
    _show_luck_and_skill(coach, review)
    coach.admit_estimates()


def _moments_to_chart(review: Review, names: list[str]) -> list[_Moment]:
    """Give the start and each turn's end or, of a long game, an even spread of those."""
    moments = [_Moment("Start", [player.start for player in review.players])]
    for turn, values in enumerate(review.after_turns):
        earlier_rounds, seat = divmod(turn, len(names))
        moments.append(_Moment(f"{earlier_rounds + 1}. {names[seat]}", values))
    if len(moments) <= _MOST_MOMENTS:
        return moments
    last = len(moments) - 1
    return [moments[row * last // (_MOST_MOMENTS - 1)] for row in range(_MOST_MOMENTS)]


def _chart_each_moment(coach: Coach, moments: list[_Moment]) -> None:
    """Show a row for each moment, with a bar for the first player's value."""
    terminal = coach.terminal
    full_bar = 1.0
    if coach.unit != "chance":
        full_bar = max(abs(moment.values[0]) for moment in moments) or 1
    rows = []
    for moment in moments:
        first, *others = moment.values
        row: list[Part] = [moment.label, coach.value_text(first)]
        if not terminal.plain:
            row.append(terminal.bar(abs(first) / full_bar, terminal.width // 2 - 8, "cyan"))
        row += [coach.value_text(value) for value in others]
        rows.append(row)
    headers = ["", coach.names[0]]
    if not terminal.plain:
        headers.append("")
    headers += coach.names[1:]
    show_table(terminal, headers, rows)


def _chart_each_player(coach: Coach, moments: list[_Moment]) -> None:
    terminal = coach.terminal
    rows: list[list[Part]] = []
    for seat, name in enumerate(coach.names):
        chances = [moment.values[seat] for moment in moments]
        if terminal.plain:
            rows.append([name, " ".join(f"{chance:.0%}" for chance in chances)])
        else:
            rows.append([name, (terminal.sparkline(chances, 0, 1), "cyan")])
    show_table(terminal, ["", ""], rows, left=(0, 1))


def _show_mistakes(coach: Coach, review: Review) -> None:
    terminal = coach.terminal
    terminal.heading("Mistakes")
    visible = [mistake for mistake in review.mistakes if coach.is_visible(mistake)]
    if not review.mistakes:
        terminal.say("None: every move was the best one.", indent=2)
    elif not visible:
        terminal.say("None: every move was the best one, or as good as.", indent=2)
    for mistake in visible:
        dice = " ".join(map(str, mistake.dice))
        terminal.say(
            (f"Round {mistake.round}, {mistake.name}", "bold"),
            f" held {dice} and chose to {name_move(mistake.played)}. ",
            (f"Better: {name_move(mistake.better)}.", "green"),
            indent=2,
        )
        terminal.say(coach.explain(mistake), indent=4)


def _show_luck_and_skill(coach: Coach, review: Review) -> None:
    coach.terminal.heading("Luck and skill")
    # Between two players, the other's row already says what their turns did.
    shows_others = len(review.players) > 2
    if shows_others:
        headers = ["Player", "Start", "Own luck", "Own mistakes", "Others' turns", "End"]
    else:
        headers = ["Player", "At the start", "Luck of own rolls", "Lost by mistakes", "At the end"]
    rows = []
    for player, end in zip(review.players, review.after_turns[-1], strict=True):
        row: list[Part] = [player.name, coach.value_text(player.start)]
        row.append((coach.change_text(player.luck), "green" if player.luck >= 0 else "red"))
        row.append(coach.loss_text(player.errors))
        if shows_others:
            row.append(coach.change_text(player.others))
        row.append(coach.value_text(end))
        rows.append(row)
    show_table(coach.terminal, headers, rows)
