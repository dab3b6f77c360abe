"""The best scores that a finished game beats."""

from pathlib import Path

from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.names import name_key
from tuple_out_cli.core.seats import HUMAN
from tuple_out_cli.core.text import visible
from tuple_out_cli.records.reader import LogReader
from tuple_out_cli.records.record import Entry, RecordHeader


def new_bests(log: Path, game: AnyGame, rules: object, finished: RecordHeader) -> list[str]:
    """People's new bests under these rules. A batch of bot games must not put them out of reach."""
    sign = -1 if game.low_score_wins else 1
    people = [entry for entry in finished.players if entry.is_person]
    is_feat = game.low_score_wins or any(entry.score for entry in people)
    if not (people and is_feat and game.announces_records and finished.may_set_high_score):
        return []
    bests: dict[str, Entry] = {}
    for header, rule_set, _ in LogReader(log).games(containing=f'"{HUMAN}"'.encode()):
        if header.id != finished.id and header.game == game.name and rule_set.rules == rules:
            for entry in header.players:
                if entry.is_person and header.may_set_high_score:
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
