"""What Fort Boyard shows for the shared commands: a game's screen, and a player's figures."""

from tuple_out_cli.games.fort_boyard.record import ChallengeStatistics
from tuple_out_cli.games.fort_boyard.rules import Rules
from tuple_out_cli.games.fort_boyard.screen.terminal import (
    AdventureScreen,
    PictureScreen,
    PlainScreen,
)
from tuple_out_cli.ui.game_screens import GameScreens
from tuple_out_cli.ui.screen import Stage
from tuple_out_cli.ui.terminal import Terminal, percent, show_table


class FortScreens(GameScreens[Rules]):
    def open(self, stage: Stage[Rules], story_told: bool = False) -> AdventureScreen:
        if stage.station.terminal.plain:
            return PlainScreen(stage, story_told)
        return PictureScreen(stage, story_told)

    def tell_figures(self, figures: ChallengeStatistics, skill: None) -> list[str]:
        return [f"Challenges won: {figures.challenges_won:,} of {figures.challenges_attempted:,}."]

    def show_figures(self, terminal: Terminal, figures: ChallengeStatistics) -> None:
        rows = []
        for count in figures.challenges:
            rate = percent(count.won / count.attempted)
            rows.append([count.challenge, f"{count.attempted:,}", f"{count.won:,}", rate])
        if rows:
            terminal.heading("By challenge")
            show_table(terminal, ["Challenge", "Attempted", "Won", "Rate"], rows)


SCREENS = FortScreens()
