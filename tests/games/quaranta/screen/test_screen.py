"""What people see of Quaranta, and what they must not."""

import io
import re

import pytest
from msgspec.structs import replace

from tests.games.quaranta.tables import Table, play_game
from tests.games.setups import stage_on
from tests.harness import Pty, logged, run
from tuple_out_cli.core.match import BYSTANDER, HINDSIGHT
from tuple_out_cli.core.players import Player
from tuple_out_cli.games.quaranta.game import GAME
from tuple_out_cli.games.quaranta.pack import PACK
from tuple_out_cli.games.quaranta.rules import Rules
from tuple_out_cli.games.quaranta.state import HandResult, Phase
from tuple_out_cli.ui.game_screens import open_screen
from tuple_out_cli.ui.terminal import Terminal

ANA = "arcade quaranta --players ana,bot:steady,bot:steady --seed 5"
SHARED = "arcade quaranta --players ana,bo,cy --seed 5"
CARD = r"\b[2-9TJQKA][cdhs]\b"


def screen_for(players, live=True, plain=False, encoding="utf-8", rules=None):
    stream = io.TextIOWrapper(io.BytesIO(), encoding)
    stage = stage_on(
        Terminal(stream, plain), GAME, rules or Rules(), players, BYSTANDER if live else HINDSIGHT
    )
    return open_screen(stage), lambda: stream.buffer.getvalue().decode(encoding)


def seats(count):
    return [Player("[b]ana"), *(Player(f"hal{seat}", "bot:steady") for seat in range(1, count))]


def test_a_whole_game_by_hints_on_a_real_terminal():
    terminal = Pty(f"{ANA} --hands 2 --pace 0.001", rows=40)
    terminal.answer("quit>", "")
    sheets = 0
    while (prompt := terminal.wait_for("ana>", "quit>", "[y/N]")) != "[y/N]":
        if prompt == "quit>":
            sheets += 1
            assert re.search(r"is out!(.|\n)*Hand +1 +Total", terminal.text)
            terminal.child.sendline("?")
            terminal.answer("quit>", "")
            continue
        terminal.child.sendline("hint")
        terminal.wait_for("ana>")
        hints = re.findall(rb"Type:.*?\x1b\[1;36m(.*?)\x1b", terminal.raw, re.S)
        terminal.child.sendline(hints[-1].decode())
    terminal.child.sendline("n")
    assert terminal.finish() == 0
    assert sheets == 1
    assert f"{logged()[0]['winners'][0]} wins with" in terminal.text


def test_a_shown_hand_is_gone_before_the_next_player_is_asked():
    terminal = Pty(SHARED, rows=24)
    terminal.answer("quit>", "")
    terminal.answer("ana>", "show")
    terminal.answer("ana>", "draw")
    terminal.wait_for("ana>")
    assert "║8 ║" in terminal.text
    terminal.child.sendline("d 8c")
    terminal.wait_for("bo>")
    assert "ana discards 8♣" in terminal.text
    assert "╭" not in terminal.text
    terminal.child.sendline("show")
    terminal.wait_for("bo>")
    assert re.search(r"ana discards 8♣(.|\n)*╭", terminal.text)
    terminal.child.sendintr()
    assert terminal.finish() == 130
    outside = re.sub(rb"\x1b\[\?1049h.*?\x1b\[\?1049l", b"", terminal.raw, flags=re.S)
    assert "╭".encode() not in outside


def test_a_shared_keyboard_hides_hands_until_show():
    def hands_shown(*lines):
        return run(SHARED, typed="\n".join(lines)).out.count("Hand: ")

    turn = ("show", "draw", "d 8c")
    assert hands_shown("hint", "sort", "draw", "d 8c", "draw", "pass") == 0
    assert hands_shown(*turn) == 2
    assert hands_shown(*turn, "draw", "show") == 3  # cy looks, at the offer to buy
    assert hands_shown(*turn, "show", "draw", "pass") == 3  # and bo has to ask again after it
    assert hands_shown("show", "hide", "draw") == 1
    assert "Type show first" in run(SHARED, typed="hint").out


@pytest.mark.parametrize("plain", [True, False])
def test_a_live_story_names_only_cards_that_were_face_up(plain):
    rules = Rules(3, buy_penalty=1)
    screen, output = screen_for(seats(4), plain=plain, encoding="ascii", rules=rules)
    for step in play_game(["steady"] * 4, 3, rules)[1]:
        before, state = len(output()), step.after
        screen.show(step)
        screen.tell_all()
        public = {*state.discards, *step.before.discards}
        public |= {face for meld in state.table for face in meld.faces}
        named = set(re.findall(CARD, output()[before:].replace("10", "T")))
        assert named <= public or state.phase in (Phase.DEAL, Phase.OVER)


def test_a_replay_prints_every_move_in_the_notation_and_shows_all():
    run("arcade quaranta --players a=bot:steady,b=bot:steady,c=bot:steady --seed 2 --hands 1")
    (hand,), out = logged()[0]["hands"], run("replay").out
    assert re.findall(r"^[abc]: ([^(\n]*[^ (\n])", out, re.M) == hand["moves"]
    assert f"b is dealt {' '.join(hand['deal']['hands'][1])}." in out
    assert f"draw ({hand['deal']['stock'][0]})" in out
    assert out.isascii()


