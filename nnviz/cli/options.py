"""The options of each command."""

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NoReturn, override

from nnviz import __version__
from nnviz.core.errors import InputError, OpenQuestion
from nnviz.core.notation import NOTATIONS
from nnviz.importing.choices import CHOICES, OWN_CHOICES
from nnviz.lessons import BUILT_IN
from nnviz.lessons.settings import SETTINGS, Setting, count_from, quoted, whole
from nnviz.training.engines import ENGINES
from nnviz.training.sweep import SWEPT_SIZES

LESSON_HELP = f"a file with a lesson, data or weights, or a built-in lesson: {', '.join(BUILT_IN)}"
COMMANDS = {
    "trace": "print every matrix of a lesson's mini-batch",
    "train": "train, and print the test accuracy and time of each epoch",
    "sweep": "train at several batch sizes with each engine, and compare them",
    "check": "check your own matrices for a lesson, and name the mistake in them",
    "info": "say how files of data or weights are read",
    "export": "write a lesson as a script, an exercise, matrices or a worksheet",
}
MAX_SEEDS = 100
# A setting that a command has no use for, or takes in another form.
LEFT_OUT = {"trace": "epochs", "check": "epochs", "sweep": "batch_size"}
ABOUT_FILES = "how to read data and weights ('nnviz info' says what is assumed)"


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")

    @override
    def _print_message(self, message: str, file: Any = None) -> None:
        """Let a failed write raise, which argparse's own method suppresses."""
        print(message, end="", file=file)


