"""Drawing on a stage of fixed measure, sharp at any size of window."""

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from typing import NamedTuple

import pygame

from tuple_out_cli.games.fort_boyard.screen.window.lettering import Lettering

WIDTH, HEIGHT = 960, 600
Colour = tuple[int, ...]  # red, green, blue and perhaps opacity
Point = tuple[float, float]
Box = tuple[float, float, float, float]  # left, top, width, height
_SHARP_ENOUGH = 2.0  # a scale from which edges need no smoothing
_STAMPS_KEPT = 200
_TURNS_KEPT = 16  # more than a frame uses, so that whatever has come to rest is turned once


class Sprite(NamedTuple):
    """A drawing around (0, 0), which is painted once for each set of arguments and then copied."""

    paint: Callable[..., None]
    size: Point
    fringe: Colour = (30, 22, 16)  # what its smoothed edges fade into


def sprite(width: float, height: float) -> Callable[[Callable[..., None]], Sprite]:
    return lambda paint: Sprite(paint, (width, height))


def blend(start: Colour, end: Colour, share: float) -> Colour:
    return tuple(round(a + (b - a) * share) for a, b in zip(start, end, strict=True))


def shade(colour: Colour, light: float) -> Colour:
    return tuple(min(255, round(part * light)) for part in colour)


def phase(progress: float, start: float, end: float) -> float:
    """How far one part of an animation has come, from 0 to 1, easing in and out."""
    share = min(max((progress - start) / (end - start), 0.0), 1.0)
    return share * share * (3 - 2 * share)


def middle(box: Box) -> Point:
    return box[0] + box[2] / 2, box[1] + box[3] / 2


def _turn(image: pygame.Surface, degrees: float) -> pygame.Surface:
    return pygame.transform.rotozoom(image, degrees, 1)


class Canvas:
    def __init__(self, surface: pygame.Surface, scale: float, origin: Point = (0, 0)) -> None:
        self.surface, self.scale, self._origin = surface, scale, origin
        self._lettering = Lettering(scale)
        self._painted = lru_cache(_STAMPS_KEPT)(self._paint)
        self._turned = lru_cache(_TURNS_KEPT)(_turn)

    def _at(self, point: Point) -> Point:
        return self._origin[0] + point[0] * self.scale, self._origin[1] + point[1] * self.scale

    def pixels(self, box: Box) -> pygame.Rect:
        left, top = map(round, self._at(box[:2]))
        right, bottom = map(round, self._at((box[0] + box[2], box[1] + box[3])))
        return pygame.Rect(left, top, right - left, bottom - top)

    def _thick(self, width: float) -> int:
        return max(1, round(width * self.scale)) if width else 0

    def rect(self, colour: Colour, box: Box, radius: float = 0, outline: float = 0) -> None:
        area = self.pixels(box)
        pygame.draw.rect(self.surface, colour, area, self._thick(outline), self._thick(radius))

    def veil(self, colour: Colour, box: Box, radius: float = 0) -> None:
        """A rectangle that lets what is under it show through."""
        area = self.pixels(box)
        layer = pygame.Surface(area.size, pygame.SRCALPHA)
        pygame.draw.rect(layer, colour, layer.get_rect(), 0, self._thick(radius))
        self.surface.blit(layer, area)

    def oval(self, colour: Colour, centre: Point, across: float, down: float = 0) -> None:
        """An ellipse of these radii, or a circle of the first."""
        down = down or across
        box = (centre[0] - across, centre[1] - down, 2 * across, 2 * down)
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
        """A stroke with round ends."""
        along = pygame.Vector2(end) - start
        side = along.normalize().rotate(90) * width / 2 if along else along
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
        """One line, made smaller if it lacks room. `align` is 0 for left. Gives its width."""
        image = self._lettering.line(words, size, colour, room)
        x, y = self._at(at)
        self.surface.blit(image, (x - image.width * align, y - image.height / 2))
        return image.width / self.scale

    def paragraph(
        self, words: str, box: Box, size: float, colour: Colour, typed: float = 1.0
    ) -> None:
        """Lines in the middle of a box, at a size that fits it. `typed` is the share that shows."""
        lines, spacing = self._lettering.paragraph(words, box[2:], size, colour)
        x, y = self._at(middle(box))
        left = typed * sum(line.width for line in lines)
        for place, line in enumerate(lines):
            top = y + (place - (len(lines) - 1) / 2) * spacing - line.height / 2
            if left > 0:
                self.surface.blit(line, (x - line.width / 2, top), (0, 0, left, line.height))
            left -= line.width

    def stamp(
        self,
        drawing: Sprite,
        at: Point,
        *arguments: Hashable,
        opacity: float = 1.0,
        turn: float = 0.0,
    ) -> None:
        image = self._painted(drawing, arguments)
        if turn:
            image = self._turned(image, turn)
        image.set_alpha(round(255 * opacity))
        self.surface.blit(image, image.get_rect(center=self._at(at)))

    def backdrop(self, paint: Callable[..., None], *arguments: Hashable) -> None:
        """A picture that fills the stage, painted from its top left corner."""
        self.surface.blit(self._painted(Sprite(paint, (WIDTH, HEIGHT), ()), arguments), (0, 0))

    def _paint(self, drawing: Sprite, arguments: tuple[Hashable, ...]) -> pygame.Surface:
        """Painted large and then shrunk, since pygame's own shapes have jagged edges."""
        width, height = (max(1, round(side * self.scale)) for side in drawing.size)
        zoom = 2 if self.scale < _SHARP_ENOUGH else 1
        if drawing.fringe:
            large = pygame.Surface((width * zoom, height * zoom), pygame.SRCALPHA)
            large.fill((*drawing.fringe, 0))
            origin: Point = large.get_rect().center
        else:
            large, origin = pygame.Surface((width * zoom, height * zoom)), (0, 0)
        drawing.paint(Canvas(large, self.scale * zoom, origin), *arguments)
        return pygame.transform.smoothscale(large, (width, height))
