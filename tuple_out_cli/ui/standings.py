"""This shows the summary of a run of games."""

from tuple_out_cli.core.text import counted
from tuple_out_cli.table.batch import Summary
from tuple_out_cli.table.run import AnyRun
from tuple_out_cli.ui.terminal import Terminal, percent, show_table


def show_summary(terminal: Terminal, run: AnyRun, summary: Summary) -> None:
    terminal.heading(
        f"{counted(summary.games, 'game')} of {run.game.title}", note=run.variant.label
    )
    rules = run.game.summarize(run.rules)
    if rules != run.variant.label:
        terminal.say(rules, indent=2)
    if summary.games:
        _show_results(terminal, summary)
    if run.deals.script is None:
        start = f", from game {run.deals.numbers.start}" if run.deals.numbers.start > 1 else ""
        terminal.say((f"Seed {run.deals.seed}{start}.", "dim"), indent=2)


def interval_text(interval: tuple[float, float] | None, decimals: int = 1) -> str:
    if interval is None:
        return ""
    low, high = interval
    return f"{low * 100:.{decimals}f}-{high * 100:.{decimals}f}%"


def _show_results(terminal: Terminal, summary: Summary) -> None:
    decimals = 1 if summary.games < 100_000 else 2
    rows = []
    for player in summary.players:
        interval = interval_text(player.interval, decimals)
        counts = (f"{count:,}" for count in (player.counts.wins, player.counts.ties))
        rate = percent(player.counts.win_rate, decimals)
        rows.append([player.name, *counts, rate, interval, f"{player.average:,.1f}"])
    terminal.line()
    show_table(terminal, ["Player", "Wins", "Ties", "Win rate", "95% interval", "Average"], rows)
    terminal.line()
    if summary.verdict:
        terminal.say((summary.verdict, "bold"), indent=2)
        first = percent(summary.first_player_win_rate, decimals)
        terminal.say(f"Whoever started won {first} of the games.", indent=2)
