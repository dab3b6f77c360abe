"""Drawing shapes and text on a stage of fixed measure, sharp at any size of window."""

import warnings
from collections.abc import Callable, Hashable, Iterable
from functools import cache, lru_cache
from math import ceil
from typing import NamedTuple

import pygame

from tuple_out_cli.core.text import visible

# Everything is placed in these units, whatever the size of the window.
WIDTH = 960
HEIGHT = 600

Colour = tuple[int, ...]  # This holds red, green, blue and perhaps opacity.
Point = tuple[float, float]
Box = tuple[float, float, float, float]  # This holds left, top, width and height.

# Colours

NIGHT = (14, 20, 32)
INK = (58, 38, 22)
FADED_INK = (112, 86, 58)
PARCHMENT = (243, 227, 190)
CREAM = (255, 247, 226)
GOLD = (247, 196, 62)
DARK_GOLD = (176, 122, 24)
WOOD = (122, 76, 40)
IRON = (48, 48, 56)
SANDSTONE = (214, 184, 138)
RED = (168, 44, 36)
GREEN = (34, 108, 62)
BLUE = (30, 92, 150)
SKIN = (232, 190, 156)
FOAM = (232, 244, 248)
SEAT_COLOURS = (BLUE, (142, 58, 132), GREEN)


# Text as images that fit their place, whatever a user has written

_POINTS_PER_UNIT = 1.45  # pygame shrinks its own font by this much.
_SPACING = 1.28
_SMALLEST = 9
_LONGEST_LINE = 200
_ZOOM = 3  # Small letters are evenly spaced only if they are set large and shrunk.
_OTHER_SCRIPTS = (
    "arialunicodems",
    "dejavusans",
    "segoeui",
    "nirmalaui",
    "notosanscjkjp",
    "microsoftyahei",
    "malgungothic",
    "hiraginosans",
    "droidsansfallback",
)


@lru_cache(64)
def _font(path: str | None, size: int) -> pygame.Font:
    """Load the font in a file or, without a path, pygame's own."""
    if path is None:
        size = round(size * _POINTS_PER_UNIT)
    return pygame.Font(path, size)


def forget_fonts() -> None:
    """Empty the cache of fonts, which cannot be used once their window has closed."""
    _font.cache_clear()


@cache
def _installed_fonts() -> list[str]:
    with warnings.catch_warnings(action="ignore"):  # pygame warns where it cannot list the fonts.
        paths = [pygame.font.match_font(name) for name in _OTHER_SCRIPTS]
    return [path for path in paths if path]


def count_missing_letters(path: str | None, words: str) -> int:
    """Count the letters that a font shows just as it shows U+FFFF, which no font has."""
    font = _font(path, 16)

    def look(letter: str) -> bytes:
        return pygame.image.tobytes(_text_image(letter, font, (0, 0, 0), 99), "RGBA")

    unknown = look("\uffff")
    return sum(look(letter) == unknown for letter in set(words) if not letter.isascii())


def _font_path_for(words: str) -> str | None:
    """Choose pygame's own font, which is the same everywhere, unless another has more letters."""
    if words.isascii() or not count_missing_letters(None, words):
        return None
    return min([None, *_installed_fonts()], key=lambda path: count_missing_letters(path, words))


def _text_width(words: str, font: pygame.Font) -> int:
    width, _ = font.size(words)
    return width


def _wrapped(words: str, font: pygame.Font, width: float) -> list[str]:
    """Fill each line in turn, and break a word only if it is wider than a whole line."""
    lines = [""]
    for word in words.split():
        longer = f"{lines[-1]} {word}".strip()
        if _text_width(longer, font) <= width:
            lines[-1] = longer
        elif _text_width(word, font) <= width:
            lines.append(word)
        else:
            for letter in f" {word}":
                if _text_width(lines[-1] + letter, font) > width:
                    lines.append("")
                lines[-1] += letter
    return [line.strip() for line in lines]


def _balanced(words: str, font: pygame.Font, width: float) -> list[str]:
    """Wrap words into the fewest lines, of even length so that no word is left alone."""
    lines = _wrapped(words, font, width)
    longest_word = max((_text_width(word, font) for word in words.split()), default=0)
    while len(lines) > 1:
        width *= 0.94
        if width <= longest_word:
            break
        narrower = _wrapped(words, font, width)
        if len(narrower) > len(lines):
            break
        lines = narrower
    return lines


