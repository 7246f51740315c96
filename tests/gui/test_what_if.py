import pytest
from PySide6.QtCore import QPointF

from nnviz.core.notation import NOTATIONS
from nnviz.files.lesson_file import open_lesson
from nnviz.gui.step.what_if.state import WhatIf
from nnviz.mistakes.table import MISTAKES
from nnviz.text.mistakes import WORDINGS
from tests.checking.learners import batch_for
from tests.gui.lab import curves, finish, said
from tests.gui.screen import go_to, numbers_on_screen
from tests.gui.user import Key, choose, click, point_at, press, type_into


def offered(step):
    click(step.what_if_button)
    return [each.text() for each in step.mistakes.actions() if each.text().endswith("?")]


def make(step, at, mistake):
    go_to(step, at)
    action = step.mistakes.actions
    index = 1 + offered(step).index(f"{WORDINGS[mistake].deed}?")
    click(step.mistakes, QPointF(step.mistakes.actionGeometry(action()[index]).center()))
    step.window().activateWindow()
    step.window().setFocus()
    return step.what_if


def arithmetic(card):
    return "".join(piece.text for piece, _ in card.line.boxes if not piece.is_note).strip()


def listed(step):
    names = [each.name for each in step.session.trace.operations]
    return {names[position - 1]: note.text for position, note in step.operations.notes.items()}


def test_a_step_offers_the_mistakes_that_can_be_made_there(window):
    go_to(window.step, "S2")
    assert offered(window.step) == [
        "take the slope at a, not z?",
        "use the activation for its slope?",
        "leave the slope out of a hidden δ?",
    ]
    assert "flip a sign?" in [each.text() for each in window.step.mistakes.others.actions()]
    window.step.mistakes.close()


def test_without_the_transpose_a_row_of_theta_meets_the_ones(window, painted_text):
    page = make(window.step, "a1T", "missing-transpose")
    assert window.step.session.operation.name == "z2"
    assert arithmetic(page.wrong) == "= 0.1 · 1 + 0.3 · 1 + 0.5 · 1 = 0.9"
    assert arithmetic(page.right).endswith("= 0.054")
    assert page.wrong.view.marks.sources == {"Theta1": (0, slice(None)), "a1": (slice(None), 0)}
    result = page.wrong.view.figures[-1]
    assert numbers_on_screen(result, painted_text(page.wrong.view))[:, 0].tolist() == [0.9, 1.2]
    assert result.panel.differing.all()
    assert "Silent with these shapes" in page.notes.verdict.text()
    assert "7.8881, not 7.4070" in page.notes.harm.text()
    assert (listed(window.step)["a1T"], listed(window.step)["grad2"]) == ("left out", "differs")
    assert "Y" not in listed(window.step)

    point_at(page.wrong.view, result.cell_box(1, 2).center() * page.wrong.view.zoom)
    assert (arithmetic(page.wrong)[-5:], arithmetic(page.right)[-4:]) == ("0.231", "0.89")
    press(Key.Key_End)
    assert page.wrong.view.figures[0].panel.values.item() == pytest.approx(7.8881, abs=1e-4)
    press(Key.Key_Escape)
    assert window.step.matrices.isVisible() and not listed(window.step)


def test_bias_as_column_stops_and_then_is_transposed_until_it_fits(window):
    page = make(window.step, "a2_bias", "bias-as-column")
    assert [(each.panel.clash, len(each.panel.values)) for each in page.wrong.view.figures] == [
        (0, 3),
        (0, 2),
    ]
    press(Key.Key_End)
    assert (window.step.session.operation.name, listed(window.step)["a2_bias"]) == (
        "a2_bias",
        "stops",
    )
    press(Key.Key_Right)
    assert page.notes.tries.index == 1 and "8.0314" in page.notes.harm.text()
    press(Key.Key_Right)
    assert arithmetic(page.wrong) == "= 0.7 · 1 + 1.1 · 1 + 1.5 · 1 = 3.3"


def test_a_change_of_shape_makes_a_silent_mistake_loud(window):
    step = window.step
    page = make(step, "z2", "missing-transpose")
    press(Key.Key_End)
    step.driver.do(lambda s: s.change(type(s.batch).of(s.lesson.changed({"batch_size": 2}))))
    assert step.session.operation.name == "z2" and "Stops" in page.notes.verdict.text()
    assert [each.panel.clash for each in page.wrong.view.figures] == [1, 0]
    assert not (step.commands["next"].isEnabled() or page.notes.train_button.isVisible())


def test_a_mistake_outlasts_a_notation_only_where_it_can_be_made(window):
    make(window.step, "G2_bias", "early-update")
    choose(window.step.notation_picker, NOTATIONS["rows"].title)
    assert "W2_new" in window.step.what_if.notes.code.text()
    choose(window.step.notation_picker, NOTATIONS["theta"].title)
    click(window.step.what_if.notes.leave_button)
    make(window.step, "G2", "wrong-row-dropped")
    choose(window.step.notation_picker, NOTATIONS["wb"].title)
    assert window.step.matrices.isVisible()
    assert window.step.why.hint.text() == "wrong-row-dropped cannot be made now."


@pytest.mark.parametrize(
    ("seed", "notation"), [(3, "theta"), (8, "wb"), (11, "rows"), (None, "theta")]
)
def test_every_mistake_can_be_drawn_within_the_window(open_window, seed, notation):
    window = open_window(lesson=batch_for(seed).lesson if seed else open_lesson("mnist"))
    driver, shown = window.step.driver, 0
    choose(window.step.notation_picker, NOTATIONS[notation].title)
    for mistake in MISTAKES:
        if found := WhatIf.find(driver.session.lesson, driver.session.trace, mistake):
            driver.do(lambda session, found=found: session.suppose(found))
            window.step.what_if.grab()
            press(Key.Key_End)
            assert window.size().toTuple() == (1280, 720)
            shown += 1
    assert shown > 8


def test_a_silent_mistake_trains_beside_the_right_network(open_train, until):
    train = open_train("xor", epochs=8)
    window = train.window()
    finish(train, until)
    right = curves(train)["matrix"].points
    window.header.tabs.setCurrentIndex(0)
    click(make(window.step, "G2", "wrong-row-dropped").notes.train_button)
    assert train.isVisible() and train.settings.mistake.isVisible()
    finish(train, until)
    drawn = curves(train)
    assert drawn["size 10"].points == right != drawn["wrong-row-dropped"].points
    assert drawn["wrong-row-dropped"].points[-1][0] == 8
    assert f"with wrong-row-dropped has {drawn['wrong-row-dropped'].points[-1][1]:.1%}" in said(
        train
    )

    type_into(train.size_card.field, "20")
    finish(train, until)
    assert train.experiment.mistaken.size == 20
    choose(train.settings.mistake, "none")
    assert "wrong-row-dropped" not in curves(train)
