"""The things and the people that several scenes show."""

from math import cos, radians, sin

from tuple_out_cli.games.fort_boyard.screen.window.canvas import (
    Box,
    Canvas,
    Colour,
    Point,
    Sprite,
    middle,
    shade,
    sprite,
)
from tuple_out_cli.games.fort_boyard.screen.window.palette import (
    CREAM,
    DARK_GOLD,
    GOLD,
    IRON,
    NIGHT,
    PARCHMENT,
    SKIN,
    WOOD,
)


def around(centre: Point, radius: float, degrees: float) -> Point:
    """A point on a circle, clockwise from the top."""
    return centre[0] + radius * sin(radians(degrees)), centre[1] - radius * cos(radians(degrees))


def _paint_key(canvas: Canvas, size: float, colour: Colour) -> None:
    unit = size / 100
    for tint, drop in ((shade(colour, 0.6), 3 * unit), (colour, 0)):
        canvas.ring(tint, (-28 * unit, drop), 20 * unit, 9 * unit)
        canvas.rect(tint, (-12 * unit, drop - 5 * unit, 60 * unit, 10 * unit), 3 * unit)
        canvas.rect(tint, (-6 * unit, drop - 9 * unit, 6 * unit, 18 * unit), 2 * unit)
        for left, length in ((22, 17), (37, 21)):
            canvas.rect(tint, (left * unit, drop, 9 * unit, length * unit), 2 * unit)


def key(canvas: Canvas, at: Point, size: float, colour: Colour = GOLD, turn: float = 0) -> None:
    canvas.stamp(Sprite(_paint_key, (size + 4, size * 0.6)), at, size, colour, turn=turn)


def _paint_parchment(canvas: Canvas, width: float, height: float) -> None:
    left, top = -width / 2, -height / 2
    canvas.rect((0, 0, 0, 90), (left + 3, top + 5, width, height), 14)
    canvas.rect(shade(WOOD, 0.8), (left, top, width, height), 14)
    for inset, light in ((3, 0.86), (5, 0.92), (8, 0.97), (12, 1.0)):
        box = (left + inset, top + inset, width - 2 * inset, height - 2 * inset)
        canvas.rect(shade(PARCHMENT, light), box, 11)


def parchment(canvas: Canvas, box: Box) -> None:
    canvas.stamp(Sprite(_paint_parchment, (box[2] + 12, box[3] + 12)), middle(box), *box[2:])


def headline(canvas: Canvas, words: str, at: Point, size: float, colour: Colour = GOLD) -> None:
    """Large letters with a dark edge, which stand out against any sky."""
    edge = size / 24
    for dx, dy in ((-1, -1), (1, -1), (-1, 1), (1, 1), (0, 2.2)):
        canvas.text(words, (at[0] + dx * edge, at[1] + dy * edge), size, (62, 36, 16), 900)
    canvas.text(words, at, size, colour, 900)


def _paint_cloud(canvas: Canvas, size: float) -> None:
    puffs = ((-32, 6, 16), (-14, -4, 21), (10, -7, 23), (31, 5, 17), (-6, 10, 17), (14, 10, 16))
    for colour, rise in (((212, 222, 238), 0.0), ((255, 255, 255), 2.5)):
        for x, y, radius in puffs:
            canvas.oval(
                colour,
                (x * size / 100, (y - rise / 2) * size / 100),
                (radius - rise / 2) * size / 100,
            )


def cloud(canvas: Canvas, at: Point, size: float, opacity: float = 1.0) -> None:
    drawing = Sprite(_paint_cloud, (size, size * 0.62), (225, 232, 244))
    canvas.stamp(drawing, at, size, opacity=opacity)


def _paint_glow(canvas: Canvas) -> None:
    for radius in range(90, 0, -3):
        canvas.oval((255, 190, 90, round(110 * (1 - radius / 90) ** 2)), (0, 0), radius)


_GLOW = Sprite(_paint_glow, (180, 180), (255, 190, 90))


@sprite(30, 56)
def _flame(canvas: Canvas) -> None:
    for colour, size in (((236, 104, 30), 1.0), ((252, 186, 54), 0.7), (CREAM, 0.35)):
        y = 24 - 12 * size
        canvas.oval(colour, (0, y), 12 * size)
        canvas.polygon(
            colour, [(-11.5 * size, y - 4 * size), (2, y - 36 * size), (11.5 * size, y - 4 * size)]
        )