def _text_image(words: str, font: pygame.Font, colour: Colour, widest: int) -> pygame.Surface:
    if not _text_width(words, font):  # Rendering nothing is an error in SDL.
        return pygame.Surface((0, 0))
    large = font.render(words, True, colour)
    width = min(ceil(large.width / _ZOOM), widest)
    return pygame.transform.smoothscale(large, (width, large.height // _ZOOM))


class Lettering:
    """This renders text at one scale, and remembers it. Sizes are in the stage's units."""

    def __init__(self, scale: float) -> None:
        self._scale = scale
        self.line = lru_cache(256)(self._line)
        self.paragraph = lru_cache(32)(self._paragraph)

    def _sized(self, path: str | None, size: float) -> pygame.Font:
        return _font(path, max(2, round(size * self._scale * _ZOOM)))

    def _line(self, words: str, size: float, colour: Colour, room: float) -> pygame.Surface:
        words = visible(words)
        path = _font_path_for(words)
        widest = max(1, round(room * self._scale))
        width = _text_width(words, self._sized(path, size)) / _ZOOM
        if width > widest:
            size = max(size * widest / width, _SMALLEST)
        return _text_image(words[:_LONGEST_LINE], self._sized(path, size), colour, widest)

    def _paragraph(
        self, words: str, room: tuple[float, float], size: float, colour: Colour
    ) -> tuple[list[pygame.Surface], float]:
        """Give the lines at the largest size that fits, and the pixels from each to the next."""
        width, height = room
        verse = [visible(line) for line in words.split("\n")]
        if len(verse) * _SMALLEST * _SPACING > height:
            verse = [" / ".join(verse)]
        path = _font_path_for(" ".join(verse))
        widest = max(1, round(width * self._scale))
        while True:
            font = self._sized(path, size)
            lines = []
            for line in verse:
                lines += _balanced(line, font, widest * _ZOOM)
            if len(lines) * size * _SPACING <= height or size <= _SMALLEST:
                images = [_text_image(line, font, colour, widest) for line in lines]
                return images, size * _SPACING * self._scale
            size -= 1


# The canvas

_SHARP_ENOUGH = 2.0  # From this scale on, edges need no smoothing.
_STAMPS_KEPT = 200
_TURNS_KEPT = 16  # This is more than a frame uses, so whatever has come to rest is turned once.


class Sprite(NamedTuple):
    """This drawing around (0, 0) is painted once for each set of arguments, and then copied."""

    paint: Callable[..., None]
    size: Point
    fringe: Colour = (30, 22, 16)  # Its smoothed edges fade into this. A backdrop has none.


def sprite(width: float, height: float) -> Callable[[Callable[..., None]], Sprite]:
    """Make a decorator that turns a painting function into a sprite of this size."""
    return lambda paint: Sprite(paint, (width, height))


def blend(start: Colour, end: Colour, share: float) -> Colour:
    return tuple(round(a + (b - a) * share) for a, b in zip(start, end, strict=True))


def shade(colour: Colour, light: float) -> Colour:
    return tuple(min(255, round(part * light)) for part in colour)


def eased(progress: float, start: float, end: float) -> float:
    """Say how far one part of an animation has come, from 0 to 1, easing in and out."""
    share = min(max((progress - start) / (end - start), 0.0), 1.0)
    return share * share * (3 - 2 * share)


def middle(box: Box) -> Point:
    left, top, width, height = box
    return left + width / 2, top + height / 2


def _turn(image: pygame.Surface, degrees: float) -> pygame.Surface:
    return pygame.transform.rotozoom(image, degrees, 1)


class Canvas:
    """This draws on a surface of pixels, and is given places and sizes in the stage's units."""

    def __init__(self, surface: pygame.Surface, scale: float, origin: Point = (0, 0)) -> None:
        self.surface = surface
        self.scale = scale
        self._origin = origin
        self._lettering = Lettering(scale)
        self._painted = lru_cache(_STAMPS_KEPT)(self._paint)
        self._turned = lru_cache(_TURNS_KEPT)(_turn)

    def _at(self, point: Point) -> Point:
        x, y = point
        origin_x, origin_y = self._origin
        return origin_x + x * self.scale, origin_y + y * self.scale

    def pixels(self, box: Box) -> pygame.Rect:
        x, y, width, height = box
        left, top = map(round, self._at((x, y)))
        right, bottom = map(round, self._at((x + width, y + height)))
        return pygame.Rect(left, top, right - left, bottom - top)

    def _thick(self, width: float) -> int:
        """Give a width in pixels, which is at least one unless there is no width at all."""
        if not width:
            return 0
        return max(1, round(width * self.scale))

    def rect(self, colour: Colour, box: Box, radius: float = 0, outline: float = 0) -> None:
        area = self.pixels(box)
        pygame.draw.rect(self.surface, colour, area, self._thick(outline), self._thick(radius))

    def veil(self, colour: Colour, box: Box, radius: float = 0) -> None:
        """Draw a rectangle that lets what is under it show through."""
        area = self.pixels(box)
        layer = pygame.Surface(area.size, pygame.SRCALPHA)
        pygame.draw.rect(layer, colour, layer.get_rect(), 0, self._thick(radius))
        self.surface.blit(layer, area)

    def oval(self, colour: Colour, centre: Point, across: float, down: float = 0) -> None:
        """Draw an ellipse of these radii, or a circle of the first."""
        down = down or across
        x, y = centre
        box = (x - across, y - down, 2 * across, 2 * down)
        pygame.draw.ellipse(self.surface, colour, self.pixels(box))

    def ring(self, colour: Colour, centre: Point, radius: float, width: float) -> None:
        at = self._at(centre)
        pygame.draw.circle(self.surface, colour, at, radius * self.scale, self._thick(width))

    def arch(self, colour: Colour, box: Box) -> None:
        left, top, width, height = box
        self.surface.set_clip(self.pixels(box))
        self.oval(colour, (left + width / 2, top + width / 2), width / 2)
        self.surface.set_clip(None)
        self.rect(colour, (left, top + width / 2, width, height - width / 2))

    def polygon(self, colour: Colour, points: Iterable[Point]) -> None:
        pygame.draw.polygon(self.surface, colour, [self._at(point) for point in points])

    def line(self, colour: Colour, start: Point, end: Point, width: float) -> None:
        """Draw a stroke with round ends."""
        along = pygame.Vector2(end) - start
        side = pygame.Vector2()
        if along:
            side = along.normalize().rotate(90) * width / 2
        corners = (start + side, end + side, end - side, start - side)
        self.polygon(colour, [(corner.x, corner.y) for corner in corners])
        self.oval(colour, start, width / 2)
        self.oval(colour, end, width / 2)

    def gradient(self, top: Colour, bottom: Colour, box: Box) -> None:
        area = self.pixels(box)
        for row in range(area.height):
            colour = blend(top, bottom, row / area.height)
            self.surface.fill(colour, (area.left, area.top + row, area.width, 1))

    def text(
        self,
        words: str,
        at: Point,
        size: float,
        colour: Colour,
        room: float = WIDTH,
        align: float = 0.5,
    ) -> float:
        """Write a line, smaller if it lacks room, and give its width. `align` is 0 for left."""
        image = self._lettering.line(words, size, colour, room)
        x, y = self._at(at)
        self.surface.blit(image, (x - image.width * align, y - image.height / 2))
        return image.width / self.scale

    def paragraph(
        self, words: str, box: Box, size: float, colour: Colour, typed: float = 1.0
    ) -> None:
        """Centre lines in a box, at a size that fits it. `typed` is the share that shows."""
        _, _, width, height = box
        lines, spacing = self._lettering.paragraph(words, (width, height), size, colour)
        x, y = self._at(middle(box))
        to_show = typed * sum(line.width for line in lines)
        for place, line in enumerate(lines):
            top = y + (place - (len(lines) - 1) / 2) * spacing - line.height / 2
            if to_show > 0:
                self.surface.blit(line, (x - line.width / 2, top), (0, 0, to_show, line.height))
            to_show -= line.width

    def stamp(
        self,
        drawing: Sprite,
        at: Point,
        *arguments: Hashable,
        opacity: float = 1.0,
        turn: float = 0.0,
    ) -> None:
        """Copy a sprite, as it is painted for these arguments, with its centre at a point."""
        image = self._painted(drawing, arguments)
        if turn:
            image = self._turned(image, turn)
        image.set_alpha(round(255 * opacity))
        self.surface.blit(image, image.get_rect(center=self._at(at)))

    def backdrop(self, paint: Callable[..., None], *arguments: Hashable) -> None:
        """Fill the stage with a picture that is painted from its top left corner."""
        drawing = Sprite(paint, (WIDTH, HEIGHT), fringe=())
        self.surface.blit(self._painted(drawing, arguments), (0, 0))

    def _paint(self, drawing: Sprite, arguments: tuple[Hashable, ...]) -> pygame.Surface:
        """Paint a sprite large and then shrink it, since pygame's own shapes have jagged edges."""
        width, height = (max(1, round(side * self.scale)) for side in drawing.size)
        zoom = 2 if self.scale < _SHARP_ENOUGH else 1
        if drawing.fringe:
            large = pygame.Surface((width * zoom, height * zoom), pygame.SRCALPHA)
            large.fill((*drawing.fringe, 0))
            origin: Point = large.get_rect().center
        else:
            large = pygame.Surface((width * zoom, height * zoom))
            origin = (0, 0)
        drawing.paint(Canvas(large, self.scale * zoom, origin), *arguments)
        return pygame.transform.smoothscale(large, (width, height))
