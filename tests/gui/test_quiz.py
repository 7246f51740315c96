from nnviz.files.lesson_file import open_lesson
from tests.gui.screen import go_to
from tests.gui.user import Key, click, press, type_text


def answer(text):
    type_text(text)
    press(Key.Key_Return)


def test_the_result_stays_hidden_until_its_shape_and_a_cell_are_given(window, painted_text):
    step = window.step
    go_to(step, "a1T")
    press(Key.Key_Q)
    z2 = step.session.trace["z2"]

    def leaks():
        texts = {
            text for widget in (step.quiz.view, step.graph.view) for _, text in painted_text(widget)
        }
        return texts & {f"{value:.3f}".replace("-", "−") for value in z2.flat}

    assert step.why.title.text() == "What shape is z⁽²⁾?"
    assert len(step.quiz.view.figures) == 2 and not leaks()
    assert {note.text for note in step.operations.notes.values()} == {
        "?"
    } and 3 in step.operations.notes
    answer("3 2")
    assert "transpose" in step.why.hint.text()
    answer("two")
    assert "two whole numbers" in step.why.hint.text()
    answer("(2, 3)")
    cell = step.quiz.view.figures[-1].panel.asked
    assert cell and not leaks()
    answer(f"{-z2[cell]:.3f}")
    assert step.why.hint.text() == "Check the sign." and not leaks()
    answer(f"{z2[cell]:.2f}")
    assert step.matrices.isVisible() and step.session.operation.name == "z2"
    assert step.session.cell_of(step.session.cursor)[1:] == cell
    assert "0 of 2" in step.why.hint.text()

    press(Key.Key_Right)
    answer("2x3")
    answer(f"{step.session.trace['a2'][step.session.quiz.question.cell[1:]]:.3f}")
    assert "2 of 4" in step.why.hint.text()


def test_every_step_can_be_asked_and_given_up(open_window):
    step = open_window(lesson=open_lesson("check-me")).step
    click(step.matrices.views.buttons["Quiz"])
    for operation in step.session.trace.operations:
        values = step.session.trace[operation.name]
        answer("{} {}".format(*values.shape))
        answer("1e9")
        question = step.session.quiz.question
        assert question.is_near(float(question.value_text.replace("−", "-")))
        assert not (question.change and question.is_near(question.value - question.change))
        assert not question.is_near(question.value + 0.3 * (question.change or question.value))
        click(step.quiz.show_button)
        assert step.session.operation is operation
        press(Key.Key_Right)
    assert step.session.at_end


def test_q_leaves_the_quiz_from_its_field(window):
    press(Key.Key_Q)
    type_text("q")
    assert window.step.matrices.isVisible() and not window.step.operations.notes
