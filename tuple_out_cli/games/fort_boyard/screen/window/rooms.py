"""The fort from inside: its courtyard, a cell and the treasure room."""

from tuple_out_cli.core.chance import Stream
from tuple_out_cli.games.fort_boyard.screen.window.canvas import (
    HEIGHT,
    WIDTH,
    Box,
    Canvas,
    Colour,
    shade,
)
from tuple_out_cli.games.fort_boyard.screen.window.palette import (
    CREAM,
    DARK_GOLD,
    FOAM,
    GOLD,
    IRON,
    NIGHT,
    SANDSTONE,
    WOOD,
)
from tuple_out_cli.games.fort_boyard.screen.window.props import around, coin
from tuple_out_cli.games.fort_boyard.screen.window.sea import DAY

VAULT: Box = (110, 84, 300, 286)
_CELL_STONE = (104, 94, 88)


def _masonry(canvas: Canvas, box: Box, stone: Colour, block: tuple[int, int] = (64, 32)) -> None:
    left, top, width, height = map(int, box)
    grain = Stream(top)
    canvas.rect(shade(stone, 0.7), box)
    for row, y in enumerate(range(top, top + height, block[1])):
        for x in range(left - row % 2 * block[0] // 2, left + width, block[0]):
            colour = shade(stone, 0.9 + grain.below(18) / 100)
            tall = min(block[1], top + height - y) - 2
            canvas.rect(shade(colour, 1.08), (x + 1, y + 1, block[0] - 2, tall), 3)
            canvas.rect(colour, (x + 1, y + 3, block[0] - 2, tall - 2), 3)


def archway(canvas: Canvas, box: Box, stone: Colour, rim: float) -> None:
    """The dressed stones around an opening."""
    left, top, width, height = box
    canvas.arch(stone, (left - rim, top - rim, width + 2 * rim, height + rim))
    centre = (left + width / 2, top + width / 2)
    for degrees in range(-90, 91, 20):
        ends = (around(centre, width / 2 + reach, degrees) for reach in (0, rim - 1))
        canvas.line(shade(stone, 0.7), next(ends), next(ends), 1.5)


def _sea_window(canvas: Canvas, box: Box, stone: Colour) -> None:
    left, top, width, height = box
    archway(canvas, box, stone, width / 8)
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
    """Drawn around (0, 0), to stand in front of whoever keeps the cell."""
    canvas.polygon(shade(WOOD, 1.1), [(-205, -135), (205, -135), (244, 112), (-244, 112)])
    canvas.rect(shade(WOOD, 0.65), (-244, 112, 488, 20), 3)
    canvas.polygon(DARK_GOLD, [(-195, -126), (195, -126), (230, 103), (-230, 103)])
    canvas.polygon(cloth, [(-193, -124), (193, -124), (227, 101), (-227, 101)])


def paint_vault(canvas: Canvas) -> None:
    _dim_walls(canvas)
    archway(canvas, VAULT, shade(_CELL_STONE, 1.4), 20)
    canvas.arch((44, 28, 18), VAULT)
    left, top, width, height = VAULT
    x, floor = left + width / 2, top + height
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
