"""Every run that is remembered, and which of them can be compared. It knows nothing of Qt."""

from collections.abc import Collection

from nnviz.core.errors import InputError
from nnviz.data.points import Points
from nnviz.files.document import MOST_PINS
from nnviz.gui.train.record import Record
from nnviz.lessons.lesson import Lesson

EARLIER_SIZES_SHOWN = 4
MOST_RECORDS = 60
MOST_WEIGHT_BYTES = 200_000_000


def differences(one: Lesson, other: Lesson) -> list[str]:
    """What parts two lessons, besides the batch size and the number of epochs."""
    if not same_task(one, other):
        return ["data"]
    keys = [key for key in one.settings if key not in ("batch_size", "epochs")]
    differing = [key for key in keys if one.settings[key] != other.settings[key]]
    return (
        differing + ["theta"] * (one.theta is not other.theta) + ["slip"] * (one.slip != other.slip)
    )


def same_task(one: Lesson, other: Lesson) -> bool:
    if isinstance(one.data, Points) and isinstance(other.data, Points):
        return one.data.pattern == other.data.pattern
    return one.data == other.data


class Notebook:
    """`records` has the one used last at its end."""

    def __init__(self) -> None:
        self.records: list[Record] = []

    def take(self, lesson: Lesson) -> Record:
        """The run of this lesson so far, or else a new one that begins where the others did."""
        alike = self.comparable_with(lesson)
        record = next((each for each in alike if each.size == lesson.batch_size), None)
        if record:
            self.records.remove(record)
        else:
            record = Record(lesson)
            starts = [
                curve.scored[0] for run in alike for curve in run.curves.values() if curve.scored
            ]
            for curve in record.curves.values():
                curve.scored = starts[:1]
        self.records.append(record)
        return record

    def comparable_with(self, lesson: Lesson) -> list[Record]:
        return [each for each in self.records if not differences(each.lesson, lesson)]

    @property
    def pinned(self) -> list[Record]:
        return [each for each in self.records if each.pin is not None]

    def beside(self, current: Record) -> list[Record]:
        """What is plotted with this run: the sizes visited last, and pinned runs on its data."""
        earlier = [
            each
            for each in self.comparable_with(current.lesson)
            if each.was_visited and each.has_finished_an_epoch
            if each is not current and each.pin is None
        ]
        pinned = [each for each in self.pinned if same_task(each.lesson, current.lesson)]
        return earlier[-EARLIER_SIZES_SHOWN:] + [each for each in pinned if each is not current]

    def pin(self, record: Record) -> None:
        if record.pin is None:
            free = set(range(MOST_PINS)) - {each.pin for each in self.pinned}
            if not free:
                raise InputError(f"At most {MOST_PINS} runs can be pinned. Unpin one first.")
            record.pin = min(free)

    def trim(self, needed: Collection[Record], training: Collection[Record]) -> None:
        """Drops the oldest runs that nobody needs, and then the weights of the oldest."""
        spare = [each for each in self.records if each.pin is None and each not in needed]
        for record in spare[: max(0, len(self.records) - MOST_RECORDS)]:
            self.records.remove(record)
        room = MOST_WEIGHT_BYTES
        for record in reversed(self.records):
            room -= 4 * record.lesson.network.weight_count * (1 + len(record.curves))
            if room < 0 and record not in training:
                record.forget_weights()
