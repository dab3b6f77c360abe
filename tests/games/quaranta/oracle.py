"""The rules written again, slowly and without the program's code, to check the program by."""

from collections import Counter
from functools import cache
from itertools import combinations

RANKS = "A23456789TJQK"
FACES = [rank + suit for rank in RANKS for suit in "cdhs"]
ALL_CARDS = Counter(FACES * 2 + ["*"] * 4)


def is_set(faces):
    return len({face[0] for face in faces}) == 1 and len(set(faces)) == len(faces) >= 2


def is_run(faces):
    low = sorted(RANKS.index(face[0]) + 1 for face in faces)
    high = sorted(14 if rank == 1 else rank for rank in low)
    in_a_row = any(ranks == list(range(ranks[0], ranks[0] + len(ranks))) for ranks in (low, high))
    return in_a_row and len(faces) >= 3 and len({face[1] for face in faces}) == 1


@cache
def is_meld(held):
    """Whether cards from a hand are a meld of three or more, for some meaning of a joker."""
    plain = [card for card in held if card != "*"]
    tries = {0: [plain], 1: [[*plain, face] for face in FACES]}.get(len(held) - len(plain), [])
    return len(held) >= 3 and any(is_set(faces) or is_run(faces) for faces in tries)


def value(card):
    return {"*": 25, "A": 11}.get(card[0]) or min(RANKS.index(card[0]) + 1, 10)


def worth(faces):
    ranks = {face[0] for face in faces}
    return sum(map(value, faces)) - 10 * ({"A", "2"} <= ranks)


def points(hand):
    return min(100, sum(map(value, hand)) - 10 * ([card[0] for card in hand].count("A") == 1))


def layings(hand):
    """Every way to lay some of a hand in melds of three or more."""
    if len(hand) < 3:
        yield []
        return
    first, *rest = hand
    yield from layings(rest)
    related = [card for card in rest if "*" in (card, first) or set(card) & set(first)]
    for size in range(2, len(related) + 1):
        for mates in set(combinations(related, size)):
            if is_meld((first, *mates)):
                left = list((Counter(rest) - Counter(mates)).elements())
                yield from ([(first, *mates), *more] for more in layings(left))


def meets(contract, melds, held):
    """Whether melds of faces are exactly the contract."""
    sizes = sorted(map(len, melds))
    ranks = [meld[0][0] for meld in melds]
    sets = all(map(is_set, melds)) and len(set(ranks)) == len(ranks)
    high = bool(set(ranks) & set("JQKA"))
    return {
        1: sets and sizes == [2] and high,
        2: sets and sizes == [2, 2] and high,
        3: sets and sizes == [3],
        4: sets and sizes == [2, 3],
        5: sizes[0] >= 3 and sum(map(worth, melds)) >= 40,
        6: sets and sizes == [4],
        7: sizes == [5] and is_run(melds[0]),
        8: sizes[0] >= 3 and sum(sizes) == held - 1,
    }[contract]


def can_open(contract, hand):
    plain = [card for card in hand if card != "*"]
    if contract == 8:
        return any(sum(map(len, melds)) == len(hand) - 1 for melds in layings(hand))
    if contract == 5:
        spare = [melds for melds in layings(plain) if 0 < sum(map(len, melds)) < len(hand)]
        return any(meets(5, melds, len(hand)) for melds in spare)
    if contract == 7:
        return any(map(is_run, combinations(plain, 5)))
    sets = [faces for size in (2, 3, 4) for faces in combinations(plain, size) if is_set(faces)]
    choices = [*combinations(sets, 1), *combinations(sets, 2)]
    return any(meets(contract, melds, len(hand)) for melds in choices)


class Umpire:
    """Follows one recorded hand from its notation alone, and asserts every rule on the way."""

    def __init__(self, hand, penalty, play_on=False, jokers_open=False):
        deal = hand["deal"]
        self.hands = [list(cards) for cards in deal["hands"]]
        self.stock, self.discards = list(deal["stock"]), [deal["upcard"]]
        self.moves, self.reshuffles = list(hand["moves"]), list(hand["reshuffles"])
        self.contracts, self.penalty = hand["contracts"], penalty
        self.play_on, self.jokers_open = play_on, jokers_open
        self.table, self.opened = [], [False] * len(self.hands)

    def follow(self, first):
        """Gives who went out, if anyone did."""
        players = len(self.hands)
        for turn in range(60 * players):
            seat = (first + turn) % players
            if not self._refill():
                break
            taken = None
            if (move := self.moves.pop(0)) == "take":
                self.hands[seat].append(taken := self.discards.pop())
            else:
                assert move == "draw"
                self.hands[seat].append(self.stock.pop(0))
                if turn and self.discards[-1] != "*" and not self._sell(seat):
                    break
            self._play(seat)
            self._discard(seat, taken)
            if not self.hands[seat]:
                return seat
        return None

    def _refill(self):
        if not self.stock and len(self.discards) > 1:
            self.stock = list(self.reshuffles.pop(0))
            assert Counter(self.stock) == Counter(self.discards[:-1])
            del self.discards[:-1]
        return bool(self.stock)

    def _sell(self, seat):
        for step in range(1, len(self.hands) - 1):
            hand = self.hands[(seat + step) % len(self.hands)]
            if len(hand) < 20 and (move := self.moves.pop(0)) != "pass":
                assert move == "buy"
                hand.append(self.discards.pop())
                for _ in range(self.penalty):
                    if not self._refill():
                        return False
                    hand.append(self.stock.pop(0))
                break
        return True

    def _play(self, seat):
        hand = self.hands[seat]
        while not self.moves[0].startswith("discard"):
            verb, rest = self.moves.pop(0).split(" ", 1)
            held = len(hand)
            if verb == "lay":
                melds = [part.split() for part in rest.split(" / ")]
                self.table += melds
                for word in rest.replace("/", "").split():
                    hand.remove(word.partition("=")[0])
                if not self.opened[seat]:
                    assert meets(self.contracts[seat], list(map(_faces, melds)), held)
                    assert "*" not in rest or self.contracts[seat] == 8 or self.jokers_open
                    self.opened[seat] = True
                    if self.play_on:
                        continue
                    break
                assert min(map(len, melds)) >= 3
                continue
            assert self.opened[seat]
            word, number = rest.split()
            hand.remove(word.partition("=")[0])
            meld = self.table[int(number) - 1]
            meld.append(word)
            if verb == "swap":
                meld.remove(f"*={word}")
                hand.append("*")
        assert all(map(_is_legal, self.table))

    def _discard(self, seat, taken):
        verb, card = self.moves.pop(0).split()

        def barred(card):
            words = [f"*={face}" for face in FACES] if card == "*" else [card]
            fits = any(
                f"*={card}" in meld or any(_is_legal([*meld, word]) for word in words)
                for meld in self.table
            )
            return fits or card == taken or (self.contracts[seat] <= 2 and card[0] in "JQKA")

        assert verb == "discard"
        assert not barred(card) or all(map(barred, self.hands[seat]))
        self.hands[seat].remove(card)
        self.discards.append(card)


def _faces(words):
    return [word.removeprefix("*=") for word in words]


def _is_legal(words):
    return _is_legal_once(tuple(words))


@cache
def _is_legal_once(words):
    return "".join(words).count("*") <= 1 and (is_set(_faces(words)) or is_run(_faces(words)))
