"""What the name of a file or of an array says about it."""

import re
from collections.abc import Mapping, Sequence

from nnviz.core.matrix import Array

_PARTS = re.compile(
    r"(?P<train>train(ing)?)|(?P<test>test(ing)?|t10k)|(?P<val>val(id(ation)?)?|dev|eval|holdout)"
)
_WORDS = re.compile(r"t10k|[A-Z]?[a-z]+|[A-Z]+(?![a-z])")

Arrays = Mapping[str, Array]


def natural(name: str) -> tuple[list[tuple[int, str]], str]:
    """For sorting, with 2 before 10."""
    pieces = re.findall(r"([0-9]+)|([^0-9]+)", name.casefold())
    return [(len(n.lstrip("0")), n.lstrip("0")) if n else (10**9, text) for n, text in pieces], name


def part_of(name: str) -> str:
    """ "train", "test" or "val", for such as X_train, Xtest or t10k-images; otherwise ""."""
    parts = (_PARTS.fullmatch(word) for word in words_of(name))
    return next((part.lastgroup or "" for part in parts if part), "")


def are_test_files(names: Sequence[str]) -> list[bool]:
    """Return which of `names` are test files: by a word, or else by not being for training."""
    common = set.intersection(*(set(words_of(name)) for name in names))
    parts = [part_of(" ".join(w for w in words_of(name) if w not in common)) for name in names]
    ways = [[own == part for own in parts] for part in ("test", "val")]
    # This finds iristest.csv beside iristrain.csv.
    ways.append([not re.search(r"(?<!s)train|\.tra$|\.trn$", name.lower()) for name in names])
    return next((way for way in ways if any(way) and not all(way)), [False] * len(names))


def words_of(name: str) -> list[str]:
    apart = re.sub(
        r"^([XxYy])(?=train|test|val)|(?<=train)(?=[xy]$)|(?<=test)(?=[xy]$)", r"\1_", name
    )
    return [word.lower() for word in _WORDS.findall(apart)]
