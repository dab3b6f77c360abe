"""A game's review: the win chance turn by turn, each mistake, and luck apart from skill."""

from tuple_out_cli.games.tuple_out.coaching.review import Review
from tuple_out_cli.games.tuple_out.engine import starting_on
from tuple_out_cli.games.tuple_out.rules import Rules
from tuple_out_cli.games.tuple_out.screen.coach import Coach
from tuple_out_cli.games.tuple_out.wording import name_move
from tuple_out_cli.ui.screen import Stage
from tuple_out_cli.ui.terminal import Part, show_table

_CHART_ROWS = 30
_CHART_TITLES = {"turns": "Turns still to play", "points": "Final score to expect"}


def show_review(stage: Stage[Rules], review: Review) -> None:
    names = [player.name for player in stage.lineup.players]
    coach = Coach(
        stage.station.terminal, stage.variant.rules, names, starting_on(stage.lineup.starts)
    )
    ReviewScreen(coach, review).show()


class ReviewScreen:
    def __init__(self, coach: Coach, review: Review) -> None:
        self._coach, self._terminal, self._names = coach, coach.terminal, coach.names
        self._review = review

    def show(self) -> None:
        self._show_chart()
        self._show_mistakes()
        self._show_luck_and_skill()
        self._coach.admit_estimates()

    def _show_chart(self) -> None:
        terminal, names, coach = self._terminal, self._names, self._coach
        terminal.heading(_CHART_TITLES.get(coach.unit, "Win chance"), note="after each turn")
        moments = [("Start", [player.start for player in self._review.players])]
        for turn, values in enumerate(self._review.after_turns):
            moments.append((f"{turn // len(names) + 1}. {names[turn % len(names)]}", values))
        if len(moments) > _CHART_ROWS:
            last = len(moments) - 1
            moments = [moments[row * last // (_CHART_ROWS - 1)] for row in range(_CHART_ROWS)]
        if len(names) > 2:
            self._chart_players([values for _, values in moments])
            return
        full = 1 if coach.unit == "chance" else max(abs(values[0]) for _, values in moments) or 1
        rows: list[list[Part]] = []
        for label, (own, *rival) in moments:
            bar = (
                []
                if terminal.plain
                else [terminal.bar(abs(own) / full, terminal.width // 2 - 8, "cyan")]
            )
            rows.append([label, coach.value(own), *bar, *map(coach.value, rival)])
        over_bar = [] if terminal.plain else [""]
        show_table(terminal, ["", names[0], *over_bar, *names[1:]], rows)

    def _chart_players(self, moments: list[list[float]]) -> None:
        rows: list[list[Part]] = []
        for name, chances in zip(self._names, zip(*moments, strict=True), strict=True):
            if self._terminal.plain:
                rows.append([name, " ".join(f"{chance:.0%}" for chance in chances)])
            else:
                rows.append([name, (self._terminal.sparkline(chances, 0, 1), "cyan")])
        show_table(self._terminal, ["", ""], rows, left=(0, 1))

    def _show_mistakes(self) -> None:
        terminal = self._terminal
        terminal.heading("Mistakes")
        mistakes = list(filter(self._coach.is_visible, self._review.mistakes))
        if not mistakes:
            near = ", or as good as" if self._review.mistakes else ""
            terminal.say(f"None: every move was the best one{near}.", indent=2)
        for mistake in mistakes:
            dice = " ".join(map(str, mistake.dice))
            terminal.say(
                (f"Round {mistake.round}, {mistake.name}", "bold"),
                f" held {dice} and chose to {name_move(mistake.played)}. ",
                (f"Better: {name_move(mistake.better)}.", "green"),
                indent=2,
            )
            terminal.say(f"{mistake.why} {self._coach.cost(mistake)}", indent=4)

    def _show_luck_and_skill(self) -> None:
        coach, review = self._coach, self._review
        self._terminal.heading("Luck and skill")
        is_crowd = len(review.players) > 2  # with two, the other's row says it
        rows: list[list[Part]] = [
            [
                player.name,
                coach.value(player.start),
                (coach.amount(player.luck, "+z"), "green" if player.luck >= 0 else "red"),
                coach.amount(player.errors),
                *([coach.amount(player.others, "+z")] if is_crowd else []),
                coach.value(end),
            ]
            for player, end in zip(review.players, review.after_turns[-1], strict=True)
        ]
        headers = ["Player", "At the start", "Luck of own rolls", "Lost by mistakes", "At the end"]
        if is_crowd:
            headers = ["Player", "Start", "Own luck", "Own mistakes", "Others' turns", "End"]
        show_table(self._terminal, headers, rows)
