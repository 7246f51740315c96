from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnviz.files.lesson_file import open_lesson
from nnviz.gui import presentation
from tests.gui.lab import table_rows
from tests.gui.user import CTRL, Key, click, press, type_text


def test_f11_shows_the_graph_and_matrices_alone(window):
    step = window.step
    press(Key.Key_F11)
    press(Key.Key_PageDown)
    assert step.session.position == 1
    parts = (
        step.graph.view,
        step.matrices.view,
        step.operations,
        step.why,
        step.controls.scrubber,
        window.picker,
    )
    assert [part.isVisible() for part in parts] == [True, True, False, False, False, False]
    press(Key.Key_Escape)
    assert all(part.isVisible() for part in parts)


def test_f11_stays_in_train_and_magnifies_its_plots(open_train):
    train = open_train(epochs=1, batch_size=600)
    plot, parts = train.board.learning.plot, (train.settings, train.board.runs)
    press(Key.Key_F11)
    assert plot.isVisible() and not any(part.isVisible() for part in parts)
    assert plot.transform().m11() == 20 / 13
    assert train.size_card.summary.font().pixelSize() == 15
    press(Key.Key_Escape)
    assert all(part.isVisible() for part in parts) and plot.transform().isIdentity()
    assert train.size_card.summary.font().pixelSize() == 12


def test_a_large_screen_presents_the_controls_large_too(open_train, monkeypatch):
    monkeypatch.setattr(presentation, "SMALLEST_SCREEN", (400, 400))  # the tests' is 800×800
    train = open_train("blobs", epochs=1)
    card = train.size_card

    def sizes():
        return card.run_button.font().pixelSize(), card.field.width(), card.slider.minimumHeight()

    before = sizes()
    press(Key.Key_C)
    table = table_rows(train)
    press(Key.Key_F, CTRL | Qt.KeyboardModifier.ShiftModifier)
    assert sizes() == tuple(2 * each for each in before)
    assert len(train.experiment.notebook.pinned) == len(table) / 2 == 3
    click(card.slider, 2 * card.slider.point_of(50))
    assert train.lesson.batch_size == 50
    press(Key.Key_F11)
    assert sizes() == before


def test_the_class_is_told_the_note_the_quizs_verdict_and_the_mistake(window):
    step, banner = window.step, window.step.banner
    press(Key.Key_F11)
    assert banner.isVisible() and banner.title.text() == step.lesson.title
    press(Key.Key_PageDown)
    assert not banner.isVisible()
    press(Key.Key_End)
    assert "N goes on" in banner.title.text()
    press(Key.Key_N)
    assert banner.title.text().startswith("Mini-batch 2")
    press(Key.Key_PageDown)

    press(Key.Key_Q)
    type_text("9 9")
    press(Key.Key_Return)
    assert banner.isVisible() and banner.title.text().startswith("Not 9×9.")
    type_text("q")

    press(Key.Key_W)
    first = next(each for each in step.mistakes.actions() if each.isEnabled())
    click(step.mistakes, QPointF(step.mistakes.actionGeometry(first).center()))
    window.activateWindow()
    QApplication.processEvents()
    assert banner.isVisible() and banner.title.text().startswith(f"What if I {first.text()}")
    press(Key.Key_Escape)
    assert not step.session.what_if and window.presentation.is_on
    press(Key.Key_Escape)
    assert not (window.presentation.is_on or banner.isVisible())


def test_a_boundary_is_presented_first_and_the_clicker_turns_the_cards(open_train):
    board = open_train("circle", epochs=1).board

    def shown():
        return [each for each in (board.learning, board.inside, board.runs) if each.isVisible()]

    press(Key.Key_F11)
    for card in (board.inside, board.runs, board.learning):
        assert shown() == [card]
        press(Key.Key_PageDown)
    for name, card in (("mnist", board.learning), ("spiral", board.inside)):
        board.window().train.open_lesson(open_lesson(name), start=False)
        assert shown() == [card]
    press(Key.Key_F11)
    assert len(shown()) == 3


def test_the_menu_has_the_lessons_that_the_hidden_picker_has(window):
    press(Key.Key_F11)
    press(Key.Key_F10)
    for key in (Key.Key_Down, Key.Key_Right, Key.Key_Down, Key.Key_Return):
        QTest.keyClick(QApplication.activePopupWidget(), key)
    assert window.step.lesson.title == window.picker.itemText(1) and window.presentation.is_on
