"""A seat need not be this terminal: it can have its own screen, and its own source of lines."""

import io
import json

from tests.harness import logged, run, timeless
from tuple_out_cli.core.catalog import load_game
from tuple_out_cli.core.match import BYSTANDER
from tuple_out_cli.core.players import read_players
from tuple_out_cli.core.variant import choose_variant
from tuple_out_cli.table.display import Displays
from tuple_out_cli.table.resume import new_save
from tuple_out_cli.table.run import Roster, Run, new_deals
from tuple_out_cli.table.series import new_series_score, play_series
from tuple_out_cli.table.table import Table
from tuple_out_cli.ui.game_screens import open_screen
from tuple_out_cli.ui.lines import LineSource
from tuple_out_cli.ui.screen import Stage, Station
from tuple_out_cli.ui.terminal import Terminal


class Lines(LineSource):
    is_live = False

    def __init__(self, lines):
        self.left = list(lines)

    def read_line(self, prompt, terminal):
        return self.left.pop(0)

    def drop_typed_keys(self):
        pass


def play_apart(game, lines_by_seat):
    """Play seed 4 with a station for each seat. Give the records, and what each station showed."""
    variant = choose_variant(load_game(game), None, {})
    played = Run(variant, Roster(read_players(["ana,bo"])), new_deals(4))
    shown = {}
    screens = []
    for viewer, lines in [(BYSTANDER, []), *enumerate(lines_by_seat)]:
        shown[viewer] = io.StringIO()
        station = Station(Terminal(shown[viewer]), Lines(lines), viewer)
        screens.append(open_screen(Stage(station, variant, played.roster.lineup(1))))
    displays = Displays(screens[0], screens[1:])
    save = new_save(played, new_series_score(2, None))
    with Table(played) as table:
        lines = list(play_series(table, lambda *_: displays, None, save, is_resumed=False))
    return list(map(json.loads, lines)), {viewer: out.getvalue() for viewer, out in shown.items()}


def test_seats_with_their_own_lines_play_the_game_that_one_keyboard_does():
    (record,), shown = play_apart("tuple-out", [["nonsense", *["s"] * 50], ["s"] * 50])
    run("play --players ana,bo --seed 4", typed="s\n" * 100)
    assert timeless(record) == timeless(logged()[0])
    assert all(" wins with " in text for text in shown.values())
    assert ["nonsense" in shown[viewer] for viewer in (0, 1, BYSTANDER)] == [True, False, False]


def test_a_card_game_shows_a_hand_only_at_its_own_seat():
    records, shown = play_apart("quaranta", [["q"], []])
    assert records == []
    for viewer, text in shown.items():
        assert ("ana is dealt 9c 6d" in text) == (viewer == 0)
        assert ("Hand: 2s 3h 3s" in text) == (viewer == 0)
        assert ("bo is dealt 2c 4c" in text) == (viewer == 1)
