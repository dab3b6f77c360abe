"""The fort from outside: sky, stone and waves."""

from math import cos, pi, radians, sin
from typing import NamedTuple

from tuple_out_cli.core.chance import Stream
from tuple_out_cli.games.fort_boyard.screen.window.canvas import (
    HEIGHT,
    WIDTH,
    Canvas,
    Colour,
    Point,
    Sprite,
    blend,
    shade,
    sprite,
)
from tuple_out_cli.games.fort_boyard.screen.window.palette import (
    BLUE,
    CREAM,
    FOAM,
    IRON,
    RED,
    SANDSTONE,
    SEAT_COLOURS,
    SKIN,
    WOOD,
)
from tuple_out_cli.games.fort_boyard.screen.window.props import cloud


class Weather(NamedTuple):
    zenith: Colour
    horizon: Colour
    water: Colour
    stone: Colour
    clouds: float  # their opacity


DAY = Weather((58, 128, 198), (252, 228, 188), (38, 126, 164), SANDSTONE, 0.9)
SUNSET = Weather((86, 84, 156), (255, 190, 104), (48, 104, 148), (232, 182, 122), 0.55)
DUSK = Weather((18, 26, 56), (112, 112, 148), (26, 56, 90), (128, 124, 132), 0.2)

_HORIZON = 300
_CENTRE, _REACH = 480, 275  # the fort's middle, and half its length
_ROOF, _FOOT = 222, 352
_TOWER = 372
_WAVE = 120  # from crest to crest


def _on_wall(degrees: float, height: float) -> Point:
    """A point of the fort's oval wall: an angle from its middle, and a height from 0 to 1."""
    near = cos(radians(degrees)) ** 0.6
    foot, roof = _FOOT + 16 * near, _ROOF - 14 * near
    return _CENTRE + _REACH * sin(radians(degrees)), foot + (roof - foot) * height


def _patch(
    canvas: Canvas, colour: Colour, start: float, end: float, low: float, high: float
) -> None:
    """Part of the wall, lit from the right."""
    corners = [_on_wall(start, low), _on_wall(end, low), _on_wall(end, high), _on_wall(start, high)]
    canvas.polygon(shade(colour, 0.66 + 0.4 * max(cos(radians(start - 30)), -0.1)), corners)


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


def _paint_fort(canvas: Canvas, stone: Colour) -> None:
    grain = Stream(1857)
    _paint_tower(canvas, stone)
    for row in range(16):
        damp = blend((74, 84, 66), stone, min(1, 0.25 + row / 4))
        for start in range(-90 - row % 2 * 2, 90, 4):
            block = shade(damp, 0.95 + grain.below(10) / 100)
            _patch(canvas, block, max(start, -90), min(start + 4, 90), row / 16, (row + 1) / 16)
    for start in range(-90, 90, 3):
        for height in (0.41, 0.67, 0.93):
            _patch(canvas, shade(stone, 0.68), start, start + 3, height - 0.015, height)
            _patch(canvas, shade(stone, 1.08), start, start + 3, height, height + 0.02)
        if start % 9:
            _patch(canvas, stone, start, start + 3, 1, 1.055)
    for degrees in range(-72, 73, 9):
        width = 15 * cos(radians(degrees)) ** 0.8
        for height in (0.34, 0.61, 0.87):
            x, y = _on_wall(degrees, height)
            canvas.arch(shade(stone, 1.08), (x - width / 2 - 2, y - 2, width + 4, 22))
            canvas.arch(shade(stone, 0.2), (x - width / 2, y, width, 18))
    canvas.arch(shade(stone, 1.1), (_CENTRE - 24, 306, 48, 56))
    canvas.arch(shade(WOOD, 0.45), (_CENTRE - 18, 312, 36, 50))
    for degrees in range(-90, 91, 3):
        x, y = _on_wall(degrees, 0)
        rock = shade(blend(stone, IRON, 0.7), 0.75 + grain.below(40) / 100)
        canvas.oval(FOAM, (x, y + 9), 18 + grain.below(12), 4)
        canvas.oval(rock, (x, y + 1), 11 + grain.below(9), 5 + grain.below(5))
    for step in range(4):
        box = (_CENTRE - 22 - 4 * step, 358 + 5 * step, 44 + 8 * step, 5)
        canvas.rect(shade(stone, 1.0 - step % 2 * 0.18), box)


