"""Opening and saving, and the question before unsaved work is dropped."""

import sys
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import CancelledError
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from nnviz.core.errors import SettingError
from nnviz.files.content import has_changed
from nnviz.files.document import Document
from nnviz.files.lesson_file import open_document
from nnviz.gui import dialogs
from nnviz.gui.dialogs import refusing
from nnviz.gui.ledger import Ledger
from nnviz.gui.out.destination import ask_where, file_name, protect_input_paths
from nnviz.gui.recent import RecentMenu
from nnviz.gui.shelf import Shelf, Tab
from nnviz.gui.waiting import wait_for
from nnviz.importing.sources import Sources, read_sources
from nnviz.lessons import BUILT_IN


class Files:
    """`front` gives the tab on screen, and `show` brings one there."""

    def __init__(
        self, window: QWidget, shelf: Shelf, front: Callable[[], Tab], show: Callable[[Tab], None]
    ) -> None:
        self._window, self._shelf, self._front, self._show = window, shelf, front, show
        self.ledger, self.recent = Ledger(shelf), RecentMenu(window)
        self.recent.chosen.connect(self.open)

    def ask_for_exercise(self) -> None:
        """Its weights and its data, in one go or in two."""
        from nnviz.importing.proposal import half_missing

        with refusing(self._window, "That cannot be opened."):
            if paths := dialogs.ask_for_files(
                self._window, "Choose your course’s weights and data"
            ):
                dialogs.record_directory_of(Path(paths[0]))
                if half := half_missing(sources := self._read(paths)):
                    more = dialogs.ask_for_files(self._window, f"Now choose the {half}")
                    sources = self._read([*dict.fromkeys([*paths, *more])]) if more else sources
                self.take(sources, {})

    def open(self, names: Sequence[str]) -> None:
        with refusing(self._window, "That cannot be opened."):
            self.take(self._read(names), {})

    def take(self, sources: Sources, given: Mapping[str, object]) -> None:
        """Of several lessons, the first stays on screen."""
        # The working directory may be deleted while the preview is open.
        paths = {name: Path(name).absolute() for name in sources.names if name not in BUILT_IN}
        if paths:
            dialogs.record_directory_of(next(iter(paths.values())))
        with refusing(self._window, "That cannot be opened."):
            if sources.has_own:
                self._preview(sources, given)
                protect_input_paths(sources.paths)
            else:
                for name, document in reversed(sources.documents.items()):
                    self._add(name, document, is_file=name in paths)
            self.recent.remember(list(map(str, paths.values())))

    def recover(self, documents: Sequence[Document]) -> None:
        """The last one stays on screen."""
        for number, document in enumerate(documents, 1):
            self._show(self.ledger.recover(f"./recovered {number}", document))

    def save(self, ask: bool = False) -> bool:
        from nnviz.files.lesson_writer import save_document

        self._window.setFocus()  # takes what is half typed
        ledger, front = self.ledger, self._front()
        path = ledger.file_of(front)
        with refusing(self._window, "The lesson was not saved."):
            name = path.name if path else file_name(front.lesson.title)
            if path and not ask and self._has_changes_to_keep(path):
                ask, name = True, f"{path.stem}-copy"
            ask = ask or not (path and path.parent.is_dir())
            draft = ledger.draft(front, None if ask else path)
            if ask:
                path = ask_where(self._window, "Save the lesson", name, {".json": "Lesson"})
            if not path:
                return False
            if (names := ledger.other_data(draft, path)) and not dialogs.may_include(
                self._window, names
            ):
                draft = ledger.without_others(draft, path)
            write = partial(save_document, path, document := ledger.document(draft, path))
            doing = f"Saving {path.name}…"
            digest = wait_for(self._window, doing, lambda _: write(), can_cancel=False)
            ledger.mark_saved(draft, path, document.runs, digest)
            self.recent.remember([str(path)])
            return True
        return False

    def may_close(self) -> bool:
        """Step keeps the edits of each lesson, so each is asked about."""
        try:
            if not all(map(self.may_drop_in_step, self.ledger.unsaved_in_step())):
                return False
            return self._may_drop(self._shelf.train, lambda: self.ledger.unsaved_in_train)
        except Exception as error:  # Qt would close the window, with the work not saved
            sys.excepthook(type(error), error, error.__traceback__)
            return False

    def may_drop_in_step(self, name: str) -> bool:
        if name in self.ledger.unsaved_in_step():
            self._shelf.choose(name, self._shelf.step)
        return self._may_drop(self._shelf.step, lambda: name in self.ledger.unsaved_in_step())

    def may_leave_train(self, with_pins: bool = False) -> bool:
        ledger = self.ledger
        return self._may_drop(
            self._shelf.train,
            lambda: ledger.has_work_in_train or (with_pins and ledger.has_unsaved_pins),
        )

    def _has_changes_to_keep(self, path: Path) -> bool:
        """Return whether another program has changed `path`, and the user keeps that version."""
        digest = self.ledger.get_digest(path)
        is_changed = wait_for(self._window, "Reading…", lambda _: has_changed(path, digest))
        return is_changed and dialogs.ask_to_save_copy(self._window, path)

    def _read(self, names: Sequence[str]) -> Sources:
        doing = f"Reading {', '.join(Path(name).name for name in names[:3])}…"
        return wait_for(self._window, doing, partial(read_sources, names))

    def _may_drop(self, tab: Tab, is_unsaved: Callable[[], bool]) -> bool:
        if not is_unsaved():
            return True
        self._show(tab)
        if tab is self._shelf.train:  # or a pinned run would have moved on as soon as it is saved
            self._shelf.train.experiment.set_running(False)
        what = "changes" if tab is self._shelf.step else "settings and pinned runs"
        path = self.ledger.file_of(tab)
        where = f"to {path.name}" if path else "as a new lesson file"
        question = f"Save your {what} in “{tab.lesson.title}” {where}?"
        if (answer := dialogs.ask_to_save(self._window, question)) != "save":
            return answer == "discard"
        # A file that has runs of its own takes no others.
        return self.save() and (not is_unsaved() or self.save(ask=True))

    def _add(self, name: str, document: Document, is_file: bool, start: bool = True) -> None:
        shelf, front = self._shelf, self._front()
        if name in BUILT_IN:
            document = Document(shelf.built_in[name])
        name = str(Path(name).absolute()) if is_file else name
        was_unsaved = name in self.ledger.unsaved_in_step() or self.ledger.unsaved_in_train
        if not self.may_drop_in_step(name):
            raise CancelledError
        if (shelf.tab_lessons(document)[1] or document.runs) and not self.may_leave_train(
            bool(document.runs)
        ):
            raise CancelledError
        if is_file and was_unsaved:  # it may just have been saved
            document = wait_for(self._window, "Reading…", lambda _: open_document(name))
        self.ledger.add(name, document, is_file, start)
        stays = front is shelf.train and not document.other and shelf.chosen[front] == name
        self._show(shelf.train if document.in_train or stays else shelf.step)

    def _preview(self, sources: Sources, given: Mapping[str, object]) -> None:
        from nnviz.gui.preview.dialog import PreviewDialog, propose
        from nnviz.importing.proposal import Importer

        base = next((each.lesson for each in sources.documents.values()), None)
        importer = Importer(sources, base, at_hand=self._front().lesson)
        proposal = propose(self._window, importer, given)
        if proposal.problem and not (isinstance(proposal.problem, SettingError) or proposal.table):
            raise proposal.problem
        dialog = PreviewDialog(self._window, importer, proposal)
        is_wanted = dialog.exec()
        dialog.deleteLater()
        if not is_wanted:
            raise CancelledError
        # Given weights wait for Start, so that they can be looked at as they came.
        document = Document(dialog.proposal.settled())
        self._add(f"./{importer.name}", document, is_file=False, start=not dialog.proposal.theta)
