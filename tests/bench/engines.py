"""The engines beside their peers: python -m tests.bench.engines [WORD…]

It needs the extra "peers". With words, only the cases whose names hold one of them are run.
Fashion-MNIST is looked for in $FASHION_MNIST, or where Debian's dataset-fashion-mnist puts it.
"""

import os
import sys
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np

from nnviz.core.activations import ONE
from nnviz.data.batches import in_batches
from nnviz.data.dataset import Examples
from nnviz.data.own import OwnData
from nnviz.files.lesson_file import open_lesson
from nnviz.importing.opening import open_files
from nnviz.lessons.lesson import Lesson
from nnviz.training.engines import ENGINES, MatrixEngine
from nnviz.training.fusing import one_thread
from nnviz.training.run import Run
from tests.bench import peers

ROUNDS = 5
MOST_BATCHES = 2000  # a slow contender is timed on so many, and scaled to an epoch
FASHION = Path(os.environ.get("FASHION_MNIST", "/usr/share/datasets/fashion-mnist"))
CASES = [
    *(("mnist", (784, 30, 10), size) for size in (1, 10, 100, 600, 3, 37, 250)),
    *(("mnist", (784, 100, 10), size) for size in (1, 37, 600)),
    *(("mnist", (784, 64, 32, 10), size) for size in (10, 250)),
    *(("fashion", (784, 30, 10), size) for size in (1, 10, 600)),
    *(("spiral", (2, 8, 8, 1), size) for size in (1, 10, 100)),
    *(("dense", (300, 50, 10), size) for size in (5, 200)),
    ("dense", (300, 256, 128, 10), 64),
]
ROW = "{:<28} {:>7} {:>7} {:>8} {:>7} {:>7} {:>7} {:>7} | {:>6} {:>6} {:>8} {:>9}"


def data_named(name):
    if name == "fashion":
        return open_files([str(FASHION)], {})[0].lesson.data
    if name == "dense":
        rng = np.random.default_rng(0)
        examples = Examples(rng.normal(size=(20_000, 300)), rng.integers(10, size=(20_000, 1)), ONE)
        return OwnData(name, examples, examples.first(100), tuple("0123456789"))
    return open_lesson(name).data


def our_epoch(lesson, engine):
    reports = Run(lesson, engine).reports()
    return lambda: next(each.seconds for each in reports if each.ends_epoch)


def their_epoch(lesson, make, count):
    """The first epoch, which may compile, is not timed."""
    epoch, rng = make(lesson, count), np.random.default_rng(0)

    def seconds():
        start = perf_counter()
        epoch(rng.permutation(count))
        return (perf_counter() - start) * lesson.data.count / count

    seconds()
    return seconds


def check_same_work(lesson):
    """A peer that learned something else would be no measure."""
    rows = np.arange(min(3 * lesson.batch_size, lesson.data.count))
    engine = MatrixEngine(lesson.backprop, lesson.start_theta(), lesson.data.training())
    for batch in in_batches(rows, lesson.batch_size):
        engine.learn(batch)
    for make in (peers.plain_loop, partial(peers.pytorch, threads=1), peers.jax_scan):
        np.testing.assert_allclose(
            make(lesson, len(rows))(rows), engine.theta[-1][:, 1:], atol=1e-3
        )


def measure(lesson):
    """The contenders take turns, so that a noisy moment hits all. A peer gets its best threads."""
    count = lesson.data.count
    few = min(count, MOST_BATCHES * lesson.batch_size)
    contenders = {engine: our_epoch(lesson, engine) for engine in ENGINES}
    contenders["plain"] = their_epoch(
        lesson, peers.plain_loop, min(count, max(3000, lesson.batch_size * 5))
    )
    contenders["jax"] = their_epoch(lesson, peers.jax_scan, count)
    for threads in (1, os.cpu_count()):
        for name, make in (("sklearn", peers.scikit_learn), ("torch", peers.pytorch)):
            contenders[name, threads] = their_epoch(lesson, partial(make, threads=threads), few)
    rounds = [[timed(each) for each in contenders.values()] for _ in range(ROUNDS)]
    seconds = dict(zip(contenders, map(median, zip(*rounds, strict=True)), strict=True))
    for name in ("sklearn", "torch"):
        seconds[name] = min(seconds[name, 1], seconds[name, os.cpu_count()])
    return seconds


def timed(contender):
    with one_thread():
        return contender()


def main(words):
    names = "loop", "matrix", "compiled", "plain", "sklearn", "torch", "jax"
    print("Milliseconds an epoch. Then: loop against plain, matrix against sklearn and torch,")
    print("compiled against every peer, and compiled against matrix.")
    print(ROW.format("", *names, "loop", "matrix", "compiled", "to matrix"))
    for data, layers, size in CASES:
        title = f"{data} {'-'.join(map(str, layers))} size={size}"
        if words and not any(word in title for word in words):
            continue
        if data == "fashion" and not FASHION.is_dir():
            print(f"{title}: {FASHION} is missing")
            continue
        settings = {"layers": layers, "batch_size": size, "cost": "quadratic", "eta": 3}
        lesson = Lesson.create(title, data_named(data), settings)
        with np.errstate(all="ignore"):
            check_same_work(lesson)
            s = measure(lesson)
        eager = min(s["sklearn"], s["torch"])
        ratios = s["plain"] / s["loop"], eager / s["matrix"], min(eager, s["jax"]) / s["compiled"]
        times = (f"{s[name] * 1000:.{0 if s[name] > 0.1 else 2}f}" for name in names)
        print(
            ROW.format(
                title, *times, *(f"{each:.2f}×" for each in (*ratios, s["matrix"] / s["compiled"]))
            ),
            flush=True,
        )


if __name__ == "__main__":
    main(sys.argv[1:])
