"""The painted things that scenes are made of: props, people, rooms, and the fort in its sea."""

from math import cos, pi, radians, sin
from typing import NamedTuple

from tuple_out_cli.core.chance import Stream
from tuple_out_cli.games.fort_boyard.screen.window.canvas import (
    BLUE,
    CREAM,
    DARK_GOLD,
    FOAM,
    GOLD,
    HEIGHT,
    IRON,
    NIGHT,
    PARCHMENT,
    RED,
    SANDSTONE,
    SEAT_COLOURS,
    SKIN,
    WIDTH,
    WOOD,
    Box,
    Canvas,
    Colour,
    Point,
    Sprite,
    blend,
    middle,
    shade,
    sprite,
)

# Props and people


def around(centre: Point, radius: float, degrees: float) -> Point:
    """Give a point on a circle, clockwise from the top."""
    x, y = centre
    return x + radius * sin(radians(degrees)), y - radius * cos(radians(degrees))


def _paint_key(canvas: Canvas, size: float, colour: Colour) -> None:
    unit = size / 100
    for tint, drop in ((shade(colour, 0.6), 3 * unit), (colour, 0)):
        canvas.ring(tint, (-28 * unit, drop), 20 * unit, 9 * unit)
        canvas.rect(tint, (-12 * unit, drop - 5 * unit, 60 * unit, 10 * unit), 3 * unit)
        canvas.rect(tint, (-6 * unit, drop - 9 * unit, 6 * unit, 18 * unit), 2 * unit)
        for left, length in ((22, 17), (37, 21)):
            canvas.rect(tint, (left * unit, drop, 9 * unit, length * unit), 2 * unit)


def draw_key(
    canvas: Canvas, at: Point, size: float, colour: Colour = GOLD, turn: float = 0
) -> None:
    canvas.stamp(Sprite(_paint_key, (size + 4, size * 0.6)), at, size, colour, turn=turn)


def _paint_parchment(canvas: Canvas, width: float, height: float) -> None:
    left = -width / 2
    top = -height / 2
    canvas.rect((0, 0, 0, 90), (left + 3, top + 5, width, height), 14)
    canvas.rect(shade(WOOD, 0.8), (left, top, width, height), 14)
    for inset, light in ((3, 0.86), (5, 0.92), (8, 0.97), (12, 1.0)):
        box = (left + inset, top + inset, width - 2 * inset, height - 2 * inset)
        canvas.rect(shade(PARCHMENT, light), box, 11)


def draw_parchment(canvas: Canvas, box: Box) -> None:
    _, _, width, height = box
    drawing = Sprite(_paint_parchment, (width + 12, height + 12))
    canvas.stamp(drawing, middle(box), width, height)


def draw_headline(
    canvas: Canvas, words: str, at: Point, size: float, colour: Colour = GOLD
) -> None:
    """Write large letters with a dark edge, which stand out against any sky."""
    x, y = at
    edge = size / 24
    for dx, dy in ((-1, -1), (1, -1), (-1, 1), (1, 1), (0, 2.2)):
        canvas.text(words, (x + dx * edge, y + dy * edge), size, (62, 36, 16), 900)
    canvas.text(words, at, size, colour, 900)


def _paint_cloud(canvas: Canvas, size: float) -> None:
    puffs = ((-32, 6, 16), (-14, -4, 21), (10, -7, 23), (31, 5, 17), (-6, 10, 17), (14, 10, 16))
    for colour, rise in (((212, 222, 238), 0.0), ((255, 255, 255), 2.5)):
        for x, y, radius in puffs:
            centre = (x * size / 100, (y - rise / 2) * size / 100)
            canvas.oval(colour, centre, (radius - rise / 2) * size / 100)


def draw_cloud(canvas: Canvas, at: Point, size: float, opacity: float = 1.0) -> None:
    drawing = Sprite(_paint_cloud, (size, size * 0.62), (225, 232, 244))
    canvas.stamp(drawing, at, size, opacity=opacity)


def _paint_glow(canvas: Canvas) -> None:
    for radius in range(90, 0, -3):
        opacity = round(110 * (1 - radius / 90) ** 2)
        canvas.oval((255, 190, 90, opacity), (0, 0), radius)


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


