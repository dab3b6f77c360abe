"""The simulator plays the engine's own games, many at once, on NumPy.

For the same seed it gives the very games that the engine gives, and it leaves to the engine any
bots and rules that it does not understand. Read the modules in this order:

    vector_games  chooses how to play games, and counts their results.
    games_in_step plays them turn by turn, play-offs included.
    vector_dice   deals the dice for many games at once.
    vector_bots   makes the bots' choices for many games at once.
    packed_games  is a fast path for bots that ignore the scores.
    endless       notices a game that will never end.

Hands, keeps and policies are numbered as in the solver's `TurnGraph`. Arrays are read with `take`
in the inner loops, because that is quicker than indexing.
"""
