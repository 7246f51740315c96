"""Opens a command's files, and passes its options to the function that runs it."""

from argparse import Namespace
from collections.abc import Sequence
from functools import partial

from nnviz.cli.loading import loading_bar
from nnviz.cli.options import files_of, given_in
from nnviz.cli.terminal import print_message
from nnviz.core.errors import InputError
from nnviz.core.matrix import Array
from nnviz.files.saving import validate_output_paths
from nnviz.importing.opening import OpenedFiles, open_files
from nnviz.training import compiled
from nnviz.training.engines import NUMPY_ENGINES
from nnviz.training.sweep import SWEPT_SIZES, sizes_within
lazy from nnviz.cli.check import print_check
lazy from nnviz.cli.export import print_export
lazy from nnviz.cli.info import print_info
lazy from nnviz.cli.mistake import print_mistake
lazy from nnviz.cli.sweep import print_sweep
lazy from nnviz.cli.trace import print_trace
lazy from nnviz.cli.train import print_training
lazy from nnviz.files.export import list_output_paths
lazy from nnviz.files.weights_file import save_weights, validate_weights_suffix
lazy from nnviz.importing.unused_arrays import NAMING_ADVICE
lazy from nnviz.text.named_mistakes import to_train


def run_command(command: str, options: Namespace) -> int:
    if command == "info":
        return print_info(options.files, given_in(options), options.json)
    with loading_bar() as progress:
        opened = open_files(files_of(options) or ["mnist"], given_in(options), progress)
    if options.weights and not opened.has_weights:
        raise InputError(f"no weights are found in {', '.join(options.weights)}. {NAMING_ADVICE}")
    for note in opened.notes:
        print_message(note)
    if "compiled" in (getattr(options, "engine", None) or ()) and not compiled.is_installed():
        raise InputError(compiled.HOW_TO_GET)
    return RUNNERS[command](opened, options)


def _run_trace(opened: OpenedFiles, options: Namespace) -> int:
    batch, notation = opened.document.mini_batch(), _get_notation(opened, options)
    if options.mistake is not None:
        return print_mistake(batch, notation, options.mistake, options.at, options.json)
    if options.at:
        raise InputError("at: says where a mistake is made, so it needs --mistake.")
    return print_trace(batch, notation, options.json)


def _run_check(opened: OpenedFiles, options: Namespace) -> int:
    batch, notation = opened.document.mini_batch(), _get_notation(opened, options)
    return print_check(batch, options.answers, notation, options.require, options.json)


def _run_export(opened: OpenedFiles, options: Namespace) -> int:
    paths = list_output_paths(options.out, options.starter, options.variants)
    validate_output_paths(paths, opened.paths, options.force)
    notation = _get_notation(opened, options)
    return print_export(opened.document, notation, options.out, options.starter, options.variants)


def _run_train(opened: OpenedFiles, options: Namespace) -> int:
    lesson = opened.document.lesson
    if options.mistake is not None:
        if options.engine != "matrix":
            raise InputError("a mistake is made on the whole mini-batch: use --engine matrix.")
        lesson = to_train(lesson, options.mistake)
    if not options.save:
        return print_training(lesson, options.engine, options.json)
    validate_weights_suffix(options.save)
    validate_output_paths([options.save], opened.paths, options.force)
    save = partial(_save_trained_weights, opened, options)
    return print_training(lesson, options.engine, options.json, save)


def _save_trained_weights(opened: OpenedFiles, options: Namespace, theta: Sequence[Array]) -> None:
    # Another program may have created the file during training.
    validate_output_paths([options.save], opened.paths, options.force)
    save_weights(options.save, theta)


def _run_sweep(opened: OpenedFiles, options: Namespace) -> int:
    sizes = options.batch_sizes or sizes_within(SWEPT_SIZES, opened.document.lesson)
    lessons = (opened.document.lesson.changed({"batch_size": size}) for size in sizes)
    by_size = {lesson.batch_size: lesson for lesson in lessons}
    engines = list(dict.fromkeys(options.engine or NUMPY_ENGINES))
    return print_sweep(list(by_size.values()), engines, options.seeds, options.json)


def _get_notation(opened: OpenedFiles, options: Namespace) -> str:
    return options.notation or opened.document.notation or "theta"


RUNNERS = {
    "trace": _run_trace,
    "check": _run_check,
    "export": _run_export,
    "train": _run_train,
    "sweep": _run_sweep,
}
