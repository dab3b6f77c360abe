"""These words are about a table and its evening, on a terminal and on a page alike."""

from collections.abc import Sequence

from tuple_out_cli.core.players import Player
from tuple_out_cli.core.text import counted, listed
from tuple_out_cli.table.run import Lineup
from tuple_out_cli.table.saves import SeriesScore

_MOST_PLAYERS_SHOWN = 8


def tally_sentence(players: Sequence[Player], score: SeriesScore, is_over: bool) -> str:
    """Say how the evening stands."""
    if not score.played:
        assert score.match is not None
        needed = counted(score.match.wins_needed, "game")
        return f"Best of {score.match.best_of}: the first to win {needed} takes it."

    entries = []
    for place in sorted(range(len(players)), key=lambda place: -score.wins[place]):
        if score.wins[place] or len(players) <= _MOST_PLAYERS_SHOWN:
            entries.append(f"{players[place].name} {score.wins[place]}")
    tally = ", ".join(entries) or "none"
    if not is_over:
        return f"Game {score.played + 1}. Wins so far: {tally}."
    ending = f"Wins in {counted(score.played, 'game')}: {tally}."
    if score.match and score.is_decided and max(score.wins) < score.match.wins_needed:
        return f"Too many ties: the series ends undecided. {ending}"
    return ending


def head_start_sentence(lineup: Lineup) -> str:
    starts = zip(lineup.players, lineup.starts, strict=True)
    parts = [f"{player.name} starts on {start:,}" for player, start in starts if start]
    return f"Head start: {listed(parts)}." if parts else ""


def stand_in_sentence(heir: Player) -> str:
    if heir.is_person:
        return f"{heir.name} is back."
    return f"{heir.agent} plays for {heir.name} from here on."


def joining_sentence(names: Sequence[str], score: SeriesScore | None) -> str:
    when = "once this series is over" if score and score.is_under_way else "from the next game"
    return f"{listed(names)} {'joins' if len(names) == 1 else 'join'} {when}."
