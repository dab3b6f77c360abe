"""advise, variants analyze and variants sweep, and the cache behind them."""

import pytest

from tests.harness import home, run, run_process


@pytest.mark.slow
def test_advise_ranks_every_move():
    advice = run("advise 6,1,3 --scores 0,0 --format json").json
    chances = [move["win_chance"] for move in advice["moves"]]
    assert (advice["exact"], len(chances)) == (True, 8)
    assert chances == sorted(chances, reverse=True)
    risks = {tuple(move["reroll"]): move["tuple_out_chance"] for move in advice["moves"]}
    assert [risks[()], risks[1,], risks[1, 3], risks[1, 3, 6]] == pytest.approx(
        [0, 0, 1 / 36, 1 / 36]
    )


def test_without_scores_there_is_no_win_chance():
    assert {move["win_chance"] for move in run("advise 1 3 6 --format json").json["moves"]} == {
        None
    }
    assert "That is a tuple out" in run("advise 4,4,4").out


@pytest.mark.parametrize(
    "flags",
    [
        "--scores 0,0,0,0",
        "--scores 0,0 --target 10000",
        "--turns 400 --scores 9,9 --seat 2 --round 400",
    ],
)
def test_an_approximation_says_that_it_is_one(flags):
    assert run(f"advise 1,3,6 {flags} --format json").json["exact"] is False
    assert "estimates" in run(f"advise 1,3,6 {flags}").out


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("advise 1,3", "Give 3 values"),
        ("advise 1,3,7", "No die has a 7"),
        ("advise 1,3,6 --scores 50,0", "already over"),
        ("advise 1,3,6 --scores 0,50 --finish-round", "already over"),
        ("advise 1,3,6 --scores -1,0", "No game has a score"),
        ("advise 1,3,6 --scores a,b", "--scores takes"),
        ("advise 1,3,6 --scores 0,0 --seat 3", "seat must be"),
        ("advise 1,3,6 --turns 2 --round 3", "round must be"),
        ("advise 1,2,3,4,5,6,7,8,9,10 --dice 10 --faces 100", "limit of 10,000"),
        ("variants analyze classic --dice 10 --faces 100", "limit of 10,000"),
        ("variants analyze classic poker", "different games"),
        ("variants analyze rps", "no exact analysis"),
        ("variants sweep --dice 5-2", "run upward"),
        ("variants sweep --dice many", "--dice must be"),
        ("variants sweep --target 1-99 --faces 2-99", "limit of 2,000"),
    ],
)
def test_what_cannot_be_answered_is_exit_2(command, cause):
    refused = run(command)
    assert (refused.code, refused.out) == (2, "")
    assert cause in refused.err


@pytest.mark.slow
def test_analyze_compares_and_gives_a_verdict():
    shown = run("variants analyze classic fair --strategy").out
    assert "classic is unfair and rewards skill: whoever starts wins 73.0%" in shown
    assert "fair is the fairest" in shown
    assert "With no pair, re-roll the lowest free die." in shown
    (classic,) = run("variants analyze --strategy --format json").json
    assert sum(score["chance"] for score in classic["turn_scores"]) == pytest.approx(1)
    assert len(classic["strategy"]) == 50


@pytest.mark.slow
def test_balanced_is_fairer_and_more_skilful_than_classic_at_about_its_length():
    classic, balanced = run("variants analyze classic balanced --format json").json
    assert abs(balanced["first_player_win_chance"] - 0.5) < 0.03
    assert balanced["skill"] > classic["skill"] + 0.03
    assert abs(balanced["expected_turns"] - classic["expected_turns"]) < 1
    # A lead in length that is too small to show earns no title.
    shown = run("variants analyze classic balanced").out
    assert shown.count("averages 7.5 turns") == 2
    assert "Of these, balanced is the fairest and the most skilful.\n" in shown
    assert "None of these stands out" in run("variants analyze classic classic").out


@pytest.mark.slow
def test_rules_past_the_whole_game_limit_are_estimated():
    (long,) = run("variants analyze --turns 300 --format json").json
    assert long["exact"] is False
    assert long["expected_turns"] == 600
    assert long["first_player_win_chance"] == pytest.approx(0.5, abs=0.02)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("by", "key"),
    [("skill", lambda row: -row["skill"]), ("length", lambda row: row["expected_turns"])],
)
def test_a_sweep_ranks_and_lists_what_it_cannot_solve(by, key):
    command = (
        f"variants sweep --dice 2-3 --faces 1,1,2 --faces 5,5 --faces 100 --target 15 --by {by}"
    )
    rows = run(f"{command} --reroll all --format json").json
    assert [row["status"] for row in rows[:3]] == ["ok"] * 3
    assert sorted(row["status"] for row in rows[3:]) == ["too large", "unplayable", "unplayable"]
    assert rows[:3] == sorted(rows[:3], key=key)
    (alone,) = run(f"variants analyze {rows[0]['flags']} --format json").json
    assert alone["skill"] == rows[0]["skill"]
    assert "Unplayable" in run(f"{command} --reroll all").out


@pytest.mark.slow
def test_a_spoiled_cache_gives_the_right_answer():
    def advice(target=20):
        return run_process(f"advise 1,3,6 --scores 0,0 --target {target} --format json").json

    right = advice()
    (file,) = (home() / "cache").iterdir()
    sound = file.read_bytes()
    for spoiled in (sound[:-9], bytes(len(sound))):
        file.write_bytes(spoiled)
        assert advice() == right
        assert file.read_bytes() == sound
    file.unlink()
    file.parent.rmdir()
    file.parent.write_text("in the way")
    assert advice() == right


@pytest.mark.slow
@pytest.mark.parametrize("command", ["advise 1,3,6", "variants analyze --target 9"])
def test_a_command_that_plays_no_game_loads_no_table(command):
    ran = run_process(command, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in ran.err.splitlines()}
    assert ran.code == 0
    assert "tuple_out_cli.games.tuple_out.command.options" in imported
    assert "tuple_out_cli.table.table" not in imported
    assert "tuple_out_cli.games.tuple_out.screen.at_the_table" not in imported
