import itertools
import math
from collections import Counter
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal
from fractions import Fraction
from functools import cache

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.fort_boyard.players import CODES, RIDDLES
from tuple_out_cli.core.chance import Stream
from tuple_out_cli.core.errors import IllegalMoveError, MoveError, UnreadableMoveError
from tuple_out_cli.games.fort_boyard.answers import is_among
from tuple_out_cli.games.fort_boyard.challenges import CHALLENGES
from tuple_out_cli.games.fort_boyard.challenges.base import Dealer
from tuple_out_cli.games.fort_boyard.challenges.chance import Dice, Shells
from tuple_out_cli.games.fort_boyard.challenges.logic import (
    Nim,
    TicTacToe,
    master_plays,
    master_takes,
)
from tuple_out_cli.games.fort_boyard.challenges.sums import Equation, Factorial, Prime, Roulette
from tuple_out_cli.games.fort_boyard.challenges.words import Riddle, Treasure
from tuple_out_cli.games.fort_boyard.riddle_files import built_in_codes, built_in_riddles

MINUS = "\u2212"


def after(deal, *typed):
    board = deal.board(())
    for text in typed:
        assert board.won is None
        board = deal.board((*board.answers, deal.read(text, board)))
    return board


def endings(deal, answers=()):
    """The last board of every way to play a challenge of choices."""
    board = deal.board(answers)
    if board.won is not None:
        return [board]
    return [end for choice in board.choices for end in endings(deal, (*answers, choice))]


def new_dealer(seed):
    return Dealer(Stream(seed), built_in_riddles(), built_in_codes())


def whole_spellings(number):
    grouped = f"{number:,}"
    marked = [grouped.replace(",", mark) for mark in ",. '\u202f"]
    return [str(number), f" {number:+} ", f"{number}.0", grouped.replace("-", MINUS), *marked]


@pytest.mark.parametrize("n", range(1, 11))
def test_every_factorial(n):
    right = math.prod(range(1, n + 1))
    assert all(after(Factorial(n), text).won for text in whole_spellings(right))
    for near in (right - 1, right + 1, -right):
        assert after(Factorial(n), str(near)).won is False


def test_every_nearest_prime():
    table = {10: [11], 11: [11], 12: [11, 13], 13: [13], 14: [13], 15: [13, 17], 16: [17]}
    table |= {17: [17], 18: [17, 19], 19: [19], 20: [19]}
    for n, primes in table.items():
        assert [guess for guess in range(-25, 40) if after(Prime(n), str(guess)).won] == primes
        assert all(after(Prime(n), text).won for text in whole_spellings(primes[0]))


@pytest.mark.slow
def test_every_result_of_the_roulette():
    """One wheel for each result that any wheel can give, in every spelling."""
    wheels = {}
    for numbers in itertools.combinations_with_replacement(range(1, 21), 5):
        wheels["+", sum(numbers)] = wheels["x", math.prod(numbers)] = numbers
        wheels["-", 2 * numbers[0] - sum(numbers)] = numbers
        wheels["-", 2 * numbers[-1] - sum(numbers)] = numbers[::-1]
    assert {("-", -79), ("-", 16), ("+", 100), ("x", 20**5)} < set(wheels)
    for (sign, result), numbers in wheels.items():
        wheel = Roulette(numbers, sign)
        assert all(wheel.accepts(wheel.read(text, None)) for text in whole_spellings(result))
        assert not wheel.accepts(str(result + 1))


@pytest.mark.slow
def test_every_equation_in_every_spelling():
    for a, b in itertools.product([*range(-10, 0), *range(1, 11)], range(-10, 11)):
        x, deal = Fraction(-b, a), Equation(a, b)
        exact = Decimal(-b) / Decimal(a)
        decimals = [exact]
        if Fraction(exact) != x:
            decimals = [
                exact.quantize(Decimal(places), rounding)
                for places in ("0.01", "0.001")
                for rounding in (ROUND_HALF_UP, ROUND_DOWN)
            ]
        right = [str(x), f"{-b}/{a}", f"x = {x}", f"{-2 * b} / {2 * a}", str(x).replace("-", MINUS)]
        right += [str(decimal).replace(".", mark) for decimal in decimals for mark in ".,"]
        wrong = [str(x + 1), f"{exact + Decimal('0.02'):.2f}", *([str(-x)] if x else [])]
        assert [text for text in right if not after(deal, text).won] == [], (a, b)
        assert [text for text in wrong if after(deal, text).won] == [], (a, b)


