"""The report of `variants analyze`, in a terminal and as a hand-out."""

import re
from pathlib import Path

import pytest

from tests.harness import run
from tuple_out_cli.core.presets import find_preset
from tuple_out_cli.games.tuple_out.screen.analysis_report import score_chart
from tuple_out_cli.games.tuple_out.variants import compare_rules


@pytest.mark.slow
def test_histograms_share_a_scale_and_skip_no_score():
    out = run("variants analyze classic all-or-nothing").out
    rows = re.findall(r"^ +(\d+) +([\d.]+)% (#*) +([\d.]+)% ?(#*)$", out, re.M)
    assert [int(row[0]) for row in rows] == list(range(18))
    bars = [(float(row[place]), len(row[place + 1])) for row in rows for place in (1, 3)]
    scale = max(bars)[1] / max(bars)[0]
    assert all(abs(length - share * scale) <= 0.6 for share, length in bars)
    assert out.count("73.0%") == 2  # in the table and in the verdict


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "start"), [("pdf", b"%PDF"), ("png", b"\x89PNG"), ("svg", b"<?xml")]
)
def test_the_handout_is_one_page(kind, start):
    Path("$a_$.toml").write_text("target = 20")
    classic, _ = run(f"variants analyze classic $a_$.toml --format json --plot page.{kind}").json
    assert "card" not in classic
    data = Path(f"page.{kind}").read_bytes()
    assert data.startswith(start)
    if kind == "pdf":
        assert b"/Count 1" in data
    if kind == "svg":
        assert all(words in data.decode() for words in ("$a_$", "73.0%", "Verdict", "With no pair"))


def test_a_page_that_cannot_be_drawn_is_refused_before_the_work(monkeypatch):
    for file, words in (("page.doc", ".pdf, .png or .svg"), ("no/page.pdf", "folder is not there")):
        ran = run(f"variants analyze --plot {file}")
        assert (ran.code, ran.out, words in ran.err) == (2, "", True)
    monkeypatch.setattr("tuple_out_cli.ui.plots.find_spec", lambda _: None)
    assert "pip install matplotlib" in run("variants analyze --plot page.pdf").err


@pytest.mark.slow
def test_each_figure_stands_under_the_name_of_whose_it_is():
    perfect, _, greedy = run("variants analyze --plot page.svg").out.partition(
        "A turn of bot:greedy"
    )
    assert ("73.0%" in perfect, "12.56" in perfect, "12.56" in greedy) == (True, False, True)
    assert "A turn of bot:greedy" in Path("page.svg").read_text()
    assert "for a turn of bot:greedy" in run("variants sweep --target 9").out


def test_variants_that_are_level_share_the_title():
    """With one roll a turn there is no choice to make, so skill wins exactly half."""
    sweep = run("variants sweep --max-rolls 1 --target 8-9 --by skill").out
    assert "shares first place with 3d6, 1 roll, to 9." in sweep
    for name, target in (("a", 9), ("b", 9), ("c", 20)):
        Path(f"{name}.toml").write_text(f"target = {target}")
    assert "a and b are the shortest" in run("variants analyze a.toml b.toml c.toml").out


@pytest.mark.slow
def test_the_notes_follow_each_variants_ending():
    Path("low.toml").write_text("turns = 1\nlowest_wins = true")
    Path("off.toml").write_text(
        'turns = 1\ntie_break = true\n[[bonus]]\nwhen = "straight"\nwins = true'
    )
    low = run("variants analyze low.toml").out
    assert ("the fewest points" in low, "the most points" in low) == (True, False)
    assert ("shared win" in low, "played off" in low, "wins the game" in low) == (
        True,
        False,
        False,
    )
    assert "shared win" not in run("variants analyze off.toml").out
    both = run("variants analyze low.toml off.toml").out
    assert "A tie is a shared win. In off, a tie is played off" in both
    assert "In low, bot:greedy plays for the fewest points" in both
    assert "takes a roll that wins the game" in both


@pytest.mark.slow
def test_the_chart_marks_a_tuple_out_at_either_end():
    chart = score_chart(list(compare_rules([find_preset("classic"), find_preset("golf")], 2)))
    assert [chart.labels[bar] for bar in chart.worst_bars] == ["0", "18"]
