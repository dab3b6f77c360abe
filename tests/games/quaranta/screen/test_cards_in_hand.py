"""How a player's cards are shown."""

import pytest

from tests.games.quaranta.screen.screens import screen_for, seats
from tests.games.quaranta.tables import Table
from tuple_out_cli.games.quaranta.cards import PACK


def test_the_new_card_and_barred_cards_are_marked_without_colour():
    screen, output = screen_for(seats(3))
    screen.offer(Table("2c 7s 9d 9d", melds="7c 7d 7h", new_cards=(("9d",), (), ())).view)
    assert (
        "  ╭──╮ ╭──╮ ╔══╗╭──╮\n"
        "  │2 │ │7 │ ║9 ║│9 │\n"
        "  │ ♣│ │ ♠│ ║ ♦║│ ♦│\n"
        "  ╰──╯ ╰──╯ ╚══╝╰──╯\n"
        "        x   new\n"
    ) in output()
    assert "[b]ana's turn" in output()


@pytest.mark.parametrize(("columns", "encoding"), [(80, "utf-8"), (40, "ascii"), (40, "cp1252")])
@pytest.mark.parametrize("held", [1, 14, 26])
def test_every_card_fits_the_window(monkeypatch, columns, encoding, held):
    monkeypatch.setenv("COLUMNS", str(columns))
    melds = "2h 3h 4h 5h 6h 7h 8h 9h Th Jh Qh Kh *=Ah / 7c 7d 7s / 4c 5c 6c / Jd Js"
    screen, output = screen_for(seats(5), encoding=encoding)
    screen.offer(Table(" ".join(PACK[::-4][:held]), *["2c"] * 4, melds=melds, is_open=True).view)
    assert max(map(len, output().split("\n"))) <= columns
    assert output().count("╭──╮" if encoding == "utf-8" else "+--+") == held * (
        1 if encoding == "utf-8" else 2
    )