def draw_torch(canvas: Canvas, at: Point, clock: float) -> None:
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
        speed = 0.22 + (place % 5) * 0.04
        fall = (place * 0.37 + clock * speed) % 1
        across = (place * 0.618) % 1  # Steps of the golden ratio spread the coins evenly.
        canvas.stamp(coin, (left + across * width, top + fall * height))


def _robe(canvas: Canvas, colour: Colour) -> None:
    canvas.polygon(colour, [(-62, 10), (62, 10), (92, 110), (-92, 110)])
    canvas.oval(colour, (0, 18), 64, 34)
    for side in (-1, 1):
        canvas.line(shade(colour, 0.75), (side * 48, 36), (side * 56, 108), 3)


@sprite(200, 220)
def master(canvas: Canvas) -> None:
    """Paint a hooded figure in a golden tiger's mask."""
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
    """Paint the old man of the watchtower."""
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


# The fort from inside: its courtyard, a cell and the treasure room

VAULT: Box = (110, 84, 300, 286)
_CELL_STONE = (104, 94, 88)


def _masonry(canvas: Canvas, box: Box, stone: Colour, block: tuple[int, int] = (64, 32)) -> None:
    left, top, width, height = map(int, box)
    block_width, block_height = block
    grain = Stream(top)
    canvas.rect(shade(stone, 0.7), box)
    for row, y in enumerate(range(top, top + height, block_height)):
        stagger = block_width // 2 if row % 2 else 0
        tall = min(block_height, top + height - y) - 2
        for x in range(left - stagger, left + width, block_width):
            colour = shade(stone, 0.9 + grain.below(18) / 100)
            canvas.rect(shade(colour, 1.08), (x + 1, y + 1, block_width - 2, tall), 3)
            canvas.rect(colour, (x + 1, y + 3, block_width - 2, tall - 2), 3)


def draw_archway(canvas: Canvas, box: Box, stone: Colour, rim: float) -> None:
    """Draw the dressed stones around an opening."""
    left, top, width, height = box
    canvas.arch(stone, (left - rim, top - rim, width + 2 * rim, height + rim))
    centre = (left + width / 2, top + width / 2)
    for degrees in range(-90, 91, 20):
        inner = around(centre, width / 2, degrees)
        outer = around(centre, width / 2 + (rim - 1), degrees)
        canvas.line(shade(stone, 0.7), inner, outer, 1.5)


def _sea_window(canvas: Canvas, box: Box, stone: Colour) -> None:
    left, top, width, height = box
    draw_archway(canvas, box, stone, width / 8)
    canvas.arch((140, 190, 226), box)
    canvas.gradient(
        (140, 190, 226), DAY.horizon, (left, top + width / 2, width, height * 0.7 - width / 2)
    )
    canvas.gradient(
        DAY.water, shade(DAY.water, 0.7), (left, top + height * 0.68, width, height * 0.32)
    )
    for across, down in ((0.15, 0.76), (0.6, 0.82), (0.3, 0.91)):
        canvas.rect(FOAM, (left + across * width, top + down * height, width / 5, 1.5))
    canvas.rect(shade(stone, 0.85), (left - width / 6, top + height, width * 4 / 3, 7), 2)


def paint_courtyard(canvas: Canvas) -> None:
    canvas.gradient(DAY.zenith, (176, 210, 232), (0, 0, WIDTH, 110))
    for x in range(-16, WIDTH, 64):
        canvas.rect(shade(SANDSTONE, 0.95), (x, 76, 40, 22), 2)
    _masonry(canvas, (0, 94, WIDTH, 352), SANDSTONE)
    for x in range(60, WIDTH, 105):
        _sea_window(canvas, (x - 24, 116, 48, 62), shade(SANDSTONE, 1.1))
    canvas.veil((0, 0, 0, 50), (0, 200, WIDTH, 10))
    canvas.rect(shade(SANDSTONE, 1.1), (0, 192, WIDTH, 10))
    canvas.rect(IRON, (0, 166, WIDTH, 3))
    for x in range(0, WIDTH, 15):
        canvas.rect(IRON, (x, 168, 1.5, 24))
    _masonry(canvas, (0, 446, WIDTH, HEIGHT - 446), (140, 128, 112), (96, 22))
    canvas.veil((0, 0, 0, 60), (0, 446, WIDTH, 8))