def window_parser() -> Parser:
    commands = "\n".join(f"  nnviz {name:<8}{purpose}" for name, purpose in COMMANDS.items())
    parser = Parser(
        prog="nnviz",
        usage="nnviz [FILE ...] [options]",
        description="Open the window: step through backpropagation, and train on MNIST.",
        epilog=f"without a window (each takes --help):\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("files", metavar="FILE", nargs="*", help=LESSON_HELP)
    _add_notation(parser)
    parser.add_argument("--version", action="version", version=f"nnviz {__version__}")
    _add_more_files(parser)
    _add_settings(parser, ABOUT_FILES, CHOICES)
    return parser


def command_parser(command: str) -> Parser:
    words = {
        "info": "FILE [FILE ...]",
        "check": "LESSON ANSWERS",
        "export": "LESSON OUT",
        "trace": "LESSON",
    }
    parser = Parser(
        prog=f"nnviz {command}",
        usage=f"nnviz {command} {words.get(command, '[LESSON]')} [options]",
        description=f"{COMMANDS[command][0].upper()}{COMMANDS[command][1:]}.",
    )
    if command != "export":
        parser.add_argument("--json", action="store_true", help="Print JSON in place of a table")
    if command == "info":
        parser.add_argument("files", metavar="FILE", nargs="+", help="or a folder of them")
        _add_settings(parser, ABOUT_FILES, CHOICES)
        return parser
    if command in ("train", "sweep"):
        help = f"{LESSON_HELP}. Default: mnist"
        parser.add_argument("files", metavar="LESSON", nargs="*", help=help)
    else:
        parser.add_argument("files", metavar="LESSON", nargs=1, help=LESSON_HELP)
    OWN_OPTIONS[command](parser)
    _add_more_files(parser)
    settings = {key: each for key, each in SETTINGS.items() if key != LEFT_OUT.get(command)}
    _add_settings(parser, "in place of the lesson's own settings", settings)
    _add_settings(parser, ABOUT_FILES, {k: v for k, v in OWN_CHOICES.items() if k not in SETTINGS})
    return parser


def files_of(options: argparse.Namespace) -> list[str]:
    return [name for key in ("files", "data", "weights") for name in getattr(options, key, ())]


def given_in(options: argparse.Namespace) -> dict[str, object]:
    """The settings, and the choices about files."""
    given = {key: getattr(options, key, None) for key in SETTINGS | CHOICES}
    return {key: value for key, value in given.items() if value is not None}


def flag_of(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def with_its_option(question: OpenQuestion) -> str:
    answer = "|".join(CHOICES[question.key].choices) or question.key.upper()
    return f"{question.reason} Answer with {flag_of(question.key)} {answer}."


def _add_more_files(parser: Parser) -> None:
    for name in ("data", "weights"):
        help = f"Your own {name}: files, or their folder"
        parser.add_argument(
            f"--{name}", metavar="FILE", nargs="+", action="extend", default=[], help=help
        )


def _add_settings(parser: Parser, title: str, settings: Mapping[str, Setting]) -> None:
    group = parser.add_argument_group(title)
    for key, setting in settings.items():
        metavar = "|".join(setting.choices) or None
        group.add_argument(flag_of(key), type=setting.from_text, metavar=metavar, help=setting.help)


def _add_trace_options(parser: Parser) -> None:
    _add_notation(parser)
    parser.add_argument("--mistake", metavar="ID", help="Make a mistake, such as missing-transpose")
    parser.add_argument(
        "--at", metavar="STEP", help="Make it at this step alone, not in each layer"
    )


def _add_train_options(parser: Parser) -> None:
    parser.add_argument("--engine", choices=ENGINES, default="matrix", help="Default: matrix")
    parser.add_argument(
        "--save", metavar="OUT", type=Path, help="Write the final weights, as .npz or .mat"
    )
    _add_force(parser)
    parser.add_argument(
        "--mistake", metavar="ID", help="Train with a silent one, such as early-update"
    )


def _add_check_options(parser: Parser) -> None:
    help = "a .npz or .mat file of your matrices, or a text file of lines such as J = 1.234"
    parser.add_argument("answers", metavar="ANSWERS", type=Path, help=help)
    parser.add_argument(
        "--require",
        metavar="STEP",
        nargs="+",
        action="extend",
        default=[],
        help="Inconclusive unless these steps are verified; 'gradients' means all gradients",
    )
    _add_notation(parser)


def _add_export_options(parser: Parser) -> None:
    help = "a .json lesson, .py or .m script, .npz or .mat of matrices, or .pdf worksheet"
    parser.add_argument("out", metavar="OUT", type=Path, help=help)
    parser.add_argument("--starter", action="store_true", help="Leave a script's steps blank")
    parser.add_argument(
        "--variants", type=int, default=0, metavar="N", help="N worksheets, each with a lesson file"
    )
    _add_force(parser)
    _add_notation(parser)


def _add_sweep_options(parser: Parser) -> None:
    usual = ",".join(map(str, SWEPT_SIZES))
    parser.add_argument(
        "--batch-sizes", type=_batch_sizes, metavar="M,M,…", help=f"Default: {usual}"
    )
    parser.add_argument(
        "--engine",
        choices=ENGINES,
        action="append",
        help="May be repeated. Default: loop and matrix",
    )
    parser.add_argument(
        "--seeds", type=_seeds, default=1, metavar="K", help="Repeat with K seeds in a row"
    )


OWN_OPTIONS = {
    "trace": _add_trace_options,
    "train": _add_train_options,
    "sweep": _add_sweep_options,
    "check": _add_check_options,
    "export": _add_export_options,
}


def _batch_sizes(text: str) -> list[object]:
    words = text.replace(",", " ").split()
    if not words or any(word.startswith("0") for word in words):
        raise argparse.ArgumentTypeError(
            f"must list sizes of 1 or more, with commas only between them, such as 1,10,1000, "
            f"not {quoted(text)}"
        )
    return list(map(count_from, words))


def _seeds(text: str) -> int:
    try:
        return whole(1, MAX_SEEDS, count_from(text))
    except InputError as error:
        raise argparse.ArgumentTypeError(str(error).removesuffix(".")) from None


def _add_force(parser: Parser) -> None:
    help = "Replace existing output files, but never a file that the command reads"
    parser.add_argument("--force", action="store_true", help=help)


def _add_notation(parser: Parser) -> None:
    titles = "; ".join(f"{name}: {notation.title}" for name, notation in NOTATIONS.items())
    parser.add_argument("--notation", choices=NOTATIONS, help=titles)
