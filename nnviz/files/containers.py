"""Gives each entry of a learner's dictionaries, structs and lists a name of its own."""

import re
from collections.abc import Iterator, Mapping, Sequence
from types import SimpleNamespace
from typing import cast

from nnviz.checking.names import spelling_of
from nnviz.core.errors import InputError
from nnviz.lessons.settings import MAX_LAYERS

MAX_NAMES = 1000
MAX_DEPTH = 4


def flatten_containers(values: Mapping[str, object]) -> dict[str, object]:
    """Return the entries of `values` by name, such as `J`, `grads['W1']` or `nabla_w[2]`.

    An entry keeps its bare key, unless its container changes what that means or the key is taken.
    """
    entries: dict[str, object] = {}
    for key, name, value in _iterate_entries(values, "", (id(values),)):
        if len(entries) >= MAX_NAMES:
            raise InputError(f"the answers have over {MAX_NAMES:,} names, the limit for a check.")
        is_free = key == name or not (key in values or key in entries)
        is_nested_once = name.count("[") <= key.count("[") + 1
        is_same = is_nested_once and key[:1].isalpha() and spelling_of(key) == spelling_of(name)
        entries[key if is_free and is_same else name] = value
    return entries


def _iterate_entries(
    values: Mapping[str, object], prefix: str, ancestors: tuple[int, ...]
) -> Iterator[tuple[str, str, object]]:
    """Yield the bare key, qualified name and value of each entry of the container `prefix`."""
    for key, value in values.items():
        key = str(key)
        if not key.startswith("_"):
            subscript = f"[{key}]" if key.isdecimal() else f"['{key}']"
            yield from _expand_value(key, prefix + subscript if prefix else key, value, ancestors)


def _expand_value(
    key: str, name: str, value: object, ancestors: tuple[int, ...]
) -> Iterator[tuple[str, str, object]]:
    can_descend = len(ancestors) <= MAX_DEPTH and id(value) not in ancestors
    ancestors = (*ancestors, id(value))
    if can_descend and (fields := _get_fields(name, value)) is not None:
        yield from _iterate_entries(fields, name, ancestors)
    elif can_descend and isinstance(value, list | tuple) and _is_list_of_layers(name, value):
        for number, item in enumerate(value, 1):
            yield from _expand_value(f"{key}[{number}]", f"{name}[{number}]", item, ancestors)
    else:
        yield key, name, value


def _get_fields(name: str, value: object) -> Mapping[str, object] | None:
    """Return the named entries of `value`, or None if it has none."""
    if isinstance(value, Mapping):
        return value
    if isinstance(value, SimpleNamespace):
        return vars(value)
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return dict(zip(value._fields, value, strict=True))
    # As in grads = [(dW1, db1), (dW2, db2)].
    is_pair = isinstance(value, list | tuple) and len(value) == 2 and all(map(_has_axes, value))
    if is_pair and re.fullmatch(r"(?i)grad\w*\[\d+]", name):
        return dict(zip("Wb", cast(Sequence[object], value), strict=True))
    return None


def _is_list_of_layers(name: str, items: list[object] | tuple[object, ...]) -> bool:
    """Return False for the rows of one matrix, and for a history too long to be of layers."""
    is_one_step = spelling_of(name) and (re.search(r"\d", name) or not spelling_of(f"{name}[1]"))
    return not is_one_step and len(items) <= 2 * MAX_LAYERS and any(map(_is_layer_entry, items))


def _is_layer_entry(item: object) -> bool:
    if isinstance(item, list | tuple):
        return bool(item) and (isinstance(item[0], list | tuple) or _has_axes(item[0]))
    return isinstance(item, Mapping) or _has_axes(item)


def _has_axes(item: object) -> bool:
    ndim = getattr(item, "ndim", 0)
    return isinstance(ndim, int) and ndim > 0