def _dim_walls(canvas: Canvas) -> None:
    _masonry(canvas, (0, 0, WIDTH, 480), _CELL_STONE)
    _masonry(canvas, (0, 480, WIDTH, HEIGHT - 480), shade(_CELL_STONE, 0.6), (110, 24))
    for step in range(10):
        canvas.veil((*NIGHT, 12), (0, 0, WIDTH, 60 + 14 * step))


def paint_cell(canvas: Canvas) -> None:
    _dim_walls(canvas)
    _sea_window(canvas, (44, 104, 96, 150), shade(_CELL_STONE, 1.35))
    for x in (74, 107):
        canvas.rect(IRON, (x, 106, 3, 148))


def paint_table(canvas: Canvas, cloth: Colour) -> None:
    """Paint a table around (0, 0), to stand in front of whoever keeps the cell."""
    canvas.polygon(shade(WOOD, 1.1), [(-205, -135), (205, -135), (244, 112), (-244, 112)])
    canvas.rect(shade(WOOD, 0.65), (-244, 112, 488, 20), 3)
    canvas.polygon(DARK_GOLD, [(-195, -126), (195, -126), (230, 103), (-230, 103)])
    canvas.polygon(cloth, [(-193, -124), (193, -124), (227, 101), (-227, 101)])


def paint_vault(canvas: Canvas) -> None:
    _dim_walls(canvas)
    draw_archway(canvas, VAULT, shade(_CELL_STONE, 1.4), 20)
    canvas.arch((44, 28, 18), VAULT)
    left, top, width, height = VAULT
    x = left + width / 2
    floor = top + height
    for radius in range(130, 30, -10):
        canvas.veil((*GOLD, 14), (x - radius, floor - 130 - radius, 2 * radius, 2 * radius), radius)
    canvas.rect(shade(WOOD, 0.7), (x - 56, floor - 186, 112, 50), 18)
    canvas.oval(GOLD, (x, floor - 142), 50, 16)
    canvas.rect(WOOD, (x - 60, floor - 142, 120, 62), 4)
    for band in (-46, 36):
        canvas.rect(DARK_GOLD, (x + band, floor - 142, 10, 62))
    canvas.rect(CREAM, (x - 7, floor - 138, 14, 17), 3)
    canvas.polygon(
        DARK_GOLD,
        [(left, floor), (x - 70, floor - 84), (x + 70, floor - 84), (left + width, floor)],
    )
    heap = Stream(3)
    for rise in range(84, 8, -9):
        reach = 145 - rise * 0.85
        for across in range(-int(reach), int(reach), 15):
            canvas.stamp(coin, (x + across + heap.below(8), floor - rise + heap.below(6)))
    canvas.rect(shade(_CELL_STONE, 1.3), (left - 30, floor - 2, width + 60, 10), 2)


# The fort from outside: sky, stone and waves


class Weather(NamedTuple):
    zenith: Colour
    horizon: Colour
    water: Colour
    stone: Colour
    cloud_opacity: float


DAY = Weather((58, 128, 198), (252, 228, 188), (38, 126, 164), SANDSTONE, 0.9)
SUNSET = Weather((86, 84, 156), (255, 190, 104), (48, 104, 148), (232, 182, 122), 0.55)
DUSK = Weather((18, 26, 56), (112, 112, 148), (26, 56, 90), (128, 124, 132), 0.2)

_HORIZON = 300
_CENTRE = 480
_REACH = 275  # This is half the fort's length.
_ROOF = 222
_FOOT = 352
_TOWER = 372
_WAVE = 120  # This is the distance from crest to crest.


def _on_wall(degrees: float, height: float) -> Point:
    """Give the point of the oval wall at an angle from its middle, and a height from 0 to 1."""
    near = cos(radians(degrees)) ** 0.6
    foot = _FOOT + 16 * near
    roof = _ROOF - 14 * near
    return _CENTRE + _REACH * sin(radians(degrees)), foot + (roof - foot) * height


def _patch(
    canvas: Canvas, colour: Colour, start: float, end: float, low: float, high: float
) -> None:
    """Paint part of the wall, lit from the right."""
    corners = [_on_wall(start, low), _on_wall(end, low), _on_wall(end, high), _on_wall(start, high)]
    sunlight = max(cos(radians(start - 30)), -0.1)
    canvas.polygon(shade(colour, 0.66 + 0.4 * sunlight), corners)


