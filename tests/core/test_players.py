import pytest
from hypothesis import given
from hypothesis import strategies as st

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.core.players import read_players
from tuple_out_cli.core.text import UNSAFE

FAMILY = "👨\u200d👩\u200d👧"


@pytest.mark.parametrize(
    ("texts", "names"),
    [
        ([" ana , bo "], ["ana", "bo"]),
        (["ana,bo,"], ["ana", "bo"]),
        (["ana", "bo,cy"], ["ana", "bo", "cy"]),
        (["[/],[bot]Al,:pig:,Al\\,a=b"], ["[/]", "[bot]Al", ":pig:", "Al\\", "a=b"]),
        ([f"太郎,❤️,{FAMILY},{'x' * 40}"], ["太郎", "❤️", FAMILY, "x" * 40]),
        (["bot:greedy,Bot:Greedy,hal = bot:greedy"], ["bot:greedy", "bot:greedy#2", "hal"]),
        (["ana\uff0cbo\u3001cy\uff64bot:greedy\u060c"], ["ana", "bo", "cy", "bot:greedy"]),
        (["exec:run --as=bot:x"], ["exec:run --as=bot:x"]),
    ],
)
def test_names(texts, names):
    assert [player.name for player in read_players(texts)] == names


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Sam,sam", "same player"),
        ("José,JOSE\u0301", "same player"),
        ("Straße,STRASSE", "same player"),
        ("\u0130pek,ipek", "same player"),
        ("I\u015f\u0131l,I\u015eIL", "same player"),
        ("O'Neil,O\u2019Neil", "same player"),
        ("Mary Jo,Mary  Jo", "same player"),
        ("Mary Jo,Mary\xa0Jo", "same player"),
        ("ana,a\u200bna", "same player"),
        ("ana,\uff41\uff4e\uff41", "same player"),
        ("Ann-Mari,Ann\u2011Mari", "same player"),
        ("ana,,bo", "empty name"),
        ("", "empty name"),
        ("\u200b", "is empty"),
        ("=bot:greedy", "is empty"),
        ("a\x1b[0m", "control character"),
        ("ana\n", "line break"),
        ("a\u2028b", "line break"),
        ("a\u202eb", "direction override"),
        ("a\udcff", "not valid text"),
        ("x" * 41, "too long"),
        (",".join(map(str, range(33))), "at most 32"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(UsageError, match=cause):
        read_players([text])


@pytest.mark.slow
@given(
    st.lists(
        st.sampled_from(["bot:", "py:", "exec:", "=", ",", " ", "#2", "a"]) | st.text(max_size=3),
        max_size=9,
    )
)
def test_any_text_gives_players_that_can_be_named_again_or_a_safe_error(parts):
    try:
        players = read_players(["".join(parts)])
    except UsageError as error:
        assert not UNSAFE.search(str(error))
    else:
        assert read_players(player.seat_text for player in players) == players
