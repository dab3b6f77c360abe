"""The records that a finished game breaks."""

from pathlib import Path

from tuple_out_cli.core.run import Run
from tuple_out_cli.core.seats import HUMAN, name_key
from tuple_out_cli.core.text import visible
from tuple_out_cli.records.reader import LogReader
from tuple_out_cli.records.record import Entry, Head


def broken_records(log: Path, run: Run, finished: Head) -> list[str]:
    """People's new bests under these rules. A batch of bot games must not put them out of reach."""
    sign = -1 if run.game.low_score_wins else 1
    people = [entry for entry in finished.players if entry.is_person]
    is_feat = run.game.low_score_wins or any(entry.score for entry in people)
    if not (people and is_feat and run.game.announces_records):
        return []
    bests: dict[str, Entry] = {}
    for head, rule_set, _ in LogReader(log).games(containing=f'"{HUMAN}"'.encode()):
        if head.id != finished.id and head.game == run.game.name and rule_set.rules == run.rules:
            for entry in head.players:
                if entry.is_person:
                    best = bests.setdefault(name_key(entry.name), entry)
                    if sign * entry.score > sign * best.score:
                        bests[name_key(entry.name)] = entry
    holder = max(bests.values(), key=lambda entry: sign * entry.score, default=None)
    top = max(sign * entry.score for entry in finished.players)
    news = []
    for entry in people:
        own = bests.get(name_key(entry.name))
        if sign * entry.score == top and holder is None and entry.result != "loss":
            news.append(f"New record: {entry.name} sets the score to beat, {entry.score:,}.")
        elif holder is not None and sign * entry.score == top > sign * holder.score:
            news.append(
                f"New record! {entry.name} scored {entry.score:,}, beating "
                f"{holder.score:,} by {visible(holder.name)}."
            )
        elif own is not None and sign * entry.score > sign * own.score:
            news.append(f"Personal best for {entry.name}: {entry.score:,} (it was {own.score:,}).")
    return news
