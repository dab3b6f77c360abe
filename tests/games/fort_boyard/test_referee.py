import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from tests.games.fort_boyard.players import CODES, RIDDLES
from tuple_out_cli.core.errors import MoveError
from tuple_out_cli.games.fort_boyard.challenges.words import Riddle, Treasure
from tuple_out_cli.games.fort_boyard.engine import first_view
from tuple_out_cli.games.fort_boyard.referee import Likeness, hint_for, likeness, referee_of


def riddle_after(answer, *misses):
    """Give a riddle with this answer, and its board after these misses."""
    riddle = Riddle("?", (answer,), False)
    return riddle, riddle.board(misses)


def hint(answer, *misses):
    return hint_for(*riddle_after(answer, *misses))


def verdict(guess, answer):
    riddle, board = riddle_after(answer)
    try:
        move = referee_of(riddle, board).read(guess)
    except MoveError as problem:
        return "nearly" if "nearly" in str(problem) else str(problem)
    return "right" if riddle.board((move,)).won else "wrong"


def unasked_hint(deal, *misses):
    """Give the hint that a screen shows by itself after these misses."""
    board = deal.board(misses)
    view = replace(first_view(1), challenge=type(deal), board=board, hint=hint_for(deal, board))
    return view.hint_after_miss


@pytest.mark.parametrize(
    ("answer", "guesses"),
    [
        ("scissors", ["sissors", "scissor", "sizzers", "I think they are sissers"]),
        ("an octopus", ["octapus", "octopi", "octopuses", "oktopus"]),
        ("a candle", ["candles", "candel", "I think it is a candle", "Um, is it the candle?"]),
        ("a candle", ["the answer is: candle", "a candle, I think!", "It must be candles"]),
        ("La Bougie", ["je pense que c'est une bougie", "des bougies"]),
        ("Les Chevaux", ["un cheval"]),
        ("an anchor", ["ankor", "anker"]),
        ("a knife", ["knives"]),
        ("teeth", ["a tooth"]),
        ("a fairy", ["fairies"]),
        ("bolt of lightning", ["bolts of lightning"]),
        ("a well", ["well", "well, a well", "maybe a well"]),
        ("now or never", ["Now or never!", "I think it's now or never"]),
    ],
)
def test_whoever_has_solved_it_is_right(answer, guesses):
    assert {guess: verdict(guess, answer) for guess in guesses} == dict.fromkeys(guesses, "right")


@pytest.mark.parametrize(
    ("guess", "answer", "expected"),
    [
        ("cadle", "a candle", "nearly"),
        ("handle", "a candle", "nearly"),
        ("is it an anchr?", "an anchor", "nearly"),
        ("lihgthous", "a lighthouse", "nearly"),
        ("kee", "a key", "nearly"),
        ("sale", "a sail", "nearly"),
        ("house", "horse", "nearly"),
        ("canyon", "a cannon", "nearly"),
        ("pirouette", "pirate", "wrong"),
        ("tail", "a sail", "wrong"),
        ("mop", "a map", "wrong"),
        ("not a candle", "a candle", "wrong"),
        ("candle lamp torch", "a candle", "wrong"),
        ("lamp and candle", "a candle", "wrong"),
        ("1235", "1234", "wrong"),
        ("as", "a", "wrong"),
    ],
)
def test_a_slip_is_nearly_and_another_word_is_wrong(guess, answer, expected):
    assert verdict(guess, answer) == expected


@pytest.mark.parametrize("guess", ["lamp or candle", "candle, lamp", "I think it is a candle/lamp"])
def test_a_list_is_sent_back_and_tells_nothing(guess):
    assert verdict(guess, "a candle") == verdict(guess, "a boat")
    assert "One guess at a time" in verdict(guess, "a candle")


@pytest.mark.slow
def test_no_built_in_answer_passes_for_another():
    words = {each["answers"][0].split()[-1] for each in RIDDLES} | {each["word"] for each in CODES}
    pairs = [(one, other) for one in words for other in words if one < other]
    assert [pair for pair in pairs if likeness(*pair) is Likeness.SAME] == []


def test_a_command_is_one_unless_it_is_the_answer():
    referee = referee_of(*riddle_after("a hint"))
    marked = [referee.mark_command(word) for word in ("help", "HINT", "q", "quit", "h", "helper")]
    assert marked == ["/help", "HINT", "/q", "/quit", "/h", "helper"]
    assert referee.mark_command("Help!") == "/help"
    assert referee_of(*riddle_after("hints")).mark_command("hint") == "hint"


def test_hints_grow_with_each_miss_and_never_spell_the_answer():
    assert [hint("L'Âne gris", *misses) for misses in ("", "x", "xy")] == [
        "Hint: the answer has 7 letters in two words.",
        "Hint: the answer has 7 letters in two words and starts with A.",
        "Hint: the answer has 7 letters in two words, starts with A and ends with S.",
    ]
    assert hint("42", "x", "y") == "Hint: the answer has 2 characters and starts with 4."
    assert hint("E", "x", "y") == "Hint: the answer has 1 letter."


def test_a_riddle_is_hinted_at_unasked_only_after_a_miss():
    riddle = Riddle("?", ("a map",), False)
    assert unasked_hint(riddle) == ""
    assert unasked_hint(riddle, "x") == "Hint: the answer has 3 letters and starts with M."


def test_in_the_treasure_room_the_new_clue_is_the_hint():
    room = Treasure("mast", tuple("vwxyz"), ())
    board = room.board(("pole",))
    assert unasked_hint(room, "pole") == ""
    assert hint_for(room, board) == "Hint: the answer has 4 letters."
    assert referee_of(room, board).read("masts") == "mast"


@pytest.mark.slow
@given(st.text(max_size=12) | st.text("candles ,!'i", max_size=12))
def test_any_text_is_refused_or_gives_a_move_that_the_engine_takes(text):
    riddle, board = riddle_after("a candle", "lamp")
    try:
        move = referee_of(riddle, board).read(text)
    except MoveError:
        return
    assert riddle.read(move, board) == move
