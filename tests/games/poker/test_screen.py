"""What a player sees of video poker."""

import io
import re
from pathlib import Path
from unittest import mock

import pytest

from tests.harness import Pty, logged, run
from tuple_out_cli.core.cards import DECK, SUIT_SIGNS, rank_of
from tuple_out_cli.games.poker.odds import rank_holds
from tuple_out_cli.games.poker.rules import Rules
from tuple_out_cli.games.poker.screen.advice import explain_return
from tuple_out_cli.games.poker.screen.machine import LARGE, MachineScreen, draw_cards
from tuple_out_cli.ui.terminal import Terminal

CLASSROOM = "arcade poker --players ana --seed 581321"
SEVENS = "arcade poker --seed 196"  # deals 3d 7s 7d Kd Jd, and the sevens draw to two pair


@pytest.mark.slow
def test_a_game_on_a_terminal_shows_cards_and_lights_the_winning_row():
    pty = Pty(SEVENS, "--players", "[/]ana", rows=100)
    pty.answer(")>", "1000")
    pty.answer(")>", "20")
    pty.answer("Hold>", "12")
    pty.wait_for("Another hand?")
    assert "You have only $100" in pty.text
    assert re.search(r"│3♦ +│ │7♠ +│ │7♦ +│ │K♦ +│ │J♦ +│ +Straight flush +\$1,000", pty.text)
    assert re.search(r"\[0\] +\[1\] +\[2\] +\[3\] +\[4\]", pty.text)
    lit = [
        "".join(row[x].data for x in range(80) if row[x].reverse).split()
        for row in pty.screen.buffer.values()
    ]
    assert [row for row in lit if row] == [["★", "Two", "pair", "$40"]]
    assert re.search("new +HELD +HELD +new +new", pty.text)
    assert "Two pair! It pays $40. [/]ana has $120." in pty.text
    pty.child.sendline("n")
    assert pty.finish() == 0
    assert "Final funds: $120. Net result: +$20 in 1 hand." in pty.text


@pytest.mark.slow
def test_whoever_goes_broke_is_offered_a_new_game_with_other_cards():
    pty = Pty(CLASSROOM, rows=150)
    for prompt, typed in [(")>", "100"), ("Hold>", "all"), ("[y/N]", "y"), (")>", "1")]:
        pty.answer(prompt, typed)
    pty.answer("Hold>", "all")
    pty.answer("Another hand?", "q")
    assert pty.finish() == 0
    first, second = logged()
    assert (first["number"], second["number"]) == (1, 2)
    assert first["hands"][0]["dealt"] != second["hands"][0]["dealt"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("columns", "encoding", "funds"), [(80, "utf-8", 10**9), (40, "ascii", 100), (30, "cp1252", 9)]
)
def test_nothing_overflows_a_narrow_window_or_a_narrow_encoding(columns, encoding, funds):
    env = {"PYTHONIOENCODING": encoding, "NO_COLOR": "1"}
    pty = Pty(
        f"{SEVENS} --players Player --coach --funds {funds}", columns=columns, rows=250, env=env
    )
    pty.answer(")>", str(funds))
    for typed in ("?", "h", "12"):
        pty.answer("Hold>", typed)
    pty.answer("Another hand?", "n")
    assert pty.finish() == 0
    printed = re.sub(r"\x1b\[[0-9;]*m", "", pty.raw.decode(encoding))
    assert max(map(len, printed.splitlines())) <= columns
    assert printed.isascii() or encoding == "utf-8"
    assert re.search(r"[*★] Two pair", printed)
    assert printed.count("HELD") == 2


def test_each_number_card_has_its_number_of_pips():
    terminal = Terminal(io.TextIOWrapper(io.BytesIO(), "utf-8"), plain=False)
    pictures = set()
    for card in DECK:
        lines = [line.plain for line in draw_cards(terminal, [card], LARGE)]
        pictures.add(tuple(lines))
        assert {len(line) for line in lines} == {9}
        pips = "".join(lines[2:5]).count(SUIT_SIGNS[card[1]])
        assert pips == (rank_of(card) if rank_of(card) <= 10 else 1)
    assert len(pictures) == 52


def test_plain_play_and_its_replay_tell_each_event_in_a_line():
    events = [
        "Hand 1 (bet $10, $90 left)",
        "Dealt 0: 2c, 1: 3c, 2: Ad, 3: 9s, 4: Jc.",
        "Held 3c Ad Jc. Final hand: Ks 3c Ad 9h Jc.",
        "High card: no win. ana has $90.",
        "Final funds: $90. Net result: -$10 in 1 hand.",
    ]
    for shown in (run(CLASSROOM, typed="10\n124\nn\n").out, run("replay").out):
        assert shown.isascii()
        assert [line for line in shown.splitlines() if line in events] == events