@pytest.mark.parametrize(
    ("a", "b", "typed", "won"),
    [
        (4, 3, "-.75", True),
        (3, -1, "0.33...", True),
        (3, -1, "0.3", False),
        (3, -1, "0.34", False),
        (3, -1, "33/100", False),
        (8, -1, "0.13", False),
        (8, -1, "0,125", True),
    ],
)
def test_only_a_repeating_decimal_may_be_rounded(a, b, typed, won):
    assert after(Equation(a, b), typed).won is won


@pytest.mark.parametrize("deal", [Equation(1, -2), Factorial(2)])
@pytest.mark.parametrize(
    "typed",
    [
        "",
        "1+1",
        "2**1",
        "1/0",
        "2e0",
        "nan",
        "0x2",
        "1_0",
        "2²",
        "1 1",
        "9" * 999,
        "exit(2)",
        "--2",
    ],
)
def test_what_is_no_number_is_unreadable(deal, typed):
    with pytest.raises(UnreadableMoveError):
        after(deal, typed)


@cache
def mover_wins_nim(sticks):
    return sticks == 0 or any(not mover_wins_nim(sticks - n) for n in (1, 2, 3) if n <= sticks)


@pytest.mark.parametrize("sticks", range(1, 21))
def test_the_nim_master_keeps_every_win_and_takes_one_when_lost(sticks):
    taken = master_takes(sticks)
    assert 1 <= taken <= min(3, sticks)
    if mover_wins_nim(sticks):
        assert not mover_wins_nim(sticks - taken)
    else:
        assert taken == 1


def test_only_perfect_play_beats_the_nim_master():
    games = endings(Nim())
    assert [board.answers for board in games if board.won] == [("3",) * 5]
    assert len(games) > 100


def test_nobody_takes_more_sticks_than_there_are():
    with pytest.raises(IllegalMoveError, match="holds 1"):
        after(Nim(), *"11111", "2")


MAGIC = (2, 7, 6, 9, 5, 1, 4, 3, 8)  # three cells are in a row when these add up to 15


def has_row(grid, mark):
    held = [MAGIC[place] for place, each in enumerate(grid) if each == mark]
    return any(sum(three) == 15 for three in itertools.combinations(held, 3))


@pytest.mark.slow
def test_the_grid_master_always_wins_or_else_blocks():
    seen = Counter()
    for grid in map("".join, itertools.product("XO.", repeat=9)):
        is_masters_turn = grid.count("X") == grid.count("O") + 1 and "." in grid
        if not is_masters_turn or has_row(grid, "X") or has_row(grid, "O"):
            continue
        free = [cell for cell in range(1, 10) if grid[cell - 1] == "."]
        wins, blocks = (
            [cell for cell in free if has_row(grid[: cell - 1] + mark + grid[cell:], mark)]
            for mark in "OX"
        )
        played = {master_plays(grid, [first, *range(1, 10)]) for first in free}
        assert played == set(wins or blocks or free)
        seen["win" if wins else "block" if blocks else "free"] += 1
    assert seen.total() == 2097  # the known number of positions with O to move
    assert min(seen.values()) > 100


@pytest.mark.slow
def test_the_grid_master_can_be_beaten_and_a_draw_earns_nothing():
    games = endings(TicTacToe((5, 3, 1, 2, 4, 6, 7, 8, 9)))
    assert all(board.won == has_row(board.grid, "X") for board in games)
    kinds = {(board.won, has_row(board.grid, "O"), "draw" in board.news) for board in games}
    assert kinds == {(True, False, False), (False, True, False), (False, False, True)}


def test_two_of_three_shells_win_and_the_key_stays_hidden_until_the_end():
    for first, second in itertools.permutations("123", 2):
        boards = [after(Shells(key), first) for key in (1, 2, 3) if str(key) != first]
        assert boards[0] == boards[1]
        won = [after(Shells(key), first, second).won for key in (1, 2, 3) if str(key) != first]
        assert sorted(won) == [False, True]
        assert after(Shells(int(first)), first).won


def test_the_dice_are_won_with_chance_0_523973():
    throws = {(6, 2): 5, (2, 6): 5, (6, 6): 1, (1, 5): 25}  # of the 36, by where the sixes fall
    chance = sum(
        Fraction(math.prod(throws[throw] for throw in deal), 36**6)
        for deal in itertools.product(throws, repeat=6)
        if endings(Dice(deal))[0].won
    )
    assert chance == Fraction(11, 36) * sum(Fraction(25, 36) ** (2 * miss) for miss in range(3))
    assert round(float(chance), 6) == 0.523973


