import errno
import io
import subprocess
import sys

import pytest

from nnviz import cli


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("train --batch-size 0", "batch_size: must be a whole number from 1"),
        ("train --batch-size 60000", "from 1 to 50,000"),
        ("train --eta nan", "eta: must be a finite number"),
        ("train --eta fast", 'not "fast"'),
        ("train --layers 100,30,10", "784, 30, 10 would fit"),
        ("train --layers 784,-3,10", "1 to 10,000 units, not -3"),
        ("train --output softmax", "Use cross-entropy"),
        ("train --engine gpu", "--engine"),
        ("train --save weights.txt", "must end in .npz"),
        ("train --save nowhere/weights.npz", "a directory that exists"),
        ("train --eta 1,000", "such as 0.5"),
        ("--json trace forward", "nnviz trace --json"),
        ("trace", "LESSON"),
        ("trace forwrd", 'Did you mean "forward"'),
        ("trace .", "nnviz: .: "),
        ("trian --epochs 3", 'Did you mean "train"'),
    ],
)
def test_bad_input_is_one_message_and_status_2(nnviz, words, message):
    status, out, err = nnviz(*words.split())
    assert (status, out) == (2, "")
    assert message in err
    assert len(err.splitlines()) == 1


def test_both_streams_are_utf_8_whatever_the_code_page(monkeypatch):
    out, err = (io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True) for _ in range(2))
    monkeypatch.setattr(sys, "stdout", out)
    monkeypatch.setattr(sys, "stderr", err)
    assert (cli.main(["trace", "forward"]), cli.main(["trace", "Θ"])) == (0, 2)
    assert "Θ".encode() in out.buffer.getvalue() and "Θ".encode() in err.buffer.getvalue()


@pytest.mark.parametrize(("platform", "number"), [("linux", errno.EPIPE), ("win32", errno.EINVAL)])
def test_a_closed_pipe_ends_a_command_quietly(tmp_path, monkeypatch, platform, number):
    def write_to_it(*_):
        raise OSError(number, "closed")

    with (tmp_path / "out").open("w") as out, monkeypatch.context() as patch:
        patch.setattr(cli, "run_command", write_to_it)
        patch.setattr(sys, "stdout", out)
        patch.setattr(sys, "platform", platform)
        status = cli.main(["trace", "forward"])
    assert status == cli.PIPE_CLOSED


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(
    "command",
    [
        "trace forward >/dev/full",
        "trace mnist --json >/dev/full",
        "train xor --epochs 1 >/dev/full",
        "info xor >/dev/full",
        "--version >/dev/full",
        "trace forward >&-",
    ],
)
def test_a_failed_write_to_standard_output_is_status_2(command):
    result = subprocess.run(
        f"'{sys.executable}' -m nnviz {command}", shell=True, capture_output=True, text=True
    )
    assert result.returncode == 2
    assert result.stderr.startswith("nnviz: cannot write the output")
    assert len(result.stderr.splitlines()) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit -v")
def test_a_trace_that_would_exceed_the_memory_limit_is_refused_before_any_output():
    command = f"ulimit -v 4000000; '{sys.executable}' -m nnviz trace mnist --json"
    options = "--layers 784,10000,10 --batch-size 4600"
    result = subprocess.run(f"{command} {options}", shell=True, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, "")
    assert "GB of memory" in result.stderr


def test_a_containers_memory_limit_counts_too(nnviz, tmp_path, monkeypatch):
    (limit_path := tmp_path / "memory.max").write_text("1000000000\n")
    monkeypatch.setattr("nnviz.core.memory.CONTAINER_LIMIT_PATH", limit_path)
    status, _, err = nnviz("trace", "mnist", "--batch-size", 20_000)
    assert status == 2 and "GB of memory" in err


@pytest.mark.parametrize("command", ["trace", "train"])
def test_commands_run_without_qt(command):
    script = (
        f"import sys, nnviz.cli; nnviz.cli.main(['{command}', 'forward']);"
        "sys.exit('PySide6' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).returncode == 0
