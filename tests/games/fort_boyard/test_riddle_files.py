"""Riddle and clue files as other versions of the game write them."""

import json
from pathlib import Path

import pytest

from tests.harness import logged, run
from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.games.fort_boyard.riddle_files import read_codes, read_json, read_riddles

CLUES = ["tall", "wooden", "lookout", "ship", "sail", "flag"]
VERSE = ["Je dors au fond de l'eau,", "Et je tiens le bateau.", "Qui suis-je ?"]


@pytest.mark.parametrize("key", ["answer", "reponse", "Réponse"])
@pytest.mark.parametrize("nest", [list, lambda all: {"v": 1, "riddles": all}])
def test_a_riddle_may_have_one_answer_and_other_keys(key, nest):
    entry = {"show": "2031", "number": "01", "type": "Key", "question": "Why?", key: "L'Ancre"}
    (riddle,) = read_riddles(nest([entry, entry]), "f")
    assert (riddle.question, riddle.answers) == ("Why?", ("L'Ancre",))


def test_the_games_own_key_wins_over_another_name():
    (riddle,) = read_riddles([{"question": "Why?", "reponse": "b", "answers": ["a"]}], "f")
    assert riddle.answers == ("a",)


@pytest.mark.parametrize(("clues", "word"), [("Clues", "CODE-WORD"), ("Indices", "MOT-CODE")])
def test_code_words_may_be_nested_by_show_and_year(clues, word):
    def show(name):
        return {clues: CLUES, word: name}

    years = {"2031": {"Show 1": show("A"), "Show 2": show("B")}, "2032": [{"1": show("C")}]}
    codes = read_codes({"Fort": years | {"2033": {}}}, "f")
    assert [(code.word, code.clues) for code in codes] == [(name, (*CLUES,)) for name in "ABC"]


def test_a_heading_that_is_given_twice_loses_no_show():
    one, two = (json.dumps({"Clues": CLUES, "CODE-WORD": word}) for word in "AB")
    Path("c.json").write_text(f'{{"Show": {one}, "Show": {two}}}')
    assert [code.word for code in read_codes(read_json(Path("c.json")), "f")] == ["A", "B"]


@pytest.mark.parametrize(
    ("whole", "complaint"),
    [
        ({"Fort": {"2031": {"Clues": CLUES}}}, 'f, "Fort", "2031": "word" is missing'),
        ({"Show": {"Clues": CLUES[:4], "CODE-WORD": "A"}}, '"Show": "A" needs 5 different'),
        ({"Fort": {"2031": {}}}, "one code word or more"),
        (json.loads('{"a":' * 12 + "1" + "}" * 12), "nested too deeply"),
    ],
)
def test_a_fault_is_named_by_its_headings(whole, complaint):
    with pytest.raises(UsageError, match=complaint):
        read_codes(whole, "f", leave_out=pytest.fail)


def test_an_adventure_from_such_files_keeps_the_verse():
    Path("r.json").write_text(json.dumps([{"question": "\r\n ".join(VERSE), "reponse": "L'Ancre"}]))
    shows = {
        "1": {"Indices": CLUES, "MOT-CODE": "MÂT"},
        "2": {"Indices": CLUES[:3], "MOT-CODE": "PONT"},
    }
    Path("c.json").write_text(json.dumps({"Fort": {"2031": shows}}))
    flags = "--players ana --keys 1 --riddles r.json --clues c.json"
    started = run(f"arcade fort-boyard {flags}", typed="4\n/quit\n")
    assert '"PONT" needs 5' in " ".join(started.err.split())
    resumed = run("arcade fort-boyard --resume", typed="ancre\nmat\n")
    for shown in (started, resumed, run("replay")):
        assert "\n".join(VERSE) in "\n".join(map(str.strip, shown.out.splitlines()))
    (record,) = logged()
    assert (record["v"], record["winners"]) == (1, ["ana"])
    deal = record["challenges"][0]["deal"]
    assert (deal["question"], deal["verse"]) == (" ".join(VERSE), VERSE)
