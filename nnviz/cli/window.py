"""`nnviz` alone. Whatever is wrong with a file is said before a window opens."""

import gc
import os
from importlib import import_module

from nnviz.cli.loading import loading_bar
from nnviz.cli.options import COMMANDS, files_of, given_in, window_parser
from nnviz.core.errors import InputError, SettingError, suggestion
from nnviz.gui.system import why_qt_cannot_start
from nnviz.importing.sources import read_sources
from nnviz.lessons import BUILT_IN


def open_window(words: list[str]) -> int:
    parser = window_parser()
    names = parser.parse_known_args(words)[0].files
    if names and names[0] in COMMANDS:
        raise InputError(f"the command comes before its options: nnviz {names[0]} {words[0]} …")
    if names and names[0] not in BUILT_IN and not os.path.lexists(names[0]):
        hint = suggestion(names[0], [*COMMANDS, *BUILT_IN])
        raise InputError(f"{names[0]}: no such command, file or built-in lesson. {hint}")
    options = parser.parse_intermixed_args(words)
    with loading_bar() as progress:
        sources = read_sources(files_of(options), progress)
    given = given_in(options)
    if given and not sources.has_own:
        raise SettingError(next(iter(given)), "is for files of data or weights, and none is given.")
    if sources.documents and not sources.has_own:
        next(iter(sources.documents.values())).mini_batch().trace()  # it may overflow
    if problem := why_qt_cannot_start():
        raise InputError(problem)
    gc.disable()  # until all is loaded: its searches would add a tenth to the time
    try:
        import_module("PySide6.QtWidgets")
    except ImportError as error:  # it names the library
        gc.enable()
        raise InputError(f"the window needs Qt, which cannot be loaded: {error}.") from None
    from nnviz.gui.app import run_app

    return run_app(sources, options.notation, given)