@pytest.mark.slow
def test_deals_cover_their_ranges_evenly():
    dealer = new_dealer(1)

    def dealt(challenge, parts):
        counts = Counter(part for _ in range(3000) for part in parts(challenge.deal(dealer)))
        assert max(counts.values()) < 1.6 * min(counts.values())
        return sorted(counts)

    assert dealt(Factorial, lambda deal: [deal.n]) == [*range(1, 11)]
    assert dealt(Prime, lambda deal: [deal.n]) == [*range(10, 21)]
    assert dealt(Equation, lambda deal: [deal.a]) == [*range(-10, 0), *range(1, 11)]
    assert dealt(Equation, lambda deal: [deal.b]) == [*range(-10, 11)]
    assert dealt(Roulette, lambda deal: deal.numbers) == [*range(1, 21)]
    assert dealt(Roulette, lambda deal: deal.sign) == ["+", "-", "x"]
    assert dealt(Shells, lambda deal: [deal.key]) == [1, 2, 3]
    assert len(dealt(Dice, lambda deal: deal.throws)) == 36
    replies = dealt(TicTacToe, lambda deal: [deal.board(("5",)).master_cell])
    assert replies == [1, 2, 3, 4, 6, 7, 8, 9]


@pytest.mark.parametrize(
    ("guess", "answer", "same"),
    [
        ("  ECHO ", "an echo", True),
        ("The light house!", "a lighthouse", True),
        ("l\u2019écho", "Echo", True),
        ("e\u0301cho", "écho", True),
        ("it's a sand-timer.", "sand timer", True),
        ("an chor", "an anchor", True),
        ("coeur", "le cœur", True),
        ('"a key"', "key", True),
        ("A", "a", True),
        ("太郎", "太郎", True),
        ("chor", "anchor", False),
        ("a", "an echo", False),
        ("echo chamber", "echo", False),
        ("5", "-5", False),
        ("35", "3.5", False),
        ("C", "C++", False),
    ],
)
def test_what_does_not_matter_in_an_answer(guess, answer, same):
    assert is_among(guess, [answer]) is same


def test_a_riddle_gives_three_tries_and_a_repeat_is_not_one():
    riddle = Riddle("?", ("an echo", "echoes"), False)
    assert after(riddle, "cat", "dog", "Echoes").won
    assert "an echo" in after(riddle, "cat", "dog", "quit").news
    assert after(riddle, "cat", "dog", "quit").won is False
    for typed in ("The CAT", "", "?", "/nope", "a\x1b[2Jb", "x" * 61):
        with pytest.raises(MoveError):
            after(riddle, "cat", typed)


def test_the_treasure_room_adds_a_clue_after_each_miss_and_takes_digits():
    room = Treasure("B12", tuple("vwxyz"), ("cobalamin",))
    assert ["".join(after(room, *"123"[:misses]).clues) for misses in range(4)] == [
        "vwx",
        "vwxy",
        "vwxyz",
        "vwxyz",
    ]
    assert after(room, "1", "2", "3").won is False
    assert after(room, "1", "2", "b 12").won
    assert after(room, "Cobalamin").won


def test_the_built_in_riddles_and_clues_are_many_and_give_nothing_away():
    assert len(RIDDLES) >= 40
    assert len(CODES) >= 25
    assert len({riddle["answers"][0] for riddle in RIDDLES}) == len(RIDDLES)
    for riddle in RIDDLES:
        words = riddle["question"].replace(",", " ").split()
        assert not any(is_among(word, riddle["answers"][:1]) for word in words), riddle
        assert riddle["question"].isascii()
    for code in CODES:
        assert not any(code["word"] in clue.lower().split() for clue in code["clues"]), code
        assert sum(set(code["clues"][:3]) <= set(other["clues"]) for other in CODES) == 1


TEXTS = st.text(max_size=12) | st.text("0123456789-+/., x=\u2212\uff11²", max_size=8)


@pytest.mark.slow
@pytest.mark.parametrize("name", CHALLENGES)
@given(seed=st.integers(0, 99), typed=st.lists(TEXTS, max_size=8))
def test_any_text_is_refused_or_is_an_answer_that_reads_back(name, seed, typed):
    deal = CHALLENGES[name].deal(new_dealer(seed))
    board = deal.board(())
    for text in typed:
        try:
            answer = deal.read(text, board)
        except MoveError:
            continue
        assert deal.read(answer, board) == answer
        if (board := deal.board((*board.answers, answer))).won is not None:
            break
