"""What the benchmarks of the window share."""

from time import perf_counter


def report(name, seconds):
    import numpy as np

    middle, slow, worst = np.percentile(seconds, (50, 95, 100)) * 1000
    print(f"{name:<48} median {middle:5.1f} ms   95% {slow:5.1f} ms   worst {worst:5.1f} ms")


def timed(action, *arguments):
    start = perf_counter()
    action(*arguments)
    return perf_counter() - start


def run_events(milliseconds):
    from PySide6.QtCore import QEventLoop, QTimer

    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def open_window(lessons):
    # Imported here, because each worker imports this module again.
    import ziamath  # noqa: F401  (as the program does, behind its first picture)
    from PySide6.QtWidgets import QApplication
    from threadpoolctl import threadpool_limits

    from nnviz.gui import theme
    from nnviz.gui.window import MainWindow

    threadpool_limits(1)
    app = QApplication([])
    app.setStyle("Fusion")
    theme.apply(theme.LIGHT)
    window = MainWindow(lessons)
    window.asks_before_closing = False
    window.resize(1280, 720)
    window.show()
    window.activateWindow()
    run_events(300)
    return window
