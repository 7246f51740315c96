"""Takes the README's pictures from the real window: python -m assets.screenshots"""

from pathlib import Path

HERE = Path(__file__).parent


def main() -> None:
    # Imported here, because each worker imports this module again.
    from nnviz.files.lesson_file import open_lesson
    from nnviz.gui.step.what_if.state import WhatIf
    from tests.bench.window import open_window, run_events
    from tests.gui.user import CTRL, Key, choose, click, press

    window = open_window({"backprop": open_lesson("backprop")})
    for _ in range(14):
        press(Key.Key_Right)
    run_events(1200)  # until the animation is over
    window.grab().save(str(HERE / "step.png"))

    choose(window.picker, "Forward pass, 2-2-4")
    window.step.driver.do(lambda s: s.suppose(WhatIf.find(s.lesson, s.trace, "missing-transpose")))
    run_events(300)
    window.grab().save(str(HERE / "mistake.png"))

    press(Key.Key_2, CTRL)
    train, slider = window.train, window.train.size_card.slider
    for size, epochs in ((600, 30), (1, 12), (100, 30), (10, 30)):
        click(slider, slider.point_of(size))
        while len(train.experiment.record.curves["matrix"].finished) < epochs:
            run_events(100)
    run_events(6000)
    window.grab().save(str(HERE / "train.png"))
    window.close()


if __name__ == "__main__":
    main()
