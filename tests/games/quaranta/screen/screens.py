"""Screens that write to memory, and the commands that the screens' tests share."""

import io

from tests.games.setups import stage_on
from tuple_out_cli.core.match import BYSTANDER
from tuple_out_cli.core.players import Player
from tuple_out_cli.games.quaranta.game import GAME
from tuple_out_cli.games.quaranta.rules import Rules
from tuple_out_cli.ui.game_screens import open_screen
from tuple_out_cli.ui.terminal import Terminal

ANA = "arcade quaranta --players ana,bot:steady,bot:steady --seed 5"
SHARED = "arcade quaranta --players ana,bo,cy --seed 5"


def screen_for(players, viewer=BYSTANDER, plain=False, encoding="utf-8", rules=None):
    stream = io.TextIOWrapper(io.BytesIO(), encoding)
    stage = stage_on(Terminal(stream, plain), GAME, rules or Rules(), players, viewer)
    return open_screen(stage), lambda: stream.buffer.getvalue().decode(encoding)


def seats(count):
    return [Player("[b]ana"), *(Player(f"hal{seat}", "bot:steady") for seat in range(1, count))]


def answered(monkeypatch, position, typed, asks=1, plain=True):
    """The moves that a screen gives for typed lines, and what it shows."""
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    screen, output = screen_for(seats(3), plain=plain)
    for _ in range(asks):
        position.play(str(screen.ask_move(position.view)))
    return [str(event.move) for event in position.events], output()
