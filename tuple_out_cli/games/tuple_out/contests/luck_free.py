"""Scores with the luck taken out, and how sure they are.

A game counts as the starting chance, less one's own errors, plus the other's. What is left out is
the change in that chance over every roll, which averages nothing. So the mean is the result's.
"""

from math import log, sqrt

from tuple_out_cli.core.standings import Sample, rounded, t_95

# Mistakes that are rare may be missing from a sample altogether. Its spread is therefore widened
# as though one more value of about this size had been seen.
_UNSEEN = 0.2
_LEAST_VARIANCE = 0.03
_CLEARLY = 4  # to switch on a small difference would favour the samples with few errors
_FEWEST_LOOKS = 15
_TUNING = 1 / 25  # makes the bound tightest at about 200 deals
_DOUBT = 0.05
Interval = tuple[float, float]


def reach_of(variance_of_mean: float, count: int, any_time: bool = False) -> float:
    """Half of a 95% interval. One for `any_time` holds however often it is looked at.

    That is Robbins's normal mixture bound, with the sample's own variance.
    """
    if count < (_FEWEST_LOOKS if any_time else 2):
        return 1.0
    spread = sqrt(variance_of_mean + (_UNSEEN / count) ** 2)
    if not any_time:
        return t_95(count - 1) * spread
    weight = 1 + count * _TUNING
    return spread * sqrt(weight / (weight - 1) * log(weight / _DOUBT**2))


def reach_of_sample(sample: Sample, any_time: bool = False) -> float:
    return reach_of(sample.variance_of_mean if sample.count > 1 else 0, sample.count, any_time)


def is_steadier(luck_free: Sample, results: Sample) -> bool:
    """Not so where bots throw the game back and forth, as they can before an exact finish."""
    if results.count < 2:
        return True
    floor = _LEAST_VARIANCE / results.count  # a few results may all be alike by chance
    return luck_free.variance_of_mean <= _CLEARLY * max(results.variance_of_mean, floor)


def as_share(value: float) -> float:
    """In a few games, errors can add up to more than a whole win."""
    return rounded(min(max(value, 0.0), 1.0))


def around(mean: float, reach: float) -> Interval:
    return (0.0, 1.0) if reach >= 1 else (as_share(mean - reach), as_share(mean + reach))
