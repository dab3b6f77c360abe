"""This turns the table as it stands into the page that each browser is to show."""

from collections.abc import Mapping

from tuple_out_cli.core.fields import Json
from tuple_out_cli.core.game import AnyGame
from tuple_out_cli.core.match import BYSTANDER
from tuple_out_cli.share.guests import Guests
from tuple_out_cli.share.page import AnyPage, macros_of

Pages = tuple[dict[str, Json], Json]  # These are the pages by digest, and then the watchers'.


def lobby_pages(game: AnyGame, guests: Guests) -> Pages:
    def page_for(name: str) -> Json:
        html = macros_of(game.name).lobby(game.title, guests.lineup.joining, name)
        return {
            "html": str(html),
            "title": game.title,
            "game": game.name,
            "scope": name,
            "step": "",
        }

    joined = {digest: name for digest, name in guests.people.items() if guests.is_joining(name)}
    return {digest: page_for(name) for digest, name in joined.items()}, page_for("")


def game_pages(pages: Mapping[int, AnyPage], guests: Guests, offers_rematch: bool) -> Pages:
    watchers = pages[BYSTANDER]
    game = watchers.game
    macros = macros_of(game.name)
    dropped = [name for digest, name in guests.people.items() if digest in guests.dropped]
    # The scores are the same for everybody, and are most of a large table's page.
    scores = macros.scores(watchers, watchers.table_notes(dropped))
    persons = sorted(pages.keys() - {BYSTANDER}, key=watchers.place_of)
    seats = [(seat, guests.is_on_phone(seat)) for seat in persons]

    def message(page: AnyPage, latecomer: str = "") -> Json:
        title = f"● Your turn! {game.title}" if page.is_to_move else game.title
        return {
            "html": str(macros.table(page, scores, seats, offers_rematch, latecomer)),
            "title": title,
            "game": game.name,
            "scope": f"{page.game_id}.{page.viewer}",
            "step": page.step,
            "is_yours": page.is_to_move,
            "is_over": bool(page.result),
        }

    by_digest = {}
    for digest, name in guests.people.items():
        seat = guests.seat_of(digest)
        if seat is not None:
            by_digest[digest] = message(pages[seat])
        elif guests.is_joining(name):
            by_digest[digest] = message(watchers, name)
    return by_digest, message(watchers)
