import sys

import pytest

from tests.benchmarks.measure import cost


def megabytes_to_hold(megabytes):
    return cost([sys.executable, "-S", "-c", f"b'x' * {megabytes} * 2**20"]).megabytes


@pytest.mark.slow
def test_a_command_is_charged_for_its_own_memory_and_not_its_callers():
    ballast = b"x" * 200 * 2**20
    assert megabytes_to_hold(0) < 100 < megabytes_to_hold(100) < len(ballast) / 2**20
