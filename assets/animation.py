"""Records the README's animation from the real window: python -m assets.animation

It plays in real time, so record it on an idle machine.
"""

from itertools import pairwise
from pathlib import Path
from time import perf_counter

from PIL import Image

from tests.bench.window import open_window, run_events

OUT = Path(__file__).with_suffix(".gif")


class Film:
    def __init__(self, window) -> None:
        self.window = window
        self.frames: list[Image.Image] = []
        self.milliseconds: list[float] = []

    def record(self, seconds: float, interval: float = 0.1) -> None:
        """Each frame lasts as long as it really did."""
        times = [perf_counter()]
        while times[-1] < times[0] + seconds:
            picture = self.window.grab().toImage()
            picture.convertTo(picture.Format.Format_RGBX8888)
            pixels = Image.frombytes("RGBX", picture.size().toTuple(), bytes(picture.constBits()))
            self.frames.append(pixels.convert("RGB"))
            run_events(max(20, int(1000 * (times[-1] + interval - perf_counter()))))
            times.append(perf_counter())
        self.milliseconds += [1000 * (end - start) for start, end in pairwise(times)]

    def save(self, path: Path) -> None:
        """With one palette and no dithering, a frame need only hold the pixels that changed."""
        samples = self.frames[:: len(self.frames) // 8]
        width, height = samples[0].size
        strip = Image.new("RGB", (width, height * len(samples)))
        for row, sample in enumerate(samples):
            strip.paste(sample, (0, row * height))
        palette = strip.quantize(127, Image.Quantize.MAXCOVERAGE, kmeans=1)
        first, *rest = (
            frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in self.frames
        )
        first.save(path, save_all=True, append_images=rest, duration=self.milliseconds, loop=0)


def main() -> None:
    # Imported here, because each worker imports this module again.
    from nnviz.files.lesson_file import open_lesson
    from tests.gui.user import CTRL, Key, drag_to, hold, let_go, press

    window = open_window({"backprop": open_lesson("backprop")})
    window.train.warm_up()
    film = Film(window)
    for _ in range(13):
        press(Key.Key_Right)
    run_events(3000)  # until the animation is over, and the workers are up
    film.record(1)
    for _ in range(6):  # from the output's error to the first layer's gradient
        press(Key.Key_Right)
        film.record(1.5)

    press(Key.Key_2, CTRL)
    slider = window.train.size_card.slider
    run_events(1000)
    hold(slider, slider.value())
    for sizes in ((30, 100, 300, 600), (300, 200, 100), (50, 20, 10)):
        for size in sizes:
            drag_to(slider, size)
            film.record(0.1)
        film.record(3, interval=0.4)
    let_go(slider)
    film.record(2, interval=0.4)
    window.close()
    film.save(OUT)


if __name__ == "__main__":
    main()
