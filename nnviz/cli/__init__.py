"""The `nnviz` command. Each part is imported when it is needed, and only the window needs Qt."""

import errno
import io
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import TextIO

from nnviz.cli.commands import run_command
from nnviz.cli.options import COMMANDS, command_parser, with_its_option
from nnviz.cli.terminal import print_message
from nnviz.core.errors import OUT_OF_MEMORY, InputError, OpenQuestion
from nnviz.files.saving import OutputExistsError
lazy from nnviz.cli.window import open_window

FAILED, INTERRUPTED, PIPE_CLOSED = 2, 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    # A stream's own encoding may have no Θ.
    for stream, errors in ((sys.stdout, "replace"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=errors)
    try:
        return _dispatch_arguments(arguments)
    except OpenQuestion as error:
        return _report_failure(with_its_option(error))
    except OutputExistsError as error:
        return _report_failure(f"{error} Give another name, or add --force to overwrite.")
    except InputError as error:
        return _report_failure(str(error))
    except MemoryError:
        return _report_failure(OUT_OF_MEMORY)
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        if error.filename:
            return _report_failure(f"{error.filename}: {error.strerror}.")
        _discard_output(sys.stdout)
        if _is_closed_pipe(error):
            return PIPE_CLOSED
        return _report_failure(f"cannot write the output: {error.strerror}.")


def _dispatch_arguments(arguments: list[str]) -> int:
    try:
        if not (arguments and arguments[0] in COMMANDS):
            return open_window(arguments)
        if sys.stdout is None:  # print would discard the output without an error
            raise InputError("cannot write the output: standard output is closed.")
        options = command_parser(arguments[0]).parse_intermixed_args(arguments[1:])
        return run_command(arguments[0], options)
    finally:
        if sys.stdout:
            sys.stdout.flush()


def _report_failure(message: str) -> int:
    try:
        print_message(message)
    except OSError:
        _discard_output(sys.stderr)
    return FAILED


def _discard_output(stream: TextIO) -> None:
    """Redirect `stream` to the null device, or its flush at exit would fail again."""
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def _is_closed_pipe(error: OSError) -> bool:
    """On Windows, writing to a closed pipe is an invalid argument."""
    is_invalid = error.errno == errno.EINVAL
    return isinstance(error, BrokenPipeError) or (is_invalid and sys.platform == "win32")
