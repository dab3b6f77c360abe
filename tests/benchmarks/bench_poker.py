"""Video poker's advice and analysis, as whole processes with an empty cache."""

from tests.benchmarks.measure import cost, report, times_bare

ADVISE = "arcade poker --advise Ah,Qs,Jd,7h,5c"
ANALYZE = "variants analyze poker"


def main():
    report("--advise, against the bare program", times_bare(ADVISE, 15, cold=True), at_most=2)
    report(
        "a pay table's analysis, against the bare program",
        times_bare(ANALYZE, 5, cold=True),
        at_most=25,
    )
    report("a pay table's analysis, memory", cost(ANALYZE).megabytes, " MB", at_most=1000)
