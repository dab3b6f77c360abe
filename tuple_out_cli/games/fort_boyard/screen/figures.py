"""How a player has done at each challenge."""

from tuple_out_cli.games.fort_boyard.record import ChallengeStatistics
from tuple_out_cli.ui.terminal import Terminal, percent, show_table


def show_figures(terminal: Terminal, figures: ChallengeStatistics) -> None:
    rows = [
        [
            each.challenge,
            f"{each.attempted:,}",
            f"{each.won:,}",
            percent(each.won / each.attempted),
        ]
        for each in figures.challenges
    ]
    if rows:
        terminal.heading("By challenge")
        show_table(terminal, ["Challenge", "Attempted", "Won", "Rate"], rows)
