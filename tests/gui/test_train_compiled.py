from PySide6.QtCore import QPointF

from nnviz.training import compiled
from tests.gui.lab import curves, epochs_finished, finish, said, table_rows
from tests.gui.user import click, type_into


def tick(train):
    click(train.settings.ticks["compiled"], QPointF(8, 8))


def test_it_is_off_until_ticked_then_a_third_line_that_goes_first(open_train, until):
    train = open_train("xor", epochs=3)
    experiment = train.experiment
    finish(train, until)
    assert "compiled" not in {*experiment.workers, *curves(train, "time")}
    tick(train)
    finish(train, until)
    times = curves(train, "time")
    assert len({each.colour for each in times.values()}) == 3
    assert len({tuple(each.points) for each in times.values()}) == 3
    assert "as fast as" in train.board.time.finding.text()
    assert [row["Engine"] for row in table_rows(train)] == ["compiled", "matrix", "loop"]
    assert len({row["Accuracy"] for row in table_rows(train)}) == 1

    seen = []
    experiment.changed.connect(
        lambda: seen.append(tuple(epochs_finished(train, e) for e in experiment.engines))
    )
    type_into(train.size_card.field, "20")
    finish(train, until)
    assert (0, 0, 3) in seen and seen[-1] == (3, 3, 3)
    assert "size 20, compiled" in curves(train)


def test_an_earlier_run_keeps_its_own_engines_name(open_train, until):
    train = open_train("xor", epochs=2)
    finish(train, until)
    type_into(train.size_card.field, "20")
    tick(train)
    finish(train, until)
    assert curves(train)["size 10, matrix"].name == "size 10, matrix engine"


def test_without_numba_the_tick_says_how_to_get_it(open_train, monkeypatch):
    monkeypatch.setattr(compiled, "is_installed", lambda: False)
    train = open_train("xor", epochs=1)
    tick(train)
    assert 'pip install ".[fast]"' in said(train)
    assert not train.settings.ticks["compiled"].isChecked()
