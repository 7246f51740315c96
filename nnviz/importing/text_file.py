"""A file of text that holds a table, ready to be read from its first example."""

import io
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from nnviz.core.errors import InputError, within
from nnviz.files.content import FORMATS, detect_encoding
from nnviz.importing.choices import Choices
from nnviz.importing.layout import find_layout
from nnviz.importing.sources import Progress
from nnviz.importing.table import refuse_too_large
from nnviz.importing.workbook import convert_workbook, is_workbook

SAMPLE_CHARACTERS, FEWEST_SAMPLE_LINES = 30_000, 20


class TextFile:
    def __init__(self, name: str, content: bytes, choices: Choices, progress: Progress) -> None:
        if is_workbook(content):
            with within(name):
                content = convert_workbook(name, content, choices)
            self._encoding, separator = "utf-8", "tab"
        else:
            self._encoding, separator = choices.take("encoding", detect_encoding(content)), ""
        self.name, self._content, self._progress = name, content, progress
        if not self._encoding:
            raise InputError(f"{name}: is not text in a common encoding. {FORMATS}")
        if not self._encoding.startswith(("utf", "ascii")):
            choices.note(f"The text is not Unicode, and is read as {self._encoding}.")
        with self._text() as text:
            lines = [*islice(text, FEWEST_SAMPLE_LINES), *text.readlines(SAMPLE_CHARACTERS)]
            for number, line in enumerate(lines, 1):
                if "\0" in line:
                    raise InputError(
                        f"line {number} holds a NUL character, so this is not plain text. {FORMATS}"
                    )
            self.layout = find_layout(lines, choices, separator)
            ends = content.count(b"\n") or content.count(b"\r")
            refuse_too_large(ends - self.layout.lines_above, self.layout.longest_row)
        self.cell_count = ends * self.layout.longest_row

    @property
    def titles(self) -> list[str]:
        """A different one for each column."""
        names = [name or f"column {n}" for n, name in enumerate(self.layout.names, 1)]
        counts = Counter(names)
        return [name + f" ({n})" * (counts[name] > 1) for n, name in enumerate(names, 1)]

    @contextmanager
    def examples(self) -> Iterator[io.TextIOWrapper]:
        with self._text() as text:
            for _ in range(self.layout.lines_above):
                text.readline()
            yield text

    @contextmanager
    def _text(self) -> Iterator[io.TextIOWrapper]:
        encoding = "utf-8-sig" if self._encoding == "utf-8" else self._encoding
        watched = io.BufferedReader(_Watched(self._content, self._progress), 2**20)
        with within(self.name), io.TextIOWrapper(watched, encoding) as text:
            try:
                yield text
            except UnicodeError:
                raise InputError(f"is not text in {self._encoding}. Give its encoding.") from None


class _Watched(io.BytesIO):
    def __init__(self, content: bytes, progress: Progress) -> None:
        super().__init__(content)
        self._size, self._progress = len(content), progress

    def readinto(self, buffer: Any) -> int:
        self._progress(self.tell() / self._size)
        return super().readinto(buffer)
