"""Points that players begin with."""

from collections.abc import Sequence

from tuple_out_cli.core.errors import Spelling, UsageError, as_flag
from tuple_out_cli.core.players import EVEN, HeadStarts, Player, name_key
from tuple_out_cli.core.text import plain_typing, quote, suggest, whole_number
from tuple_out_cli.games.tuple_out.rules import Rules


def read_head_starts(
    wishes: Sequence[str], players: Sequence[Player], rules: Rules, spell: Spelling = as_flag
) -> HeadStarts:
    """From words such as "kit=15" and "even"."""
    flag, keys = spell("head_start"), [name_key(player.name) for player in players]
    given: dict[int, int] = {}
    by_seat: tuple[int, ...] = ()
    for wish in (part.strip() for text in wishes for part in plain_typing(text).split(",")):
        if wish.lower() == EVEN:
            from tuple_out_cli.games.tuple_out.coaching.even_starts import even_starts

            by_seat = even_starts(rules, len(players))
            continue
        name, _, number = wish.rpartition("=")
        if not name or (points := whole_number(number)) is None or points < 0:
            raise UsageError(
                f"{flag} takes a name and its points, as in kit=15, or {EVEN}, not {quote(wish)}."
            )
        if name_key(name) not in keys:
            advice = suggest(name, [player.name for player in players])
            raise UsageError(f"{flag}: {quote(name)} is not playing. {advice}")
        if given.setdefault(keys.index(name_key(name)), points) != points:
            raise UsageError(f"{flag} is given twice for {quote(name)}. Remove one.")
    by_player = tuple(given.get(place, 0) for place in range(len(players))) if given else ()
    return HeadStarts(by_player, by_seat)
