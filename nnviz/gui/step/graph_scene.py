"""What the graph shows: on each layer and edge, the latest value that belongs there."""

from dataclasses import replace

import numpy as np

from nnviz.core.matrix import Array, Axes, Axis, Region, base_name
from nnviz.core.operation import SUMS_OVER_EXAMPLES, Role
from nnviz.gui.step.cursor import BIAS, Cursor, Ref
from nnviz.gui.step.scales import limit_across_layers
from nnviz.gui.step.session import Session
from nnviz.gui.widgets.graph_model import FEW_EDGES, Edges, Graph, Layer, Spot
from nnviz.text.labels import Labels

ACTIVE, REACHED, WAITING = 1, 0.5, 0.22
TARGETS = ("y", "Y")  # they stand beside the outputs, not in them
FLOWS = {Role.WEIGHTED_SUM: 1, Role.BACK_PRODUCT: -1}


class GraphScene:
    def __init__(self, session: Session) -> None:
        self._session, self._trace, self._operation = session, session.trace, session.operation
        operation = session.operation
        # The later a name, the stronger its claim to be shown.
        self._in_use = [*map(base_name, operation.operands), operation.name] if operation else []
        given = ["X", *self._trace.backprop.parts("Theta{}")]
        self._known = [*given, *(each.name for each in session.done), *self._in_use]
        self._edges = {gap: self._edges_after(gap) for gap in self._trace.backprop.gaps}

    def graph(self) -> Graph:
        """With the number that is followed, and those that made it, lit."""
        session, focus = self._session, self._session.focus
        trace, cell = session.trace_in(session.ref_of(focus).scope), session.cell_of(focus)
        lit, axes = _Lit(session.lesson.network.sizes), trace.matrices[cell.name].axes
        for name, region in [(cell.name, cell[1:]), *trace.sources(cell)]:
            lit.add(trace.matrices[name].axes, region)
        units = None if cell.name in TARGETS else _units_by_example(axes)
        followed = {units.layer: focus.index(units) - units.bias} if units else {}
        return Graph(
            [self._layer(number, mask, followed.get(number)) for number, mask in lit.units.items()],
            list(self._edges.values()),
            [edges.strongest(lit.edges.get(gap)) for gap, edges in self._edges.items()],
            self._note(),
        )

    def cursor_at(self, spot: Spot) -> Cursor | None:
        """On the number that is shown there, if there is one yet."""
        session, layer = self._session, spot.layer
        if spot.fed is None:
            ref, units = self._on_layer(layer), {layer: spot.unit}
        else:
            parts = self._trace.backprop.parts(self._family(layer), layer)
            name = parts[0 if spot.unit == BIAS else -1]
            name = name if name in self._known else name.removesuffix("_new")
            ref = Ref(session.scope, name) if name in self._known else None
            units = {layer: spot.unit, layer + 1: spot.fed}
        if not ref or (spot.unit == BIAS and not any(a.bias for a in session.matrix(ref).axes)):
            return None
        gap = session.cursor.gap if spot.fed is None else layer
        return Cursor(session.cursor.example, {**session.cursor.units, **units}, gap, ref)

    def _note(self) -> str:
        """The units show one example, so their product is not the number on the edge."""
        role, m = self._operation and self._operation.role, self._trace.m
        if role in SUMS_OVER_EXAMPLES and self._session.scope == "one":
            return "edges: the sum so far"
        if m > 1 and role in SUMS_OVER_EXAMPLES:
            return f"edges: sum over all {m} examples"
        return f"edges: gradient for all {m} examples" if m > 1 and role is Role.GRADIENT else ""

    def _belongs(self, name: str, layer: int) -> bool:
        units = _units_by_example(self._trace.matrices[name].axes)
        return units is not None and units.layer == layer and name not in TARGETS

    def _on_layer(self, layer: int) -> Ref | None:
        """The number that is followed must be the one in its unit."""
        session = self._session
        scope, operand = session.ref_of(session.focus)
        if base_name(operand) in self._known and self._belongs(base_name(operand), layer):
            return Ref(scope, base_name(operand))
        names = [name for name in self._known if self._belongs(name, layer)]
        if session.at_end:
            return Ref("after", [name for name in names if name.startswith("a")][-1])
        return Ref(session.scope, names[-1]) if names else None

    def _layer(self, number: int, lit: Array, followed: int | None) -> Layer:
        session, network = self._session, self._session.lesson.network
        count, is_output = network.sizes[number - 1], number == network.depth
        example = session.focus.example
        name, values, bias_value, limit = f"a{number}", None, None, 1.0
        if ref := self._on_layer(number):
            ref = ref._replace(scope="batch") if ref.scope == "one" else ref
            name, matrix, limit = (
                ref.operand,
                session.matrix(ref),
                limit_across_layers(session, ref),
            )
            by_example = matrix if matrix.axes.rows.of == "examples" else matrix.T
            values = by_example.values[example, -count:]
            if name.startswith("G") and by_example.axes.columns.bias:
                bias_value = float(by_example.values[example, 0])

        ones = "a1" if number == 1 else f"a{number}_bias"
        bias_in_use = (ones if ones in self._trace.matrices else f"z{number + 1}") in self._known
        picture = session.lesson.data.picture if number == 1 else None
        labels, axis = Labels(session.lesson), Axis("units", count, number)
        targets = self._trace["Y" if session.notation.in_rows else "Y.T"][example]
        return Layer(
            count=count,
            symbol=self._trace.symbol(name),
            values=values,
            limit=limit,
            bias="none" if is_output else "in use" if bias_in_use else "waiting",
            bias_value=bias_value,
            active=any(self._belongs(each, number) for each in self._in_use[-1:]),
            lit=lit,
            followed=followed,
            name_of=lambda unit: labels.entry(axis, unit),
            picture=picture,
            targets=targets if is_output and "Y" in self._known else None,
        )

    def _family(self, gap: int) -> str:
        """Which of Θ, Δ, ∇ and the new Θ is on these edges."""
        patterns = ("Theta{}", "Delta{}", "grad{}", "Theta{}_new")
        parts = self._trace.backprop.parts
        families = {name: pattern for pattern in patterns for name in parts(pattern, gap)}
        return [families[name] for name in self._known if name in families][-1]

    def _edges_after(self, gap: int) -> Edges:
        session, operation, backprop = self._session, self._operation, self._trace.backprop
        trace, family = session.trace_in(session.scope), self._family(gap)
        names, theta = backprop.parts(family, gap), session.batch.theta[gap - 1]
        is_new, known = family.endswith("_new"), [name for name in names if name in self._known]

        def so_far(name: str) -> Array:
            if name in known:
                return trace[name]
            return trace[name.removesuffix("_new")] if is_new else np.zeros_like(trace[name])

        role = operation.role if operation else None
        in_use = [name for name in known if name in self._in_use and role is not Role.MEAN_COST]
        reached = f"z{gap + 1}" in self._known
        edges = Edges(
            symbol=", ".join(map(trace.symbol, reversed(in_use or known))),
            values=backprop.join(*map(so_far, names)),
            limit=limit_across_layers(session, Ref(session.scope, known[-1])),
            opacity=ACTIVE if in_use or not operation else REACHED if reached else WAITING,
            active=bool(in_use),
            flow=FLOWS.get(role, 0) if role and in_use else 0,
            biases_only=len(known) < len(names) and not is_new,
        )
        if not is_new:
            return edges
        if in_use and theta.size > FEW_EDGES:
            # One small step would not show among so many thin lines, so draw the step itself.
            change = edges.values - theta
            largest = float(abs(change).max())
            return replace(edges, symbol=f"change in {edges.symbol}", values=change, limit=largest)
        return replace(edges, symbol=f"new {edges.symbol}", before=theta if in_use else None)


def _units_by_example(axes: Axes) -> Axis | None:
    """The layer of a matrix that has a number for each unit and example."""
    by_meaning = {axis.of: axis for axis in axes}
    return by_meaning.get("units") if "examples" in by_meaning else None


class _Lit:
    """For each layer a mask of its units, bias first; for each gap, one shaped like Θ."""

    def __init__(self, sizes: tuple[int, ...]) -> None:
        self.units = {layer: np.zeros(1 + size, bool) for layer, size in enumerate(sizes, 1)}
        self.edges: dict[int, Array] = {}

    def add(self, axes: Axes, region: Region) -> None:
        places = {
            axis.layer: np.atleast_1d(np.arange(axis.size)[index]) + (not axis.bias)
            for axis, index in zip(axes, region, strict=True)
            if axis.of == "units"
        }
        for layer, own in places.items():
            self.units[layer][own] = True
        if len(places) == 2:
            gap = min(places)
            shape = len(self.units[gap + 1]) - 1, len(self.units[gap])
            mask = self.edges.setdefault(gap, np.zeros(shape, bool))
            mask[np.ix_(places[gap + 1] - 1, places[gap])] = True
