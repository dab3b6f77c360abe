"""What a seed gives the computer to draw on."""

from tuple_out_cli.core.chance import Purpose, Stream, game_key, splitmix


def turn_stream(seed: int, number: int, seat: int) -> Stream:
    """Each turn has a stream to itself, so watching an earlier player's gives nothing away."""
    return Stream(splitmix(game_key(seed, number, Purpose.DEAL), seat + 1))