def _paint_tower(canvas: Canvas, stone: Colour) -> None:
    canvas.rect(shade(stone, 0.82), (_TOWER - 17, 170, 34, 50))
    canvas.rect(stone, (_TOWER - 2, 170, 19, 50))
    canvas.arch(shade(stone, 0.25), (_TOWER - 4, 182, 8, 15))
    canvas.rect(shade(stone, 0.62), (_TOWER - 25, 166, 50, 6), 2)
    canvas.rect(IRON, (_TOWER - 16, 146, 32, 20))
    for pane in (-13, -4, 5):
        canvas.rect((255, 226, 140), (_TOWER + pane, 149, 8, 14))
    canvas.polygon((70, 104, 104), [(_TOWER - 23, 147), (_TOWER, 130), (_TOWER + 23, 147)])
    canvas.line(IRON, (600, 215), (600, 150), 2.5)


def _paint_wall(canvas: Canvas, stone: Colour, grain: Stream) -> None:
    """Paint the rows of blocks, then three ledges and the battlements."""
    for row in range(16):
        damp = blend((74, 84, 66), stone, min(1, 0.25 + row / 4))
        stagger = 2 if row % 2 else 0
        for start in range(-90 - stagger, 90, 4):
            block = shade(damp, 0.95 + grain.below(10) / 100)
            _patch(canvas, block, max(start, -90), min(start + 4, 90), row / 16, (row + 1) / 16)
    for start in range(-90, 90, 3):
        for height in (0.41, 0.67, 0.93):
            _patch(canvas, shade(stone, 0.68), start, start + 3, height - 0.015, height)
            _patch(canvas, shade(stone, 1.08), start, start + 3, height, height + 0.02)
        if start % 9:
            _patch(canvas, stone, start, start + 3, 1, 1.055)


def _paint_openings(canvas: Canvas, stone: Colour) -> None:
    """Paint three storeys of windows, and the gate."""
    for degrees in range(-72, 73, 9):
        width = 15 * cos(radians(degrees)) ** 0.8
        for height in (0.34, 0.61, 0.87):
            x, y = _on_wall(degrees, height)
            canvas.arch(shade(stone, 1.08), (x - width / 2 - 2, y - 2, width + 4, 22))
            canvas.arch(shade(stone, 0.2), (x - width / 2, y, width, 18))
    canvas.arch(shade(stone, 1.1), (_CENTRE - 24, 306, 48, 56))
    canvas.arch(shade(WOOD, 0.45), (_CENTRE - 18, 312, 36, 50))


def _paint_landing(canvas: Canvas, stone: Colour, grain: Stream) -> None:
    """Paint the rocks at the foot of the wall, and the steps up to the gate."""
    for degrees in range(-90, 91, 3):
        x, y = _on_wall(degrees, 0)
        rock = shade(blend(stone, IRON, 0.7), 0.75 + grain.below(40) / 100)
        canvas.oval(FOAM, (x, y + 9), 18 + grain.below(12), 4)
        canvas.oval(rock, (x, y + 1), 11 + grain.below(9), 5 + grain.below(5))
    for step in range(4):
        box = (_CENTRE - 22 - 4 * step, 358 + 5 * step, 44 + 8 * step, 5)
        canvas.rect(shade(stone, 1.0 - step % 2 * 0.18), box)


def _paint_sky(canvas: Canvas, weather: Weather) -> None:
    """Paint the sky, the sun and the far coast."""
    canvas.gradient(weather.zenith, weather.horizon, (0, 0, WIDTH, _HORIZON))
    for radius in range(90, 28, -6):
        canvas.veil((*CREAM, 12), (850 - radius, 215 - radius, 2 * radius, 2 * radius), radius)
    canvas.oval(CREAM, (850, 215), 28)
    coast = blend(weather.horizon, weather.water, 0.45)
    for x, across, down in ((20, 110, 13), (130, 70, 7), (940, 90, 6)):
        canvas.oval(coast, (x, _HORIZON), across, down)


def _paint_water(canvas: Canvas, weather: Weather) -> None:
    """Paint the water, with the fort's reflection and the glints of the sun."""
    far = blend(weather.water, weather.horizon, 0.3)
    canvas.gradient(far, shade(weather.water, 0.6), (0, _HORIZON, WIDTH, HEIGHT - _HORIZON))
    ripples = Stream(7)
    for row in range(16):
        half = _REACH - 5 * row - ripples.below(30)
        canvas.veil((10, 30, 44, 70 - 4 * row), (_CENTRE - half, 366 + 5 * row, 2 * half, 4), 2)
    for _ in range(130):
        depth = ripples.below(150)
        is_below_sun = ripples.below(3) == 0
        if is_below_sun:
            spread = 60 + depth
            x = 810 + ripples.below(spread) - depth // 2
        else:
            x = ripples.below(WIDTH)
        canvas.veil((*CREAM, 70), (x, _HORIZON + 3 + depth, 10 + depth / 5, 1.5))


