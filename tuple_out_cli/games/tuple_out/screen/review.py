"""A game's review: the win chance turn by turn, each mistake, and luck apart from skill."""

from typing import NamedTuple

from tuple_out_cli.games.tuple_out.coaching.habits import what_was_wrong
from tuple_out_cli.games.tuple_out.coaching.review import Mistake, Review
from tuple_out_cli.games.tuple_out.rules import Rules, spaced
from tuple_out_cli.games.tuple_out.screen.coach import Coach
from tuple_out_cli.games.tuple_out.wording import name_move
from tuple_out_cli.ui.screen import Stage
from tuple_out_cli.ui.terminal import Part, Terminal, percent, show_table

_MOST_MOMENTS = 30
_CLEAR_LUCK = 0.1  # Less than this, in a chance, in turns or in points, is not worth a word.
_CHART_TITLES = {
    "chance": "Win chance",
    "turns": "Turns still to play",
    "points": "Final score to expect",
}


class _Moment(NamedTuple):
    label: str
    values: list[float]  # There is one for each seat.


def _when(mistake: Mistake) -> str:
    if isinstance(mistake.play_off, int):
        return f"play-off round {mistake.play_off}"
    return f"round {mistake.round}"


# The short review


def show_short_review(terminal: Terminal, stage: Stage[Rules], review: Review, count: int) -> None:
    """Tell the costliest moves of the people at the table or, where there are none, the bots'."""
    coach = Coach.of_game(terminal, stage)
    luck = _luck_sentence(review)
    if luck:
        terminal.say_indented(luck)
    people = [player.name for player in stage.lineup.players if player.is_person]
    mistakes = [each for each in review.mistakes if not people or each.name in people]
    worst_of_kind: dict[str, Mistake] = {}
    for mistake in sorted(mistakes, key=lambda mistake: -mistake.cost):
        if coach.is_costly(mistake):
            kind = what_was_wrong(mistake.played, mistake.better)
            worst_of_kind.setdefault(kind.to_person, mistake)
    if not worst_of_kind:
        who = "Nobody made a"
        if len(people) == 1:
            who = f"{people[0]} made no"
        elif people:
            who = "No person made a"
        terminal.say_indented((f"{who} move that cost much. Well played!", "green"))
    for title, mistake in list(worst_of_kind.items())[:count]:
        terminal.gap()
        terminal.say_indented((title, "bold"), (f" ({_when(mistake)})", "dim"))
        terminal.say_indented(
            f"{mistake.name} had {spaced(mistake.dice)} and chose to {name_move(mistake.played)}. ",
            (f"Better: {name_move(mistake.better)}.", "green"),
        )
        terminal.say_indented(_cost_sentence(coach, mistake))
    coach.admit_estimates()


def _cost_sentence(coach: Coach, mistake: Mistake) -> str:
    if coach.unit != "chance":
        return f"That costs {coach.loss_text(mistake.cost)}, on average."
    return (
        f"Chance to win: {percent(mistake.better_value)} fell to {percent(mistake.played_value)}."
    )


def _luck_sentence(review: Review) -> str | None:
    luckiest, *others = sorted(review.players, key=lambda player: -player.luck)
    if others:
        if luckiest.luck - others[0].luck >= _CLEAR_LUCK:
            return f"{luckiest.name} had the best luck with the dice."
    elif luckiest.luck >= _CLEAR_LUCK:
        return "The dice were kinder than usual."
    elif luckiest.luck <= -_CLEAR_LUCK:
        return "The dice were less kind than usual."
    return None


# The whole review


def show_review(stage: Stage[Rules], review: Review) -> None:
    terminal = stage.station.terminal
    coach = Coach.of_game(terminal, stage)
    names = list(coach.names)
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
    for turn, values in zip(review.turns, review.after_turns, strict=True):
        when = "Play-off:" if turn.play_off else f"{turn.round}."
        moments.append(_Moment(f"{when} {names[turn.seat]}", values))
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
        terminal.say(
            (f"{_when(mistake).capitalize()}, {mistake.name}", "bold"),
            f" held {spaced(mistake.dice)} and chose to {name_move(mistake.played)}. ",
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
