"""What each lesson file holds of the window, and what no file holds yet.

A file keeps its own runs and its own lesson for the other tab, whatever else is on screen.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from nnviz.data.own import OwnData
from nnviz.files.document import START, Document
from nnviz.files.run_fields import SavedRun
from nnviz.gui.shelf import Shelf, Tab
from nnviz.gui.train import pinned
from nnviz.lessons import BUILT_IN
from nnviz.lessons.lesson import Lesson


@dataclass(frozen=True)
class Held:
    """The file's own lesson is in the `main` tab. `digest` is of its last known content."""

    main: Tab
    runs: Sequence[SavedRun]
    digest: bytes


@dataclass(frozen=True)
class Draft:
    """What a save would write: an entry of each tab, and perhaps the runs that are pinned now."""

    main: Tab
    names: dict[Tab, str]
    takes_pins: bool


class Ledger:
    def __init__(self, shelf: Shelf) -> None:
        self._shelf, self._experiment = shelf, shelf.train.experiment
        self._files: dict[str, Held] = {}
        self._pins_file = ""  # the one that the pinned runs belong to, if any
        self._saved_pins = pinned.state(self._experiment)

    # Opening

    def add(self, name: str, document: Document, is_file: bool, start: bool) -> None:
        shelf = self._shelf
        shelf.add(name, document, start and not document.runs)
        if is_file:
            main = shelf.train if document.in_train else shelf.step
            self._files[name] = Held(main, document.runs, document.file_digest)
            self._show_runs_of(name)
            shelf.changed.emit()  # the title now has the file's name

    def recover(self, name: str, document: Document) -> Tab:
        """It stays unsaved, and no file that is open loses its own runs to these."""
        tab = self._shelf.add_unsaved(name, document)
        if document.runs:
            self._pins_file = name
            pinned.restore(self._experiment, document.runs)
        return tab

    def choose(self, name: str, tab: Tab) -> None:
        self._shelf.choose(name, tab)
        if name != self._pins_file and name in self._files and not self.has_unsaved_pins:
            self._show_runs_of(name)

    def _show_runs_of(self, name: str) -> None:
        if runs := self._files[name].runs:
            pinned.restore(self._experiment, runs)
            self._pins_file, self._saved_pins = name, pinned.state(self._experiment)
            self._shelf.changed.emit()

    # What is unsaved

    def unsaved_in_step(self) -> list[str]:
        """The one on screen first."""
        shelf, step = self._shelf, self._shelf.step
        entries = shelf.entries[step].items()
        names = [
            name for name, each in entries if step.has_unsaved(each.lesson) or each.hides_others
        ]
        return sorted(names, key=lambda name: name != shelf.chosen[step])

    @property
    def has_work_in_train(self) -> bool:
        """More than a try of other settings on a lesson that no file holds."""
        train = self._shelf.train
        entry, now = self._shelf.entry(train), train.lesson
        is_described = (now.title, now.note) != (entry.lesson.title, entry.lesson.note)
        is_changed = now.settings != entry.lesson.settings or train.has_edited(entry.lesson)
        has_file = self._shelf.chosen[train] in self._files
        return is_described or entry.hides_others or (is_changed and has_file)

    @property
    def has_unsaved_pins(self) -> bool:
        return pinned.state(self._experiment) != self._saved_pins

    @property
    def unsaved_in_train(self) -> bool:
        train = self._shelf.train
        is_edited = train.has_edited(self._shelf.entry(train).lesson)
        return is_edited or self.has_work_in_train or self.has_unsaved_pins

    def unsaved(self) -> list[tuple[Tab, str]]:
        shelf = self._shelf
        in_train = [(shelf.train, shelf.chosen[shelf.train])] * self.unsaved_in_train
        return [*in_train, *((shelf.step, name) for name in self.unsaved_in_step()[::-1])]

    def state_of(self, tab: Tab, name: str) -> object:
        """Quick to compare. It changes with the work in `copy_of`, but not with each step."""
        entry, step = self._shelf.entries[tab][name], self._shelf.step
        if tab is step:
            return step.session_of(entry.lesson).batch, entry.hide
        return tab.lesson, entry.hide, pinned.state(self._experiment)

    def copy_of(self, tab: Tab, name: str) -> Document:
        return self.document(Draft(tab, {tab: name}, takes_pins=tab is self._shelf.train), Path())

    # Saving

    def file_of(self, front: Tab) -> Path | None:
        """Where Save goes. What is in Train joins Step's file, if that has no place taken."""
        shelf = self._shelf
        own, stepped = shelf.chosen[front], shelf.chosen[shelf.step]
        if own in self._files:
            return Path(own)
        can_join = stepped in self._files and stepped not in shelf.entries[front]
        return Path(stepped) if can_join else None

    def get_digest(self, path: Path) -> bytes:
        return self._files[str(path)].digest

    def draft(self, front: Tab, path: Path | None) -> Draft:
        """For a file that is open already, or else for a new one."""
        shelf = self._shelf
        if not path:
            return Draft(front, dict(shelf.chosen), takes_pins=True)
        names = {}
        for tab, chosen in shelf.chosen.items():
            if str(path) in shelf.entries[tab]:
                names[tab] = str(path)
            elif chosen not in self._files:
                names[tab] = chosen
        return Draft(self._files[str(path)].main, names, self._pins_file in ("", str(path)))

    def other_data(self, draft: Draft, path: Path) -> list[str]:
        """The names of a user's data sets that the file would gain beside its own lesson's."""
        other = self._shelf.other(draft.main)
        is_joining = other in draft.names and draft.names[other] != str(path)
        gained = [self._lesson(draft, other)] if is_joining else []
        if draft.takes_pins and (self._pins_file != str(path) or self.has_unsaved_pins):
            gained += [run.lesson for run in self._experiment.notebook.pinned]
        own_tabs = [draft.main] if is_joining else list(draft.names)
        held = [self._lesson(draft, tab).data for tab in own_tabs]
        data = (each.data for each in gained if each.data not in held)
        return list(dict.fromkeys(each.name for each in data if isinstance(each, OwnData)))

    def without_others(self, draft: Draft, path: Path) -> Draft:
        names = {tab: n for tab, n in draft.names.items() if tab is draft.main or n == str(path)}
        return replace(draft, names=names, takes_pins=False)

    def document(self, draft: Draft, path: Path) -> Document:
        shelf, main = self._shelf, draft.main
        other: Lesson | str | None = BUILT_IN[0] if main is shelf.train else None
        if (tab := shelf.other(main)) in draft.names:
            other = draft.names[tab] if self._is_as_built(draft, tab) else self._lesson(draft, tab)
        kept = self._files[str(path)].runs if str(path) in self._files else ()
        document = Document(
            self._lesson(draft, main),
            notation=shelf.step.notation_picker.currentData(),
            hide=shelf.entries[main][draft.names[main]].hide,
            in_train=main is shelf.train,
            other=other,
            runs=pinned.saved(self._experiment) if draft.takes_pins else kept,
        )
        if main is shelf.train and isinstance(other, str):
            return document
        session = shelf.step.session_of(shelf.entries[shelf.step][draft.names[shelf.step]].lesson)
        return replace(document, batch=session.batch, step=session.step_name)

    def mark_saved(self, draft: Draft, path: Path, runs: Sequence[SavedRun], digest: bytes) -> None:
        for tab, name in draft.names.items():
            has_own_file = name in self._files and self._files[name].main is tab
            is_held = tab is draft.main or name == str(path)
            if is_held or not (has_own_file or self._is_as_built(draft, tab)):
                self._shelf.relist(name, str(path), tab)
        self._files[str(path)] = Held(draft.main, runs, digest)
        entries = self._shelf.entries  # after Save as, the first file is no longer open
        self._files = {
            name: held for name, held in self._files.items() if name in entries[held.main]
        }
        if draft.takes_pins:
            self._pins_file = str(path) if runs else ""
            self._saved_pins = pinned.state(self._experiment)
        self._shelf.step.driver.changed.emit()

    def _lesson(self, draft: Draft, tab: Tab) -> Lesson:
        shelf, name = self._shelf, draft.names[tab]
        if tab is shelf.step:
            return shelf.step.session_of(shelf.entries[tab][name].lesson).lesson
        return tab.lesson if name == shelf.chosen[tab] else shelf.entries[tab][name].lesson

    def _is_as_built(self, draft: Draft, tab: Tab) -> bool:
        """If so, a file needs only its name."""
        shelf = self._shelf
        if not (built := shelf.built_in.get(draft.names[tab])):
            return False
        if tab is shelf.train:
            return built.settings == tab.lesson.settings and not tab.has_edited(built)
        session = shelf.step.session
        return (
            session.batch is session.first
            and session.lesson is built
            and session.step_name == START
        )
