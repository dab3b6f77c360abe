"""The solver works out what a turn and a position are worth with perfect play.

It rests on one idea. If we know what each ending of a turn is worth, the best way to play that
turn is a small problem of its own. An ending is worth whatever the position that it leads to is
worth. So a game is solved one turn at a time, from its end back to its start.

Read the modules in this order:

    turn_graph       lists the hands and moves of one turn, as arrays.
    turn_solver      finds the best way to play one turn, given the worth of each ending.
    valuation        defines the question that the rest of the program asks about a game.
    win_chances      chooses which of the solvers below answers it.
    figures          defines what is worked out for each position.
    positions        lets one position stand for many games.
    general_solver   lists the positions that `after_turn` reaches, and solves them.
    score_grid       numbers the positions between turns.
    grid_solver      is a fast path that solves a whole grid of them, for two or three players.
    shared_policies  lets both solvers play many turns with a few policies.
    duel_solver      is a fast path for two players whose turns only add points.
    solo_solver      solves the game for one player.
    estimate         stands in for the solvers where a game is too large for them.

`limits` says which rules the solver takes on, and `cache` keeps its results on disk.

These words mean the same throughout, and they name the axes of arrays, as in [batch, hand]:

    hand      A full set of dice on the table.
    keep      The dice that a re-roll leaves on the table.
    ending    All that the last dice of a turn do.
    policy    The move that is made with each hand.
    position  The scores between two turns, and whose turn is next.
    batch     Separate problems that NumPy solves side by side.
"""