@sprite(34, 70)
def _sconce(canvas: Canvas) -> None:
    canvas.polygon(WOOD, [(-6, -26), (6, -26), (3, 32), (-3, 32)])
    canvas.polygon(IRON, [(-14, -32), (14, -32), (7, -18), (-7, -18)])
    canvas.rect(IRON, (-9, 4, 18, 6), 2)


def torch(canvas: Canvas, at: Point, clock: float) -> None:
    x, y = at
    flicker = sin(clock * 9 + x) + sin(clock * 14.3 + 2 * x)
    canvas.stamp(_GLOW, at, opacity=0.85 + 0.07 * flicker)
    canvas.stamp(_flame, (x, y - 6), turn=4 * flicker)
    canvas.stamp(_sconce, (x, y + 46))


@sprite(26, 26)
def coin(canvas: Canvas) -> None:
    canvas.oval(DARK_GOLD, (0, 0), 12)
    canvas.oval(GOLD, (0, 0), 10)
    canvas.ring(shade(GOLD, 0.85), (0, 0), 7, 1.5)
    canvas.oval(CREAM, (-4, -5), 2)


def rain_coins(canvas: Canvas, box: Box, clock: float, count: int) -> None:
    left, top, width, height = box
    for place in range(count):
        fall = (place * 0.37 + clock * (0.22 + place % 5 * 0.04)) % 1
        canvas.stamp(coin, (left + place * 0.618 % 1 * width, top + fall * height))


def _robe(canvas: Canvas, colour: Colour) -> None:
    canvas.polygon(colour, [(-62, 10), (62, 10), (92, 110), (-92, 110)])
    canvas.oval(colour, (0, 18), 64, 34)
    for side in (-1, 1):
        canvas.line(shade(colour, 0.75), (side * 48, 36), (side * 56, 108), 3)


@sprite(200, 220)
def master(canvas: Canvas) -> None:
    """A hooded figure in a golden tiger's mask."""
    cloak = (112, 30, 40)
    _robe(canvas, cloak)
    canvas.polygon(shade(cloak, 1.15), [(-40, -66), (0, -106), (40, -66)])
    canvas.oval(shade(cloak, 1.15), (0, -38), 50, 56)
    canvas.oval(NIGHT, (0, -35), 38, 45)
    canvas.oval(GOLD, (0, -34), 30, 35)
    canvas.oval(CREAM, (0, -15), 16, 13)
    for side in (-1, 1):
        canvas.polygon(NIGHT, [(side * 5, -38), (side * 23, -47), (side * 19, -36)])
        for y in (-30, -22):
            canvas.polygon(WOOD, [(side * 29, y - 3), (side * 17, y), (side * 27, y + 3)])
        canvas.line(WOOD, (0, -17), (side * 8, -11), 2)
    for y, reach in ((-62, 9), (-55, 13), (-48, 6)):
        canvas.polygon(WOOD, [(-reach, y - 2), (reach, y - 2), (0, y + 3)])
    canvas.polygon(NIGHT, [(-6, -25), (6, -25), (0, -17)])
    canvas.line(DARK_GOLD, (0, 24), (0, 108), 4)
    canvas.oval(GOLD, (0, 26), 9)


@sprite(200, 220)
def fouras(canvas: Canvas) -> None:
    """The old man of the watchtower."""
    hair = (240, 240, 236)
    _robe(canvas, (188, 176, 150))
    canvas.oval(shade(hair, 0.88), (0, -28), 47, 56)
    canvas.oval(SKIN, (0, -50), 34, 42)
    canvas.oval(hair, (0, -8), 35, 27)
    canvas.polygon(hair, [(-35, -6), (35, -6), (22, 52), (2, 102), (-20, 54)])
    for x in (-16, 0, 15):
        canvas.line(shade(hair, 0.85), (x, 8), (x * 0.5, 62), 1.5)
    for y in (-78, -72):
        canvas.line(shade(SKIN, 0.85), (-14, y), (14, y), 1.5)
    canvas.oval((120, 60, 54), (0, -19), 8, 4)
    for side in (-1, 1):
        canvas.oval(CREAM, (side * 14, -52), 6, 4)
        canvas.oval((40, 62, 92), (side * 13, -52), 3)
        canvas.line(hair, (side * 7, -62), (side * 26, -58), 6)
        canvas.line(shade(hair, 0.92), (side * 4, -29), (side * 25, -19), 9)
    canvas.oval(shade(SKIN, 0.9), (0, -39), 7, 10)