def test_the_plain_position_and_its_commands():
    out = run(ANA, typed="scores\nsort suit\nsort sideways\ndraw\nlay Qc Qs\n?\n").out
    for line in (
        "Contract: High Pair: open with a pair of J, Q, K or A",
        "Hand: 2d 3h 4d 5c 5c 9d 9h Td Jc Qc Qs Ks *",
        "Nobody has scored yet.",
        "Hand: 5c 5c Jc Qc 2d 4d 9d Td 3h 9h Qs Ks *",
        "Type sort suit, sort rank, or just sort for the other one.",
        "New: 8c",
        "Cannot discard: Jc Qc Qs Ks",
        "Table: [1] Qc Qs",
        "swap 6c 2: give 6c for the joker in meld 2 (s)",
    ):
        assert line in out.split("\n")


def test_a_resumed_game_retells_what_the_others_did():
    first = run(ANA, typed="draw\nd 8c\n").out
    deeds = re.findall(r"^bot:steady.*: (?:draw|take|lay|discard).*", first, re.M)
    assert deeds
    assert set(deeds) <= set(run("arcade quaranta --resume").out.split("\n"))


def test_the_new_card_and_barred_cards_are_marked_without_colour():
    screen, output = screen_for(seats(3))
    screen.offer(Table("2c 7s 9d 9d", melds="7c 7d 7h", fresh=(("9d",), (), ())).view)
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


@pytest.mark.parametrize(
    ("hand", "fields", "words"),
    [
        ("9c 9d 2s", {"phase": Phase.DRAW}, "9h completes your Three of a Kind. Your opening: "),
        ("4c 4d Ks", {"phase": Phase.DRAW}, "9h is in none of the melds that you are building."),
        ("4c 4d Ks", {"phase": Phase.BUY, "discards": ("4h", "Qd", "Qd", "4h", "9h")}, "for 4s."),
        ("2c 2d 7h 8h Ks", {"phase": Phase.BUY, "is_open": True}, "9h makes 7h 8h 9h."),
        ("2c 2d 5s 6s Kd", {}, "5s 6s wait for 4s or 7s."),
        ("9c 9d 2s", {}, "Build on 9c 9d. To open, wait for 9h or 9s. Type: discard 2s"),
        ("9c Tc Jc 2s", {"contract": 5}, "your best melds are worth 29"),
        ("2c 3c * 9c 9d 9s Kd", {"contract": 8}, "these cards make your All Down. Type: lay "),
        (
            "7s 2c",
            {"melds": "7c 7d 7h", "is_open": True},
            "You can go out this turn. Type: add 7s 1",
        ),
        ("2c", {"is_open": True}, "takes you out"),
    ],
)
def test_hints_give_a_reason_and_what_to_type(hand, fields, words):
    screen, output = screen_for(seats(3), plain=True)
    screen.hint(Table(hand, **fields).view)
    assert words in output()


def answered(monkeypatch, position, typed, asks=1, plain=True):
    """The moves that a screen gives for typed lines, and what it shows."""
    monkeypatch.setattr("sys.stdin", io.StringIO(typed))
    screen, output = screen_for(seats(3), plain=plain)
    for _ in range(asks):
        position.play(str(screen.ask_move(position.view)))
    return [str(event.move) for event in position.events], output()


def test_one_line_adds_several_cards_and_undo_takes_back_one(monkeypatch):
    position = Table("4d 5d 9s Kc", melds="6d 7d 8d", is_open=True)
    moves, out = answered(monkeypatch, position, "add 4d 5d 1\nundo\n", asks=3)
    assert moves == ["add 5d 1", "add 4d 1", "undo"]
    assert out.count("Hand: ") == 2


def test_pass_all_lasts_for_the_hand_or_until_offers(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("pass all\nbuy\noffers\ndraw\nbuy\n"))
    screen, _ = screen_for(seats(3), plain=True)
    offer = Table("2c 9s", phase=Phase.BUY).view
    next_hand = replace(offer, sheet=(HandResult((1,) * 3, (0,) * 3, (True,) * 3, 0),))
    views = [offer, offer, next_hand, replace(offer, phase=Phase.DRAW), offer]
    assert [screen.ask_move(view) for view in views] == ["pass", "pass", "buy", "draw", "buy"]


def test_the_earlier_discards_say_who_threw_and_who_took(monkeypatch):
    position = Table("2c 9s Kd", "3h 4h 5s", "6s 7s Qc", discards=("8h",))
    position.play("d 2c", "take", "d 5s", "draw", "pass", "d Qc")
    _, out = answered(monkeypatch, position, "discards\ndraw\n")
    assert (
        "Pile, top first: Qc 5s 8h\n[b]ana discarded 2c (to hal1).\n"
        "hal1 discarded 5s; picked up and holds 2c.\nhal2 discarded Qc.\n"
    ) in out


@pytest.mark.parametrize(("plain", "written", "other"), [(True, "T", "10"), (False, "10", "T")])
def test_tens_are_written_one_way(monkeypatch, plain, written, other):
    position = Table("Td Th", melds="7d 8d 9d", is_open=True)
    _, out = answered(monkeypatch, position, "?\nrules\nh\nd td\nd ts\nd th\n", plain=plain)
    assert f"Type: add {written}d 1" in out
    assert f"You cannot discard {written}d" in out
    assert not re.search(rf"\b{other}[cdhs♣♦♥♠]\b", out)
