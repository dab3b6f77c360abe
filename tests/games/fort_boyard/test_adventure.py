import hashlib
import random
from collections import Counter
from dataclasses import dataclass

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.games.fort_boyard import sample
from tests.games.fort_boyard.players import RIDDLES, Tourist, rehearse, right_answer, wrong_answer
from tuple_out_cli.core.errors import IllegalMoveError, UsageError
from tuple_out_cli.core.fields import Fields
from tuple_out_cli.core.game import WrittenMoves
from tuple_out_cli.core.match import BYSTANDER, HINDSIGHT, Match
from tuple_out_cli.games.fort_boyard.challenges import CHALLENGES
from tuple_out_cli.games.fort_boyard.challenges.base import Board, Challenge, Kind
from tuple_out_cli.games.fort_boyard.engine import Dealt, Phase, read_move
from tuple_out_cli.games.fort_boyard.game import GAME
from tuple_out_cli.games.fort_boyard.rules import KEY_CHALLENGES, Rules

KINDS = {
    "math": {"factorial", "equation", "prime", "roulette"},
    "logic": {"nim", "tic-tac-toe"},
    "chance": {"shells", "dice"},
    "riddle": {"riddle"},
}


def attempts(match):
    return msgspec.to_builtins(GAME.history(match.events))["challenges"]


def outcome(match):
    return match.engine.outcome(match.state)


@pytest.mark.slow
@given(st.integers(0, 2**53 - 1), st.integers(1, 3), st.integers(1, 9), st.data())
def test_keys_go_to_who_won_them_and_all_share_the_result(seed, size, keys, data):
    rng, leader = random.Random(seed), data.draw(st.integers(0, size - 1))
    team = {"professions": ["cook"] * size, "leader": leader}
    match, _ = rehearse(
        lambda view: sample.answer(view, None, rng), seed, Rules(keys), size, team=team
    )
    *cells, final = attempts(match)
    won = Counter(cell["player"] for cell in cells if cell["won"])
    assert outcome(match).scores == tuple(won[seat] for seat in range(size))
    assert (won.total(), cells[-1]["won"]) == (keys, True)
    assert (final["challenge"], final["player"]) == ("treasure", leader)
    assert outcome(match).results == ("win" if final["won"] else "loss",) * size


@pytest.mark.parametrize("kind", KINDS)
def test_a_door_leads_to_each_challenge_of_its_kind_and_a_loss_costs_nothing(kind):
    visits = []

    def player(view):
        if view.phase is Phase.DOOR:
            visits.append(sum(view.keys))
            return kind if len(visits) <= 16 else "math"
        return wrong_answer(view) if len(visits) <= 16 else right_answer(view)

    match, _ = rehearse(player, 0, Rules(9), size=1)
    assert {each["challenge"] for each in attempts(match)[: min(16, len(visits))]} == KINDS[kind]
    assert visits == sorted(visits)


def test_no_riddle_is_asked_twice_and_then_his_door_shuts():
    def player(view):
        if view.phase is not Phase.DOOR:
            return wrong_answer(view) if view.kind is Kind.RIDDLE else right_answer(view)
        if Kind.RIDDLE in view.doors:
            return "Père Fouras"
        with pytest.raises(IllegalMoveError, match="shut"):
            read_move("4", view)
        return "m"

    match, _ = rehearse(player, 3, size=1)
    asked = [each["deal"]["question"] for each in attempts(match) if each["challenge"] == "riddle"]
    assert sorted(asked) == sorted(riddle["question"] for riddle in RIDDLES)
    assert outcome(match).results == ("win",)


def test_an_adventure_is_lost_when_every_door_is_shut():
    riddles = [{"question": "Who?", "answers": ["me"]}]
    typed = iter(["riddle", "me"])
    match, _ = rehearse(lambda _: next(typed), 0, Rules(2, ("riddle",)), 1, riddles=riddles)
    assert (outcome(match).scores, outcome(match).results) == ((1,), ("loss",))


@pytest.mark.slow
@given(st.integers(0, 999))
def test_no_view_holds_a_secret(seed):
    tourist = Tourist()

    def player(view):
        if view.phase is Phase.ANSWER and view.challenge.name in ("riddle", "treasure"):
            assert repr(right_answer(view)) not in repr(view.board)
        assert not any(isinstance(part, Challenge) for part in msgspec.structs.astuple(view))
        return tourist(view)

    rehearse(player, seed, Rules(4))


