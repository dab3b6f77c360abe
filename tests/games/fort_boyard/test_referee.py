import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.fort_boyard.players import CODES, RIDDLES
from tuple_out_cli.core.errors import MoveError
from tuple_out_cli.games.fort_boyard.challenges.riddle import Riddle
from tuple_out_cli.games.fort_boyard.challenges.treasure import Treasure
from tuple_out_cli.games.fort_boyard.likeness import Likeness, likeness
from tuple_out_cli.games.fort_boyard.referee import Referee


def referee(answer, *misses):
    riddle = Riddle("?", (answer,), False)
    return Referee(riddle, riddle.board(misses))


def verdict(guess, answer):
    judge = referee(answer)
    try:
        move = judge.read(guess)
    except MoveError as problem:
        return "nearly" if "nearly" in str(problem) else str(problem)
    return "right" if judge.deal.board((move,)).won else "wrong"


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


def test_no_built_in_answer_passes_for_another():
    words = {each["answers"][0].split()[-1] for each in RIDDLES} | {each["word"] for each in CODES}
    pairs = [(one, other) for one in words for other in words if one < other]
    assert [pair for pair in pairs if likeness(*pair) is Likeness.SAME] == []


def test_a_command_is_one_unless_it_is_the_answer():
    words = ["help", "HINT", "q", "quit", "h", "helper"]
    assert [*map(referee("a hint").as_command, words)] == [
        *("/help", "HINT", "/q", "/quit", "h", "helper")
    ]


def test_hints_grow_with_each_miss_and_never_spell_the_answer():
    assert [referee("L'Âne gris", *"xy"[:misses]).hint() for misses in range(3)] == [
        "Hint: the answer has 7 letters in two words.",
        "Hint: the answer has 7 letters in two words and starts with A.",
        "Hint: the answer has 7 letters in two words, starts with A and ends with S.",
    ]
    assert referee("42", "x", "y").hint() == "Hint: the answer has 2 characters and starts with 4."
    assert referee("E", "x", "y").hint() == "Hint: the answer has 1 letter."
    assert referee("a map").hint_for_a_miss() == ""


def test_in_the_treasure_room_the_new_clue_is_the_hint():
    room = Treasure("mast", tuple("vwxyz"), ())
    judge = Referee(room, room.board(("pole",)))
    assert (judge.hint_for_a_miss(), judge.hint()) == ("", "Hint: the answer has 4 letters.")
    assert judge.read("masts") == "mast"


@given(st.text(max_size=12) | st.text("candles ,!'i", max_size=12))
def test_any_text_is_refused_or_gives_a_move_that_the_engine_takes(text):
    judge = referee("a candle", "lamp")
    try:
        move = judge.read(text)
    except MoveError:
        return
    assert judge.deal.read(move, judge.board) == move
