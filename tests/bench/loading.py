"""Times the reading of MNIST as a CSV file beside pandas: python -m tests.bench.loading"""

import subprocess
import sys
import tempfile
import tracemalloc
from pathlib import Path
from statistics import median
from time import perf_counter

import numpy as np
import pandas as pd

from nnviz.data.mnist import Mnist
from nnviz.importing.opening import open_files

ROUNDS = 7


def write_csv(path, rows, divisor=1):
    parts = Mnist().training(), Mnist().test()
    table = np.vstack([np.hstack([each.targets, each.features]) for each in parts])
    frame = pd.DataFrame(np.resize(table, (rows, 785))).add_prefix("pixel")
    frame = frame if divisor == 1 else (frame / divisor).round(3).assign(pixel0=frame["pixel0"])
    frame.rename(columns={"pixel0": "label"}).to_csv(path, index=False)


def seconds(call):
    start = perf_counter()
    call()
    return perf_counter() - start


def compare(path):
    def process(*words):
        return lambda: subprocess.run([sys.executable, *words], check=True, capture_output=True)

    calls = {
        "call": lambda: open_files([str(path)], {}),
        "read_csv": lambda: pd.read_csv(path),
        "command": process("-m", "nnviz", "info", path),
        "script": process("-c", f"import pandas; pandas.read_csv({str(path)!r})"),
    }
    rounds = [[seconds(call) for call in calls.values()] for _ in range(ROUNDS)]
    call, read_csv, command, script = map(median, zip(*rounds, strict=True))
    tracemalloc.start()
    calls["call"]()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(
        f"{path.stem:<16} call {call:.2f} s ({call / read_csv:.2f}× read_csv), "
        f"command {command:.2f} s ({command / script:.2f}× a pandas script), {peak / 1e6:.0f} MB"
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for rows, divisor in ((7000, 1), (70_000, 1), (7000, 255), (70_000, 255)):
            path = Path(folder, f"{rows} {'bytes' if divisor == 1 else 'fractions'}.csv")
            write_csv(path, rows, divisor)
            compare(path)
