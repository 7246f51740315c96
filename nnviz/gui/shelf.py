"""The lessons that each tab can show, by their names or paths."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from nnviz.data.dataset import GivenData
from nnviz.files.document import Document
from nnviz.files.lesson_file import open_lesson
from nnviz.gui.step.tab import StepTab
from nnviz.gui.train.tab import TrainTab
from nnviz.lessons import BUILT_IN
from nnviz.lessons.lesson import Lesson
from nnviz.lessons.mini_batch import MiniBatch

COPY = ""  # the name under which a tab lists what the other sent it; no file can have it

Tab = StepTab | TrainTab


@dataclass(eq=False)
class Entry:
    """A lesson as it was opened or saved. While it is chosen, the controls in `hide` are hidden."""

    lesson: Lesson
    hide: tuple[str, ...] = ()
    saved_hide: tuple[str, ...] | None = ()  # None while the whole lesson counts as unsaved

    @property
    def hides_others(self) -> bool:
        """Other controls than it was saved with."""
        return self.hide != self.saved_hide


class Shelf(QObject):
    """Each tab starts on the first lesson that it can use."""

    changed = Signal()

    def __init__(self, opened: Mapping[str, Lesson], notation: str, parent: QObject) -> None:
        super().__init__(parent)
        self.built_in = {name: open_lesson(name) for name in BUILT_IN}
        lessons = self.built_in | dict(opened)
        trainable = {name: each for name, each in lessons.items() if each.data.has_test_set}
        preferred = [*opened, *BUILT_IN]
        first_trainable = next(name for name in preferred if name in trainable)
        self.step = StepTab(lessons[preferred[0]], notation)
        self.train = TrainTab(lessons[first_trainable])
        self.entries: dict[Tab, dict[str, Entry]] = {
            self.step: {name: Entry(each) for name, each in lessons.items()},
            self.train: {name: Entry(each) for name, each in trainable.items()},
        }
        self.chosen: dict[Tab, str] = {self.step: preferred[0], self.train: first_trainable}

    def other(self, tab: Tab) -> Tab:
        return self.train if tab is self.step else self.step

    def entry(self, tab: Tab) -> Entry:
        return self.entries[tab][self.chosen[tab]]

    @property
    def hidden(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for tab in self.chosen for name in self.entry(tab).hide))

    def hide(self, controls: tuple[str, ...], tab: Tab) -> None:
        """What the other tab's lesson hides stays with that, unless it is to show again."""
        other = self.entry(self.other(tab))
        other.hide = tuple(name for name in other.hide if name in controls)
        own = self.entry(tab).hide
        self.entry(tab).hide = tuple(n for n in controls if n in own or n not in other.hide)
        self._announce()

    def is_own_note(self, note: str) -> bool:
        return all(note != each.note for each in self.built_in.values())

    def titles(self, tab: Tab) -> dict[str, str]:
        """A title such as "Forward pass, 2-2-4" may no longer be true of an edited lesson."""
        titles, taken = {}, set[str]()
        for name, entry in self.entries[tab].items():
            is_chosen = name == self.chosen[tab]
            title = tab.lesson.title if is_chosen else entry.lesson.title
            file = f" – {Path(name).name}" if name and title in taken else ""
            may_have_edits = tab is self.step or is_chosen  # Train keeps no others
            titles[name] = (
                title + file + " (edited)" * (may_have_edits and tab.has_edited(entry.lesson))
            )
            taken.add(title)
        return titles

    def choose(self, name: str, tab: Tab) -> None:
        self.open(name, self.entries[tab][name], tab)

    def open(self, name: str, entry: Entry, tab: Tab, start: bool = True) -> None:
        """Raises, and changes nothing, if Step's pass overflows."""
        if tab is self.step:
            self.step.open_lesson(entry.lesson)
        else:
            self.train.open_lesson(entry.lesson, start)
        self.entries[tab][name], self.chosen[tab] = entry, name
        self._announce()

    def step_into(self, batch: MiniBatch) -> None:
        self.step.add(Document(batch.lesson, batch), has_own_note=False)
        hide = self.entry(self.step).hide
        self.open(COPY, Entry(batch.lesson, hide, hide), self.step)

    def tab_lessons(self, document: Document) -> tuple[Lesson, Lesson | None]:
        """For Step and for Train. A data set is of use to both."""
        lesson, other = document.lesson, document.other
        if isinstance(other, str):
            other = self.built_in[other]
        if document.in_train and other:
            return document.batch.lesson if document.batch else other, lesson
        return lesson, other or (None if isinstance(lesson.data, GivenData) else lesson)

    def add(self, name: str, document: Document, start: bool = True) -> None:
        """Step comes first, because only it can refuse. A built-in lesson keeps any edits."""
        names = {lesson: own for own, lesson in self.built_in.items()}
        for tab, lesson in zip(list(self.chosen), self.tab_lessons(document), strict=True):
            if lesson in names:
                self.open(
                    names[lesson], self.entries[tab].get(names[lesson], Entry(lesson)), tab, start
                )
            elif lesson:
                if tab is self.step:
                    self.step.add(replace(document, lesson=lesson), self.is_own_note(lesson.note))
                hide = document.hide if document.in_train == (tab is self.train) else ()
                self.open(name, Entry(lesson, hide, hide), tab, start)

    def add_unsaved(self, name: str, document: Document) -> Tab:
        """To the one tab that it came from."""
        tab = self.train if document.in_train else self.step
        if tab is self.step:
            self.step.add(document, self.is_own_note(document.lesson.note))
        self.open(name, Entry(document.lesson, document.hide, None), tab, start=False)
        return tab

    def relist(self, old: str, name: str, tab: Tab) -> None:
        """With its edits, as a lesson of its own. A built-in one that it came from is as new."""
        entry, is_chosen = self.entries[tab][old], self.chosen[tab] == old
        if tab is self.step:
            lesson = self.step.mark_saved(entry.lesson)
        else:
            lesson = tab.lesson if is_chosen else entry.lesson
        if old in BUILT_IN:
            self.entries[tab][old] = Entry(entry.lesson)
        elif old != name:
            del self.entries[tab][old]
        self.entries[tab][name] = Entry(lesson, entry.hide, entry.hide)
        if is_chosen:
            self.chosen[tab] = name

    def _announce(self) -> None:
        self.step.keep_only([entry.lesson for entry in self.entries[self.step].values()])
        if (hidden := self.hidden) != self.step.session.hidden:
            self.step.driver.do(lambda session: session.hide(hidden))
        self.changed.emit()
