"""Draw docs/fort-boyard.png from the window's scenes: `python -m docs.make_fort_picture`."""

import os
from pathlib import Path

from tests.games.fort_boyard.scenes import every_scene
from tuple_out_cli.games.fort_boyard.screen.window.window import Window, pygame

SHOWN = ("title", "doors", "tic-tac-toe-midway", "riddle")
WIDTH = 400
HEIGHT = 250
# Each value of a colour becomes the middle of its group of eight. The eye does not miss the other
# shades, and the file is much smaller without them.
FEWER_SHADES = bytes(value // 8 * 8 + 4 for value in range(256))


def main():
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    window = Window()
    scenes = every_scene()
    sheet = pygame.Surface((2 * WIDTH, 2 * HEIGHT))
    for place, name in enumerate(SHOWN):
        window.age = scenes[name].seconds
        for clock in (0, 20):  # The title needs time to drop in.
            window.clock = clock
            window.draw(scenes[name])
        small = pygame.transform.smoothscale(window.canvas.surface, (WIDTH, HEIGHT))
        row, column = divmod(place, 2)
        sheet.blit(small, (column * WIDTH, row * HEIGHT))
    pixels = pygame.image.tobytes(sheet, "RGB").translate(FEWER_SHADES)
    picture = pygame.image.frombytes(pixels, sheet.size, "RGB")
    pygame.image.save(picture, Path(__file__).with_name("fort-boyard.png"))
    window.close()


if __name__ == "__main__":
    main()
