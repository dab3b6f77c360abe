"""The best scores that a finished game beats."""

from pathlib import Path

from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.names import name_key
from tuple_out_cli.core.text import visible
from tuple_out_cli.records.index.summary import Feat
from tuple_out_cli.records.reader import LogReader
from tuple_out_cli.records.record import RecordHeader, may_set_high_score
from tuple_out_cli.records.stats.selection import Selection


def new_bests(log: Path, game: AnyGame, rules: object, finished: RecordHeader) -> list[str]:
    """People's new bests under these rules. A batch of bot games must not put them out of reach."""
    sign = -1 if game.low_score_wins else 1
    people = [entry for entry in finished.players if entry.is_person]
    is_feat = game.low_score_wins or any(entry.score for entry in people)
    if not (
        people
        and is_feat
        and game.announces_records
        and may_set_high_score(finished.undos, finished.players)
    ):
        return []
    bests: dict[str, Feat] = {}
    selection = Selection(LogReader(log), game.name, humans=True, uncounted_too=True)
    for part in selection.reader.each_part():
        for context in selection.contexts(part):
            if selection.rule_set(context).rules == rules:
                for player in context.players:
                    for feat in player.high_scores if player.is_person else ():
                        is_better = (
                            player.key not in bests
                            or sign * feat.figure > sign * bests[player.key].figure
                        )
                        if is_better and feat.id != finished.id:
                            bests[player.key] = feat
    holder = max(bests.values(), key=lambda feat: sign * feat.figure, default=None)
    top = max(sign * entry.score for entry in finished.players)
    news = []
    for entry in people:
        own = bests.get(name_key(entry.name))
        if sign * entry.score == top and holder is None and entry.result != "loss":
            news.append(f"New record: {entry.name} sets the score to beat, {entry.score:,}.")
        elif holder is not None and sign * entry.score == top > sign * holder.figure:
            news.append(
                f"New record! {entry.name} scored {entry.score:,}, beating "
                f"{holder.figure:,} by {visible(holder.name)}."
            )
        elif own is not None and sign * entry.score > sign * own.figure:
            news.append(f"Personal best for {entry.name}: {entry.score:,} (it was {own.figure:,}).")
    return news
