"""`nnviz info`: what files of data or weights hold, and how they are read."""

import json
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from nnviz.cli.loading import loading_bar
from nnviz.cli.options import with_its_option
from nnviz.cli.terminal import print_text
from nnviz.core.errors import InputError, OpenQuestion
from nnviz.data.dataset import Dataset
from nnviz.importing.opening import refuse_unused
from nnviz.importing.proposal import Importer, Proposal
from nnviz.importing.sources import read_sources
from nnviz.importing.weights import sizes_of
from nnviz.text.numbers import listed


def print_info(names: Sequence[str], given: Mapping[str, object], as_json: bool) -> int:
    with loading_bar() as progress:
        sources = read_sources(names, progress)
        if len(sources.documents) > (0 if sources.has_own else 1):
            raise InputError(f"{next(iter(sources.documents))} is a lesson. Give it alone.")
        if sources.has_own:
            facts = _own_facts(Importer(sources).propose(given, progress))
        else:
            refuse_unused(given, set())
            lesson = next(iter(sources.documents.values())).lesson
            notes = [f"This is the lesson “{lesson.title}”."]
            facts = {**_sizes(lesson.data), "layers": lesson.network.sizes, "notes": notes}
    print_text(json.dumps(facts) if as_json else _text(facts))
    return 0


def _own_facts(proposal: Proposal) -> dict[str, Any]:
    """Weights have their sizes, even while their activation is an open question."""
    problem, choices, facts = proposal.problem, proposal.choices, dict[str, Any]()
    if (
        isinstance(problem, OpenQuestion)
        and proposal.theta
        and (proposal.data or not proposal.table)
    ):
        choices.note(with_its_option(problem))
    else:
        proposal.settled()
        refuse_unused(choices.given, set(choices.in_force))
    if proposal.data and proposal.table:
        label = proposal.table.named("label", choices.in_force["label"])
        facts = {**_sizes(proposal.data), "label": ", ".join(each.name for each in label)}
        if not label[0].texts and "class_names" not in choices.given:
            facts["classes"] = list(map(json.loads, facts["classes"]))
        facts["inputs"] = proposal.data.input_names
    if proposal.theta:
        facts["layers"] = sizes_of(proposal.theta)
    return facts | {"notes": choices.notes}


def _sizes(data: Dataset) -> dict[str, Any]:
    return {"examples": data.total, "features": data.inputs, "classes": list(data.classes or ())}


def _text(facts: dict[str, Any]) -> str:
    lines = [
        textwrap.fill(f"{key:<10}{_words(key, value)}", 100, subsequent_indent=" " * 10)
        for key, value in facts.items()
        if key != "notes" and value
    ]
    return "\n".join([*lines, "", *(textwrap.fill(each, 100) for each in facts["notes"])])


def _words(key: str, value: Any) -> str:
    if isinstance(value, list | tuple):
        return (
            "-".join(map(str, value)) if key == "layers" else listed(list(map(str, value)), most=12)
        )
    return f"{value:,}" if isinstance(value, int) else str(value)
