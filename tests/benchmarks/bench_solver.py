"""The exact solver, as whole processes."""

from tests.benchmarks.measure import cost, fresh_home, report, times_bare

ADVISE = "advise 1,3,6 --scores 0,0"
EFFECTS = "--bonus straight,extra_turn --bonus tuple_out,miss_turn --bonus all_odd,steal=5"
ENDINGS = (
    "--last-turn",
    "--last-turn --tie-break",
    "--finish-round --tie-break",
    "--turns 1",
    "--turns 1 --tie-break",
    "--lowest-wins",
    "golf",
    "--bonus tuple_out,face=6,wins",
)
LARGE = {
    "5d6": "advise 1,2,3,4,6 --scores 0,0 --dice 5",
    "3d20": f"{ADVISE} --faces 20",
    "target 200": f"{ADVISE} --target 200",
    "target 500 (ten times classic's)": f"{ADVISE} --target 500",
    "3d20 and target 200": f"{ADVISE} --faces 20 --target 200",
}


def main():
    report(
        "advise, empty cache, against the bare program", times_bare(ADVISE, cold=True), at_most=3.5
    )
    cost(ADVISE)
    report("advise, warm cache, against the bare program", times_bare(ADVISE), at_most=2)
    three = "variants analyze --seats 3"
    report("three players, empty cache", times_bare(three, 5, cold=True), at_most=15)
    report("  its memory", cost(three).megabytes, " MB", at_most=500)
    report("  warm cache", times_bare(three), at_most=2)
    four = "variants analyze fair --seats 4"
    report("four players, by bot:optimal, empty cache", times_bare(four, 3, cold=True), at_most=40)
    cost(four)
    report("  warm cache", times_bare(four), at_most=2)
    report(
        "advise with all three effects", times_bare(f"{ADVISE} {EFFECTS}", 3, cold=True), at_most=20
    )
    for ending in ENDINGS:
        report(ending, times_bare(f"variants analyze {ending}", 3, cold=True), at_most=10)
    for penalty in ("10", "all"):
        command = f"variants analyze --bonus tuple_out,penalty={penalty}"
        report(f"two players, penalty {penalty}", times_bare(command, 5, cold=True), at_most=10)
    for name, command in LARGE.items():
        with fresh_home():
            spent = cost(command)
        report(f"solving {name}", spent.cpu, " s")
        report("  its memory", spent.megabytes, " MB", at_most=1000)
