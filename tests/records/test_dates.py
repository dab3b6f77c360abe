from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tuple_out_cli.core.errors import UsageError
from tuple_out_cli.records.stats.selection import read_moment


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-25",
        "20260325",
        "2026/3/25",
        "25.03.2026",
        "3/25/2026",
        "25 March 2026",
        "Mar 25th, 2026",
        " 25-mar-2026 ",
    ],
)
def test_dates_with_one_meaning(text):
    assert read_moment(text) == datetime(2026, 3, 25).astimezone()


def test_times_and_words():
    assert read_moment("2026-03-25T18:04:11Z") == datetime(2026, 3, 25, 18, 4, 11, tzinfo=UTC)
    assert (read_moment("Today").date() - read_moment("yesterday").date()).days == 1
    assert read_moment("4/4/2026").date() == date(2026, 4, 4)


def test_a_date_with_two_meanings_is_asked_about():
    with pytest.raises(UsageError, match="2026-04-03 or 2026-03-04"):
        read_moment("03/04/2026")


@pytest.mark.parametrize(
    "text", ["", "soon", "2026-02-30", "25/3/26", "3 ju 2026", "2026", "0001-01-01"]
)
def test_the_rest_is_refused(text):
    with pytest.raises(UsageError, match="like 2026-12-25"):
        read_moment(text)


@given(
    st.lists(
        st.sampled_from(["2026", "0", "13", "1", "may", "T", "/", "-", " ", ":", "\xb2"]),
        max_size=7,
    )
)
def test_any_text_is_a_moment_or_a_clear_error(parts):
    try:
        assert read_moment("".join(parts)).tzinfo is not None
    except UsageError as error:
        assert "Write it" in str(error)
