"""Undo and redo. A mini-batch never changes, so keeping it is all that it takes."""

from weakref import WeakSet

from nnviz.lessons.mini_batch import MiniBatch

MOST_UNDOS, MOST_BYTES = 200, 200_000_000


class History:
    """`saved` holds the mini-batches that a file has, or that follow from one with no edit."""

    def __init__(self, present: MiniBatch) -> None:
        self.present = present
        self.past: list[MiniBatch] = []
        self.future: list[MiniBatch] = []
        self.saved = WeakSet([present])

    def add(self, batch: MiniBatch, is_edit: bool) -> None:
        if self.present in self.saved and not is_edit:
            self.saved.add(batch)
        size = sum(each.nbytes for each in (batch.X, *batch.theta))
        kept = min(max(MOST_BYTES // size, 2), MOST_UNDOS)
        self.past = [*self.past, self.present][-kept:]
        self.present, self.future = batch, []

    def undo(self) -> None:
        self.future.append(self.present)
        self.present = self.past.pop()

    def redo(self) -> None:
        self.past.append(self.present)
        self.present = self.future.pop()
