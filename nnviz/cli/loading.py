"""A progress bar for files that are slow to read."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from time import perf_counter
from typing import Any

from nnviz.importing.sources import Progress

BAR = "{percentage:3.0f}% |{bar}| {remaining} left"
PATIENCE_SECONDS = 0.4


@contextmanager
def loading_bar() -> Iterator[Progress]:
    due, bars = perf_counter() + PATIENCE_SECONDS, list[Any]()

    def show(share: float) -> None:
        if not bars and perf_counter() > due and sys.stderr and sys.stderr.isatty():
            from tqdm import tqdm  # which takes longer to import than most files to read

            bars.append(stack.enter_context(tqdm(total=1, bar_format=BAR, leave=False)))
        for bar in bars:
            bar.update(share - bar.n)

    with ExitStack() as stack:
        yield show