def adventure_with_secrets():
    """Give the engine and the steps of a forgiving adventure in which the first seat guesses."""
    rules = Rules(1, ("riddle",))
    setup = {
        "team": {"professions": ["pilot", "cook"]},
        "riddles": [{"question": "What am I?", "answers": ["walrus"]}],
        "clues": [{"word": "narwhal", "clues": ["one", "two", "three", "fourth", "fifth"]}],
        "forgiving": True,
    }
    match = Match(GAME.engine(rules, 2), lambda: GAME.seeded_chance(rules, 1, 1, setup))
    moves = WrittenMoves(["riddle", "1", "seal", "walrus", "narwhal"], GAME, rules)
    return match.engine, list(match.steps([moves, moves]))


@pytest.mark.parametrize("viewer", [0, 1, BYSTANDER])
def test_a_screen_is_given_no_answer_before_it_is_guessed_and_no_clue_that_is_not_due(viewer):
    engine, steps = adventure_with_secrets()
    secrets = {"walrus", "narwhal", "fourth", "fifth"}
    for step in steps:
        secrets.discard(step.move)
        seen = engine.seen(step, viewer)
        assert [secret for secret in secrets if secret in repr(seen)] == []
        assert not any(isinstance(event, Dealt) for event in seen.events)
        may_guess = viewer == 0 and seen.after.phase is Phase.ANSWER
        assert (seen.after.referee is not None) == may_guess
    assert secrets == {"fourth", "fifth"}


def test_hindsight_sees_what_was_dealt():
    engine, steps = adventure_with_secrets()
    assert "fifth" in repr([engine.seen(step, HINDSIGHT) for step in steps])


@pytest.mark.slow
def test_what_a_seed_deals_never_changes():
    deals = [
        [each["challenge"], each["deal"]]
        for seed in range(30)
        for each in attempts(rehearse(Tourist(), seed, Rules(9))[0])
    ]
    assert deals[0] == ["prime", {"n": 20}]
    assert {name for name, _ in deals} == set(CHALLENGES)
    assert hashlib.sha256(msgspec.json.encode(deals)).hexdigest()[:16] == "51df74622d04cfd0"


def test_one_more_challenge_needs_nothing_but_its_class(monkeypatch):
    @dataclass(frozen=True)
    class Coin(Challenge):
        name, kind, title, rules = "coin", Kind.CHANCE, "The Coin", "Call it."
        side: str

        @classmethod
        def deal(cls, dealer):
            return cls(dealer.stream.choice(["heads", "tails"]))

        @classmethod
        def read(cls, text, board):
            return text

        def board(self, answers):
            won = answers[0] == self.side if answers else None
            return Board(answers=answers, question="Which?", won=won, choices=("heads", "tails"))

    def player(view):
        return "chance" if view.phase is Phase.DOOR else right_answer(view)

    monkeypatch.setitem(CHALLENGES, "coin", Coin)
    rules = Rules(3, ("coin",))
    match, typed = rehearse(player, 1, rules, size=1)
    fallen, moves = GAME.retrace(msgspec.json.encode(GAME.history(match.events)), rules)
    assert fallen.count(Coin("tails")) == 3
    assert moves == typed.split()


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"keys": 0}, '"keys" must be a whole number from 1 to 9'),
        ({"key": 3}, 'Did you mean "keys"'),
        ({"challenge": "chess"}, '"challenge" must be'),
        ({"challenges": []}, '"challenges" must be a list'),
        ({"challenges": ["nim", "shels"]}, 'Did you mean "shells"'),
        ({"challenges": ["treasure"]}, "ends every adventure"),
    ],
)
def test_bad_rules_are_refused(keys, complaint):
    with pytest.raises(UsageError, match=complaint):
        GAME.read_rules(Fields(keys, "my.toml"))


def test_rules_are_the_same_however_they_are_spelled():
    typed = {"Keys": "2", "challenges": "Tic Tac Toe, nim, NIM,"}
    assert GAME.read_rules(Fields(typed, "")) == Rules(2, ("nim", "tic-tac-toe"))


NAMES = st.sampled_from([*KEY_CHALLENGES, "treasure", ""])
VALUES = st.integers(-1, 11) | st.booleans() | st.floats() | NAMES | st.lists(NAMES | st.integers())


@pytest.mark.slow
@given(st.dictionaries(st.sampled_from(["keys", "challenge", "challenges"]), VALUES))
def test_any_keys_are_refused_or_read_back(keys):
    try:
        rules = GAME.read_rules(Fields(keys, "my.toml"))
    except UsageError:
        return
    assert GAME.recorded_rules(GAME.write_rules(rules)) == rules
