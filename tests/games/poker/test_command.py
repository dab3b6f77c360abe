"""`arcade poker` through the command line: its record, its saves and `--advise`."""

import csv
import io
import json
import subprocess
import sys

import pytest

from tests.games.spoiling import (
    REMOVED,
    fate_in_replay,
    is_counted,
    resumes,
    sample_file,
    spoiled_copies,
)
from tests.harness import Pty, home, logged, run, saves, timeless

CLASSROOM = "arcade poker --players ana --seed 581321"
TWO_HANDS = "10\n124\ny\n5\n3\nn\n"
WINNING_SEED = 27  # Its first deal pays more than the bet as it is.
ADVISE = "arcade poker --advise Ah,Qs,Jd,7h,5c"


def test_the_record_of_the_classroom_seed():
    (record,) = run(f"{CLASSROOM} --format jsonl", typed="10\n124\nn\n").lines
    assert record["players"] == [{"name": "ana", "agent": "human", "score": 90, "result": "solo"}]
    assert record["hands"] == [
        {
            "bet": 10,
            "dealt": ["2c", "3c", "Ad", "9s", "Jc"],
            "held": ["3c", "Ad", "Jc"],
            "final": ["Ks", "3c", "Ad", "9h", "Jc"],
            "hand": "high_card",
            "paid": 0,
        }
    ]


def test_a_script_needs_no_name_and_the_game_ends_at_no_money():
    played = run("arcade poker --seed 581321", typed="100\nall\n")
    assert played.code == 0
    assert "Final funds: $0. Net result: -$100 in 1 hand." in played.out
    assert "record" not in played.out
    assert logged()[0]["players"][0]["name"] == "Player"


@pytest.mark.parametrize("leaving", ["n", "q", "y\nquit", "y\nn"])
def test_leaving_between_hands_ends_the_game(leaving):
    assert run(CLASSROOM, typed=f"10\n124\n{leaving}\n").code == 0
    assert ([game["players"][0]["score"] for game in logged()], saves()) == ([90], [])


@pytest.mark.parametrize(("before", "after"), [("", TWO_HANDS), ("10\n", TWO_HANDS[3:])])
def test_quitting_before_or_within_a_hand_saves_and_records_nothing(before, after):
    assert run(CLASSROOM, typed=f"{before}q\n").code == 0
    assert (logged(), len(saves())) == ([], 1)
    resumed = run("arcade poker --resume", typed=after)
    assert "Dealt 0: 2c, 1: 3c, 2: Ad, 3: 9s, 4: Jc." in resumed.out
    run(CLASSROOM, typed=TWO_HANDS)
    pieced, whole = logged()
    assert timeless(pieced) == timeless(whole)


@pytest.mark.slow
def test_bad_answers_hints_and_the_coach_cost_nothing():
    run(CLASSROOM, typed=TWO_HANDS)
    muddled = "h\n0\n101\nten\nn\n10\n5\n11\n\nh\n124\nmaybe\nh\ny\ny\n5\nKd\n3\nn\n"
    assert run(f"{CLASSROOM} --coach", typed=muddled).code == 0
    clean, patient = logged()
    assert timeless(patient) == timeless(clean)


def test_the_coach_sums_up_the_hands_before_a_resume_too():
    whole = run(f"{CLASSROOM} --coach", typed="10\n124\n5\nnone\nn\n")
    run(f"{CLASSROOM} --coach", typed="10\n124\n5\nq\n")
    resumed = run("arcade poker --resume", typed="none\nn\n")
    (summary,) = [line for line in whole.out.splitlines() if "you found the best hold" in line]
    assert "of 2 hands" in summary
    assert summary in resumed.out


def test_funds_and_first_game_reach_the_game():
    command = f"{CLASSROOM} --funds 7 --first-game 2 --format jsonl"
    (record,) = run(command, typed="1\nall\nn\n").lines
    assert (record["rules"]["funds"], record["number"]) == (7, 2)
    assert record["hands"][0]["dealt"] != ["2c", "3c", "Ad", "9s", "Jc"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--players ana,bo", "for one player, not 2"),
        ("--players bot:greedy", "people only"),
        ("--funds 0", "--funds must be a whole number"),
        ("--variant classic", "a variant of Tuple Out"),
        ("--first-game 0", "--first-game must be 1 or more"),
        ("--advise Ah,Qs", "five cards"),
        ("--advise Ah,Qs,Jd,7h,ah", "Ah is there twice"),
        ("--advise Ah,Qs,Jd,7h,1c", '"1c" is not a card'),
        ("--advise Ah,Qs,Jd,7h,5c --resume", "cannot go with --resume"),
    ],
)
def test_bad_options_exit_2_and_leave_nothing_behind(flags, cause):
    refused = run(f"arcade poker {flags}")
    assert (refused.code, refused.out, saves()) == (2, "", [])
    assert cause in refused.err


def test_advise_gives_all_32_holds_best_first_in_every_format():
    holds = run(f"{ADVISE} --format json").json["holds"]
    returns = {" ".join(hold["hold"]): hold["expected_return"] for hold in holds}
    assert len(returns) == 32
    assert list(returns.values()) == sorted(returns.values(), reverse=True)
    assert (holds[0]["hold"], holds[0]["positions"]) == (["Qs", "Jd"], [1, 2])
    assert holds[0]["fraction"] == "1619/3243"
    assert returns["Qs Jd"] == pytest.approx(8095 / 16215, abs=1e-8)
    assert returns["Ah Qs Jd"] == pytest.approx(493 / 1081, abs=1e-8)
    rows = list(csv.DictReader(io.StringIO(run(f"{ADVISE} --format csv").out)))
    assert [float(row["expected_return"]) for row in rows] == list(returns.values())
    assert len(run(ADVISE).out.splitlines()) == 3 + 32
    assert not home().exists()


