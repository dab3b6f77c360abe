"""How a player has done at each challenge."""

from tuple_out_cli.games.fort_boyard.history import ChallengeStatistics
from tuple_out_cli.screens.tables import show_table
from tuple_out_cli.screens.terminal import Terminal, percent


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
