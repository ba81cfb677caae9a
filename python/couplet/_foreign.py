"""The numbers, collections and graphs of other libraries, as plain Python data."""

from __future__ import annotations

import numbers
import operator
import sys
from collections.abc import Iterator, Mapping, Sequence, Set, ValuesView
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from ._errors import ConversionError

if TYPE_CHECKING:
    from ._session import Session


def simplified(session: Session, value: Any) -> object:
    """The same value in classes that convert directly. Its members are converted in their turn."""
    if isinstance(value, numbers.Integral):
        return operator.index(value)
    if isinstance(value, numbers.Rational):
        return Fraction(_integer(value.numerator), _integer(value.denominator))
    if isinstance(value, numbers.Number):
        raise ConversionError(
            f"Couplet has only exact numbers, and {value!r} is a {type(value).__name__}",
            'use an int or a Fraction, such as Fraction("0.1")',
        )
    if _is_instance(value, "networkx", "Graph"):
        return _graph(session, value)
    # The views of networkx are both sets and mappings.
    if isinstance(value, Set):
        try:
            return frozenset(value)
        except TypeError as error:
            raise ConversionError(f"this {type(value).__name__} is no set ({error})", "wrap it in list(...)") from None
    if isinstance(value, Mapping):
        return dict(value)
    if _is_instance(value, "numpy", "ndarray"):
        return value.tolist()
    if _is_instance(value, "numpy", "bool_"):
        return bool(value)
    if isinstance(value, Sequence | ValuesView) and not isinstance(value, bytes | bytearray | memoryview):
        return list(value)
    hint = "wrap it in list(...)" if isinstance(value, Iterator) else None
    raise ConversionError(f"Couplet has no value for a {type(value).__name__}", hint)


def _integer(part: Any) -> int:
    # In Sage, a numerator is a method.
    return operator.index(part() if callable(part) else part)


def _is_instance(value: object, module: str, name: str) -> bool:
    """A value can belong only to a library that is imported already."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


def _graph(session: Session, graph: Any) -> object:
    if graph.is_directed():
        raise ConversionError("a graph in Couplet has no directions", "pass graph.to_undirected(), or graph.edges")
    edges = {frozenset(edge) for edge in graph.edges()}
    if len(edges) < graph.number_of_edges():
        raise ConversionError("a graph in Couplet has no parallel edges", "pass networkx.Graph(graph) to merge them")
    for edge in edges:
        if len(edge) == 1:
            raise ConversionError(f"a graph in Couplet has no loops, and this one has a loop at {next(iter(edge))!r}")
    return session._shipped("hypergraph")(edges, vertices=list(graph.nodes))
