"""The unit of the speed ratios: two greedy players in plain Python, with nothing kept."""

import random
import time

# The hands with a pair whose odd die greedy re-rolls. With no pair it always re-rolls something.
PUSH_ON = {(1, 1, 2), (1, 1, 3), (1, 2, 2), (1, 3, 3), (1, 4, 4), (2, 3, 3)}


def play_turn():
    hand = sorted(random.randint(1, 6) for _ in range(3))
    while hand[0] != hand[2]:
        if len(set(hand)) == 3:
            keep = [] if hand == [1, 2, 3] else hand[2 if hand[1] == 2 else 1 :]
        elif tuple(hand) in PUSH_ON:
            keep = [hand[1]] * 2
        else:
            return sum(hand)
        hand = sorted(keep + [random.randint(1, 6) for _ in range(3 - len(keep))])
    return 0


def play_game():
    mover = waiting = 0
    while (mover := mover + play_turn()) < 50:
        mover, waiting = waiting, mover


def seconds_per_game(games=30_000):
    start = time.process_time()
    for _ in range(games):
        play_game()
    return (time.process_time() - start) / games
