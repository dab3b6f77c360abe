"""Simple-minded players, and the rules again in another form, for tests to check against."""

import random

from tuple_out_cli.games.rps.engine import Round

WORDS = ["rock", "paper", "scissors"]
BEATEN_BY = {"rock": "paper", "paper": "scissors", "scissors": "rock"}


def result_of(throw, computer):
    return "draw" if throw == computer else "win" if BEATEN_BY[computer] == throw else "loss"


def looping(letters):
    by_letter = {word[0]: word for word in WORDS}
    return lambda past, rng: by_letter[letters[len(past) % len(letters)]]


def at_random(past, rng):
    return rng.choice(WORDS)


def never_repeating(past, rng):
    return rng.choice([word for word in WORDS if not past or word != past[-1].throw])


def copying(past, rng):
    return past[-1].computer if past else "rock"


def beating_the_last(past, rng):
    return BEATEN_BY[copying(past, rng)]


def staying_after_a_win(past, rng):
    if past and past[-1].result == "win":
        return past[-1].throw
    return BEATEN_BY[past[-1].throw] if past else "rock"


def beating_the_commonest(past, rng):
    return BEATEN_BY[max(WORDS, key=[played.computer for played in past].count)]


def sometimes(player, share):
    return lambda past, rng: (player if rng.random() < share else at_random)(past, rng)


def play(player, rounds, seed=0, predictor=None):
    """The rounds of a turn against the predictor or, without one, against random throws."""
    rng, past = random.Random(seed), []
    for _ in range(rounds):
        computer = predictor.throw() if predictor else rng.choice(WORDS)
        throw = player(past, rng)
        if predictor:
            predictor.observe(throw)
        past.append(Round(0, throw, computer, result_of(throw, computer)))
    return past