def test_advise_follows_the_pay_table():
    def best(variant):
        command = "arcade poker --format json --variant"
        return run(command, variant, "--advise", "k♥ q♥ 10♥ 4♥ 2s").json["holds"][0]["hold"]

    assert best("poker") == ["Kh", "Qh", "Th", "4h"]
    assert best("full-pay") == ["Kh", "Qh", "Th"]


@pytest.mark.slow
def test_play_with_hints_and_the_coach_does_not_load_numpy():
    command = [sys.executable, "-X", "importtime", "-m", "tuple_out_cli", *CLASSROOM.split()]
    done = subprocess.run(
        [*command, "--coach"], input="10\nh\n124\nn\n", capture_output=True, text=True, check=True
    )
    assert "msgspec" in done.stderr
    assert "numpy" not in done.stderr


@pytest.mark.slow
def test_a_players_figures():
    run(CLASSROOM, typed="10\n124\n5\nnone\nn\n")
    run("arcade poker --players ana --seed 196", typed="20\n12\nn\n")
    hands = [hand for record in logged() for hand in record["hands"]]
    paid = [hand["paid"] for hand in hands]
    figures = run("stats --game poker --player ana --format json").json
    assert (figures["hands"], figures["total_bet"], figures["total_paid"]) == (3, 35, sum(paid))
    assert figures["return_rate"] == sum(paid) / 35 > 0
    assert figures["biggest_payout"] == max(paid)
    made = [name for name, times in figures["hands_made"].items() for _ in range(times)]
    assert sorted(made) == sorted(hand["hand"] for hand in hands)
    assert "Hands made" in run("stats --game poker --player ana --all").out


def rewrite(record):
    (home() / "records.jsonl").write_text(json.dumps(record))


@pytest.mark.parametrize(
    "change",
    [
        {"paid": 10},
        {"hand": "flush"},
        {"bet": 101},
        {"held": ["3c", "Ad", "Kd"]},
        {"final": ["2c", "3c", "Ad", "9h", "Jc"]},
        {"final": ["Ks", "4c", "Ad", "9h", "Jc"]},
        {"dealt": ["Xx", "3c", "Ad", "9s", "Jc"]},
    ],
)
def test_a_record_whose_hand_cannot_have_happened_does_not_replay(change):
    run(CLASSROOM, typed="10\n124\nn\n")
    (record,) = logged()
    rewrite(record | {"hands": [record["hands"][0] | change]})
    refused = run("replay")
    assert refused.code == 1
    assert "damaged" in refused.err


RECORD = sample_file("poker-record.jsonl")
SAVE = sample_file("poker-save.json")


@pytest.mark.slow
def test_any_change_to_a_hand_stops_the_replay_and_junk_is_not_counted():
    for path, junk, record in spoiled_copies(RECORD, "hands", 80, ["Ah", ["Ah"] * 5]):
        assert fate_in_replay(record) == "refused", (path, junk)
        assert not is_counted(record), (path, junk)


def are_still_rules(path, junk):
    """A key may be left out, or hold a number within its limits. Unknown keys are passed over."""
    if path == ("rules",):
        return isinstance(junk, dict)
    if junk in (None, REMOVED):
        return True
    if path == ("rules", "funds"):
        return type(junk) is int and junk == 1
    return len(path) == 3 and type(junk) is int and junk in (0, 1)


def has_one_dollar(path, junk):
    return path == ("rules", "funds") and junk == 1


@pytest.mark.slow
def test_spoiled_rules_replay_only_if_the_hands_still_fit_them():
    fates = set()
    for path, junk, record in spoiled_copies(RECORD, "rules", 200):
        expected = "replayed"
        if not are_still_rules(path, junk):
            expected = "skipped"
        elif path[-1] == "two_pair" or has_one_dollar(path, junk):  # It bets $20 on two pair.
            expected = "refused"
        assert fate_in_replay(record) == expected, (path, junk)
        assert is_counted(record) == (expected == "replayed"), (path, junk)
        fates.add(expected)
    assert fates == {"replayed", "skipped", "refused"}


@pytest.mark.slow
@pytest.mark.parametrize("key", ["moves", "rules", "setup", "rolls"])
def test_a_spoiled_save_resumes_only_if_it_is_still_a_game(key):
    harmless = [
        (("moves",), []),
        (("moves", 2), REMOVED),  # This is "again", which a bet implies.
        (("moves", 3), REMOVED),  # This is the last move.
        (("setup",), {"a": 1}),
    ]
    for path, junk, save in spoiled_copies(SAVE, key, 80):
        if key == "rules":
            expected = are_still_rules(path, junk) and not has_one_dollar(path, junk)
        else:
            expected = (path, junk) in harmless
        assert resumes(save) == expected, (path, junk)


def test_only_a_profit_is_announced_as_a_record():
    def news(typed):
        out = run(CLASSROOM, typed=typed).out
        return logged()[-1]["players"][0]["score"], "record" in out or "best" in out

    assert news("10\n124\nn\n") == (90, False)
    assert news("5\n124\nn\n") == (95, False)
    assert (
        "New record! ana"
        in run(f"arcade poker --players ana --seed {WINNING_SEED}", typed="9\nall\nn\n").out
    )


@pytest.mark.slow
def test_a_terminal_asks_for_the_name_once():
    screen = Pty("arcade poker --seed 581321 --pace 0")
    for prompt, typed in ((">", "ana"), (">", "100"), ("Hold>", "all"), ("[y/N]", "y")):
        screen.answer(prompt, typed)
    screen.answer("$100)>", "q")
    assert (screen.finish(), logged()[0]["players"][0]["name"]) == (0, "ana")
