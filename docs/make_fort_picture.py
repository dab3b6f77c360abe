"""Draw docs/fort-boyard.png from the window's scenes: `python -m docs.make_fort_picture`."""

import os
from pathlib import Path

from tests.games.fort_boyard.scenes import every_scene
from tuple_out_cli.games.fort_boyard.screen.window.window import Window, pygame

SHOWN = ("title", "doors", "tic-tac-toe-midway", "riddle")
WIDTH, HEIGHT = 400, 250


def main():
    os.environ["SDL_VIDEODRIVER"] = "dummy"
    window, scenes = Window(), every_scene()
    sheet = pygame.Surface((2 * WIDTH, 2 * HEIGHT))
    for place, name in enumerate(SHOWN):
        window.age = scenes[name].seconds
        for window.clock in (0, 20):  # the title needs time to drop in
            window.draw(scenes[name])
        small = pygame.transform.smoothscale(window.canvas.surface, (WIDTH, HEIGHT))
        sheet.blit(small, (place % 2 * WIDTH, place // 2 * HEIGHT))
    # Fewer shades, which the eye does not miss, make a much smaller file.
    shades = pygame.image.tobytes(sheet, "RGB").translate(bytes(n & ~7 | 4 for n in range(256)))
    picture = pygame.image.frombytes(shades, sheet.size, "RGB")
    pygame.image.save(picture, Path(__file__).with_name("fort-boyard.png"))
    window.close()


if __name__ == "__main__":
    main()