def test_a_screen_is_given_no_card_before_it_falls():
    def spy_on(name):
        method = getattr(MachineScreen, name)
        return mock.patch.object(MachineScreen, name, autospec=True, side_effect=method)

    def cards_given():
        calls = show.call_args_list + ask_move.call_args_list + catch_up.call_args_list
        given = repr([call.args[1:] for call in calls])
        return {card for card in DECK if repr(card) in given}

    dealt = {"2c", "3c", "Ad", "9s", "Jc"}
    with spy_on("show") as show, spy_on("ask_move") as ask_move, spy_on("catch_up") as catch_up:
        run(CLASSROOM, typed="q\n")
        assert cards_given() == set()
        run("arcade poker --resume", typed="10\nh\nq\n")
        assert cards_given() == dealt
        run("arcade poker --resume", typed="124\nn\n")
        assert cards_given() == dealt | {"Ks", "9h"}


def test_the_hint_is_the_best_of_the_advice_and_the_rule_to_remember():
    _, best, header, *holds = run("arcade poker --advise 2c,3c,Ad,9s,Jc").out.splitlines()
    rule = (
        "Remember: A close call, which other cards can turn: here, prefer two unsuited high cards "
        "to three to a flush with one high card."
    )
    hint = " ".join([best, header, *holds[:5], rule]).split()
    shown = run(CLASSROOM, typed="10\nhint\n124\nh\nn\n").out.split()
    assert " ".join(shown).count(" ".join(hint)) == 2


@pytest.mark.slow
def test_enter_repeats_a_bet_that_the_funds_cover_and_never_holds():
    pty = Pty(CLASSROOM, "--plain")
    for prompt, typed in [
        ("Bet ($1 to $100)>", ""),
        ("Bet ($1 to $100)>", "30"),
        ("Hold>", ""),
        ("Hold>", "all"),
        ("Another hand?", "/"),
        ("Another hand?", ""),
        ("Hold>", "0"),
        ("Another hand?", "y"),
        ("Enter for $30)>", ""),
        ("Hold>", "all"),
        ("Another hand?", "35"),
        ("Hold>", "all"),
        ("Another hand?", ""),
        ("Another hand?", "n"),
    ]:
        pty.answer(prompt, typed)
    assert pty.finish() == 0
    assert [hand["bet"] for hand in logged()[0]["hands"]] == [30, 30, 30, 35]
    assert pty.text.count("Nothing was typed") == 2
    assert '"/" is not a yes or a no' in pty.text
    assert "You have only $5" in pty.text


def test_an_empty_line_in_a_pipe_places_no_bet():
    played = run(CLASSROOM, typed="10\n124\n\ny\n\nn\n")
    assert len(logged()[0]["hands"]) == 1
    assert "Enter" not in played.out


def test_the_coach_names_the_better_hold_and_what_the_mistake_cost():
    returns = {
        o.hold: o.expected_return for o in rank_holds(("2c", "3c", "Ad", "9s", "Jc"), Rules())
    }
    cost = f"${float(10 * (returns[2, 4] - returns[1, 2, 4])):.2f}"
    shown = run(f"{CLASSROOM} --coach", typed="10\n124\n5\n3\nn\n").out
    mistake, praise, summary = (line for line in shown.splitlines() if line.startswith("Coach"))
    assert "better to hold Ad Jc (24)" in mistake
    assert f"costs {cost}" in mistake
    assert "Remember: Prefer two unsuited high cards to cards that do not" in shown
    assert praise == "Coach: that is the best hold."
    assert "best hold in 1 of 2 hands" in summary
    assert cost in summary


@pytest.mark.parametrize(
    ("cards", "hold", "reason"),
    [
        ("Ah Kh Qh Jh Th", (0, 1, 2, 3, 4), "It is already a royal flush."),
        ("9c 9d 9h 9s 2c", (0, 1, 2, 3), "It is sure to be four of a kind."),
        (
            "Ah Kh Qh Jh 2c",
            (0, 1, 2, 3),
            "earns most from a royal flush (1 in 47) and a flush (17%)",
        ),
        ("9c 9d 4h 4s 2c", (0, 1, 2, 3), "It always pays"),
        ("2c 4d 7h 9s Kc", (0, 1, 2, 3), "No draw can make it pay."),
    ],
)
def test_the_reason_for_a_hold(cards, hold, reason):
    options = {option.hold: option for option in rank_holds(tuple(cards.split()), Rules())}
    assert reason in explain_return(options[hold], Rules())


@pytest.mark.slow
def test_pay_tables_are_shown_side_by_side():
    Path("sure.toml").write_text('game = "poker"\n[pays]\none_pair = 9\nhigh_card = 9')
    shown = run("variants analyze poker sure.toml").out
    assert re.search(r"Expected return +98\.373457% +\d{3}\.\d{6}%", shown)
    assert re.search("Royal flush +x250 +x0\n(.*\n)+ +One pair +x0 +x9", shown)
    assert re.search("Royal flush +1 in 51,481 ", shown)
    assert "poker: even a perfect player loses $1.63 of every $100" in shown
    assert "sure: a perfect player gains $" in shown
