"""A saved model's tags and signatures."""

from collections.abc import Iterator
from typing import Any

from tfmodels.cli.summaries import graphs
from tfmodels.cli.summaries.tables import Table, enum_in_words, shape_in_words


def of_saved_model(model: Any) -> Iterator[Table]:
    for number, meta_graph in enumerate(model.meta_graphs, 1):
        yield from of_meta_graph(meta_graph, f"Meta graph {number} of {len(model.meta_graphs)}")


def of_meta_graph(meta_graph: Any, title: str = "Meta graph") -> Iterator[Table]:
    info, graph = meta_graph.meta_info_def, meta_graph.graph_def
    facts = [("Tags:", ", ".join(info.tags) if info and info.tags else "none")]
    if info and info.tensorflow_version:
        facts.append(("TensorFlow:", info.tensorflow_version))
    facts.append(("Signatures:", f"{len(meta_graph.signature_def):,}"))
    yield Table(title, (), facts + (graphs.facts_of(graph) if graph else []))
    for name, signature in sorted(meta_graph.signature_def.items()):
        rows: list[tuple[str, ...]] = [
            (role, key, enum_in_words(each.dtype), shape_in_words(each.tensor_shape), _tensor(each))
            for role, tensors in (("input", signature.inputs), ("output", signature.outputs))
            for key, each in sorted(tensors.items())
        ]
        method = f" ({signature.method_name})" if signature.method_name else ""
        columns = ("", "key", "dtype", "shape", "tensor") if rows else ()
        yield Table(f"Signature {name}{method}", columns, rows or [("no inputs or outputs",)])
    if graph:
        yield from graphs.contents_of(graph)


def _tensor(info: Any) -> str:
    if info.coo_sparse:
        return f"sparse, values in {info.coo_sparse.values_tensor_name}"
    if info.composite_tensor:
        parts = ", ".join(part.name or "?" for part in info.composite_tensor.components)
        return f"composite of {parts}"
    return info.name or ""