def _paint_view(canvas: Canvas, weather: Weather) -> None:
    canvas.gradient(weather.zenith, weather.horizon, (0, 0, WIDTH, _HORIZON))
    for radius in range(90, 28, -6):
        canvas.veil((*CREAM, 12), (850 - radius, 215 - radius, 2 * radius, 2 * radius), radius)
    canvas.oval(CREAM, (850, 215), 28)
    coast = blend(weather.horizon, weather.water, 0.45)
    for x, across, down in ((20, 110, 13), (130, 70, 7), (940, 90, 6)):
        canvas.oval(coast, (x, _HORIZON), across, down)
    far = blend(weather.water, weather.horizon, 0.3)
    canvas.gradient(far, shade(weather.water, 0.6), (0, _HORIZON, WIDTH, HEIGHT - _HORIZON))
    ripples = Stream(7)
    for row in range(16):
        half = _REACH - 5 * row - ripples.below(30)
        canvas.veil((10, 30, 44, 70 - 4 * row), (_CENTRE - half, 366 + 5 * row, 2 * half, 4), 2)
    for _ in range(130):
        depth = ripples.below(150)
        is_sunlit = ripples.below(3) == 0
        x = 810 + ripples.below(60 + depth) - depth // 2 if is_sunlit else ripples.below(WIDTH)
        canvas.veil((*CREAM, 70), (x, _HORIZON + 3 + depth, 10 + depth / 5, 1.5))
    _paint_fort(canvas, weather.stone)


def _paint_swell(canvas: Canvas, colour: Colour) -> None:
    half = WIDTH // 2 + _WAVE
    crest = [(x, -22 - 14 * (1 - abs(sin(pi * x / _WAVE)))) for x in range(-half, half + 1, 4)]
    canvas.polygon(blend(colour, FOAM, 0.45), [*crest, (half, 0), (-half, 0)])
    canvas.polygon(colour, [*((x, y + 3) for x, y in crest), (half, 45), (-half, 45)])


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
    for strip in range(18):
        flap = sin(clock * 5 - strip / 2.5) * strip / 6
        canvas.rect((BLUE, CREAM, RED)[strip // 6], (601 + 2 * strip, 151 + flap, 2, 21))


def seascape(canvas: Canvas, weather: Weather, clock: float, boat_at: float | None = None) -> None:
    """The whole view, with the team's boat so far across it."""
    canvas.backdrop(_paint_view, weather)
    for start, y, size, speed in ((90, 52, 170, 7), (560, 34, 120, 4), (900, 84, 140, 10)):
        cloud(canvas, ((start + clock * speed) % (WIDTH + 200) - 100, y), size, weather.clouds)
    _flag(canvas, clock)
    for place, (x, y) in enumerate(((130, 190), (185, 160), (770, 165))):
        at = (x + 40 * sin(clock / 3 + place), y + 9 * sin(clock / 1.3 + 2 * place))
        canvas.stamp(_gull, at, round(2 + 4 * sin(clock * 5 + 2 * place)))
    if boat_at is not None:
        canvas.stamp(_boat, (boat_at, 396 + 3 * sin(clock * 2)), turn=3 * sin(clock * 1.7))
    for row, y in enumerate((440, 478, 520, 568)):
        colour = shade(weather.water, 0.92 - 0.11 * row)
        drift = (clock * (9 + 5 * row) * (-1) ** row + 47 * row) % _WAVE
        at = (WIDTH / 2 + drift - _WAVE / 2, y + 4 * sin(clock * 1.2 + row * 1.7))
        canvas.stamp(Sprite(_paint_swell, (WIDTH + 2 * _WAVE, 90), colour), at, colour)
