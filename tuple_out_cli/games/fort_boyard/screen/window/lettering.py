"""Text as images that fit their place, whatever a user has written."""

from functools import cache, lru_cache

import pygame

from tuple_out_cli.core.text import visible

_POINTS_PER_UNIT = 1.45  # pygame shrinks its own font by this much
_SPACING = 1.28
_SMALLEST = 9
_LONGEST_LINE = 200
_ZOOM = 3  # small letters are evenly spaced only if they are set large and shrunk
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
    return pygame.Font(path, round(size * _POINTS_PER_UNIT) if path is None else size)


def forget_fonts() -> None:
    """Fonts die with the window, and using one afterwards would be an error."""
    _font.cache_clear()


@cache
def _installed_fonts() -> list[str]:
    import warnings

    with warnings.catch_warnings(action="ignore"):  # it warns where it cannot list the fonts
        return [path for name in _OTHER_SCRIPTS if (path := pygame.font.match_font(name))]


def lacking(path: str | None, words: str) -> int:
    """How many of the letters a font shows as it shows U+FFFF, which no font has."""
    font = _font(path, 16)

    def look(letter: str) -> bytes:
        return pygame.image.tobytes(_image(letter, font, (0, 0, 0), 99), "RGBA")

    unknown = look("\uffff")
    return sum(look(letter) == unknown for letter in set(words) if not letter.isascii())


def _face(words: str) -> str | None:
    """pygame's own font, which is the same everywhere, unless another has more of the letters."""
    if words.isascii() or not lacking(None, words):
        return None
    return min([None, *_installed_fonts()], key=lambda path: lacking(path, words))


def _wrapped(words: str, font: pygame.Font, width: float) -> list[str]:
    lines = [""]
    for word in words.split():
        if font.size(longer := f"{lines[-1]} {word}".strip())[0] <= width:
            lines[-1] = longer
        elif font.size(word)[0] <= width:
            lines.append(word)
        else:
            for letter in f" {word}":
                if font.size(lines[-1] + letter)[0] > width:
                    lines.append("")
                lines[-1] += letter
    return [line.strip() for line in lines]


def _balanced(words: str, font: pygame.Font, width: float) -> list[str]:
    """As few lines as hold the words, and of even length, so that no word is left alone."""
    lines = _wrapped(words, font, width)
    longest_word = max((font.size(word)[0] for word in words.split()), default=0)
    while len(lines) > 1 and (width := width * 0.94) > longest_word:
        if len(narrower := _wrapped(words, font, width)) > len(lines):
            break
        lines = narrower
    return lines


def _image(words: str, font: pygame.Font, colour: tuple[int, ...], most: int) -> pygame.Surface:
    if not font.size(words)[0]:  # rendering nothing is an error in SDL
        return pygame.Surface((0, 0))
    large = font.render(words, True, colour)
    width = min(-(-large.width // _ZOOM), most)
    return pygame.transform.smoothscale(large, (width, large.height // _ZOOM))


class Lettering:
    """Text at one scale. Sizes are in the stage's units, and what is rendered is remembered."""

    def __init__(self, scale: float) -> None:
        self._scale = scale
        self.line = lru_cache(256)(self._line)
        self.paragraph = lru_cache(32)(self._paragraph)

    def _sized(self, face: str | None, size: float) -> pygame.Font:
        return _font(face, max(2, round(size * self._scale * _ZOOM)))

    def _line(
        self, words: str, size: float, colour: tuple[int, ...], room: float
    ) -> pygame.Surface:
        words, most = visible(words), max(1, round(room * self._scale))
        face = _face(words)
        if (width := self._sized(face, size).size(words)[0] / _ZOOM) > most:
            size = max(size * most / width, _SMALLEST)
        return _image(words[:_LONGEST_LINE], self._sized(face, size), colour, most)

    def _paragraph(
        self, words: str, room: tuple[float, float], size: float, colour: tuple[int, ...]
    ) -> tuple[list[pygame.Surface], float]:
        """The lines, and the pixels from each to the next."""
        verse = [visible(line) for line in words.split("\n")]
        if len(verse) * _SMALLEST * _SPACING > room[1]:
            verse = [" / ".join(verse)]
        face, most = _face(" ".join(verse)), max(1, round(room[0] * self._scale))
        while True:
            font = self._sized(face, size)
            lines = [row for line in verse for row in _balanced(line, font, most * _ZOOM)]
            if len(lines) * size * _SPACING <= room[1] or size <= _SMALLEST:
                images = [_image(line, font, colour, most) for line in lines]
                return images, size * _SPACING * self._scale
            size -= 1
