"""This finds the entrants that made every move alike in the same deals."""

from array import array
from itertools import combinations

from tuple_out_cli.games.tuple_out.contests.tournament import Contest

# These are the fingerprints of the games that a bot started against a rival, and of the others.
_Games = tuple["array[int]", "array[int]"]


def places_alike(contest: Contest) -> list[list[int]]:
    """List, for each entrant, the places of those that played just as it did."""
    games: list[dict[int, _Games]] = [{} for _ in contest.conduct]  # Each has its games by rival.
    for (first, second), pairing in contest.standing_pairings().items():
        if pairing.deals:
            started, followed = pairing.fingerprints
            games[first][second] = (started, followed)
            games[second][first] = (followed, started)
    alike: list[list[int]] = [[] for _ in games]
    for one, other in combinations(range(len(games)), 2):
        if _played_alike(contest, games, one, other):
            alike[one].append(other)
            alike[other].append(one)
    return alike


def _played_alike(contest: Contest, games: list[dict[int, _Games]], one: int, other: int) -> bool:
    rivals = games[one].keys() & games[other].keys()
    if other in games[one]:
        if not _agree(games[one][other], games[other][one]):
            return False
        # A rival that remembers may treat two copies differently, and so tells nothing.
        rivals = {rival for rival in rivals if not contest.remembers[rival]}
    elif not rivals:
        return False
    return all(_agree(games[one][rival], games[other][rival]) for rival in rivals)


def _agree(ones: _Games, others: _Games) -> bool:
    deals = min(len(ones[0]), len(others[0]))
    return all(ones[side][:deals] == others[side][:deals] for side in (0, 1))