def _paint_view(canvas: Canvas, weather: Weather) -> None:
    grain = Stream(1857)
    _paint_sky(canvas, weather)
    _paint_water(canvas, weather)
    _paint_tower(canvas, weather.stone)
    _paint_wall(canvas, weather.stone, grain)
    _paint_openings(canvas, weather.stone)
    _paint_landing(canvas, weather.stone, grain)


def _paint_swell(canvas: Canvas, colour: Colour) -> None:
    half = WIDTH // 2 + _WAVE
    crest = []
    for x in range(-half, half + 1, 4):
        rise = 1 - abs(sin(pi * x / _WAVE))
        crest.append((x, -22 - 14 * rise))
    below_foam = [(x, y + 3) for x, y in crest]
    canvas.polygon(blend(colour, FOAM, 0.45), [*crest, (half, 0), (-half, 0)])
    canvas.polygon(colour, [*below_foam, (half, 45), (-half, 45)])


@sprite(130, 80)
def _boat(canvas: Canvas) -> None:
    for x, colour in zip((-30, -2, 26), SEAT_COLOURS, strict=True):
        canvas.rect(shade(colour, 1.25), (x - 9, -14, 18, 26), 7)
        canvas.oval(SKIN, (x, -21), 7)
    canvas.polygon(WOOD, [(-58, 2), (62, -3), (42, 27), (-48, 27)])
    canvas.line(CREAM, (-57, 3), (60, -2), 4)
    canvas.line(shade(WOOD, 0.7), (-52, 15), (50, 13), 1.5)
    canvas.line(shade(WOOD, 1.5), (2, -4), (-30, 34), 3)


@sprite(36, 20)
def _gull(canvas: Canvas, lift: int) -> None:
    for side in (-1, 1):
        canvas.line(CREAM, (0, 3), (side * 7, -lift / 2), 2.5)
        canvas.line(CREAM, (side * 7, -lift / 2), (side * 15, 3 - lift * 1.3), 2)


def _flag(canvas: Canvas, clock: float) -> None:
    for strip, colour in enumerate([BLUE] * 6 + [CREAM] * 6 + [RED] * 6):
        flap = sin(clock * 5 - strip / 2.5) * strip / 6
        canvas.rect(colour, (601 + 2 * strip, 151 + flap, 2, 21))


def draw_seascape(
    canvas: Canvas, weather: Weather, clock: float, boat_at: float | None = None
) -> None:
    """Draw the fort in its sea and, if `boat_at` is given, the team's boat so far across."""
    canvas.backdrop(_paint_view, weather)
    for start, y, size, speed in ((90, 52, 170, 7), (560, 34, 120, 4), (900, 84, 140, 10)):
        blown_to = (start + clock * speed) % (WIDTH + 200) - 100
        draw_cloud(canvas, (blown_to, y), size, weather.cloud_opacity)
    _flag(canvas, clock)
    for place, (x, y) in enumerate(((130, 190), (185, 160), (770, 165))):
        at = (x + 40 * sin(clock / 3 + place), y + 9 * sin(clock / 1.3 + 2 * place))
        wing_lift = round(2 + 4 * sin(clock * 5 + 2 * place))
        canvas.stamp(_gull, at, wing_lift)
    if boat_at is not None:
        canvas.stamp(_boat, (boat_at, 396 + 3 * sin(clock * 2)), turn=3 * sin(clock * 1.7))
    for row, y in enumerate((440, 478, 520, 568)):
        colour = shade(weather.water, 0.92 - 0.11 * row)
        direction = -1 if row % 2 else 1
        drift = (clock * (9 + 5 * row) * direction + 47 * row) % _WAVE
        at = (WIDTH / 2 + drift - _WAVE / 2, y + 4 * sin(clock * 1.2 + row * 1.7))
        canvas.stamp(Sprite(_paint_swell, (WIDTH + 2 * _WAVE, 90), colour), at, colour)
