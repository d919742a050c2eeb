"""The tables of graphs, saved models, XLA modules and variables."""

from collections.abc import Iterator

from tfmodels import GraphSummary, Summary, TensorSummary
from tfmodels.cli.summaries.tables import Table, counted, size_in_words

_MOST_DIMENSIONS = 16
_PARSED = ("name", "kind", "shape", "presence")
_TYPED = ("name", "dtype", "shape")


def tables_of(summary: Summary) -> Iterator[Table]:
    for number, graph in enumerate(summary.graphs, 1):
        title = "HLO module" if graph.kind == "hlo module" else graph.kind.capitalize()
        if summary.type == "tensorflow.SavedModel":
            title += f" {number} of {len(summary.graphs)}"
        yield Table(title, (), [(f"{key}:", fact) for key, fact in _facts(graph) if fact])
        yield from _interface(graph)
        yield Table("Pinned devices", ("device", "nodes"), list(graph.devices.items()))
        yield Table("Ops", ("op", "nodes"), list(graph.ops.items()))
        yield _by_size("Largest constants", graph.constants, most_rows=10)
    total = size_in_words(sum(variable.size or 0 for variable in summary.variables))
    title = f"Variables ({len(summary.variables):,}, {total} in all)"
    yield _by_size(title, summary.variables, most_rows=20)


def _facts(graph: GraphSummary) -> Iterator[tuple[str, str | None]]:
    if graph.kind == "hlo module":
        yield "Name", graph.name
        yield "Computations", f"{graph.functions + bool(graph.nodes):,}"
        yield "Instructions", f"{(graph.nodes or 0) + graph.function_nodes:,}"
        yield "Buffers", None if graph.buffer_bytes is None else size_in_words(graph.buffer_bytes)
        return
    if graph.kind == "meta graph":
        yield "Tags", ", ".join(graph.tags) or "none"
        yield "TensorFlow", graph.tensorflow_version
        yield "Signatures", f"{len(graph.signatures):,}"
    if graph.nodes is not None:
        yield "Nodes", f"{graph.nodes:,}"
    if graph.functions:
        yield "Functions", f"{graph.functions:,}, with {counted(graph.function_nodes, 'node')}"
    if graph.producer:
        yield "Producer version", str(graph.producer)


def _interface(graph: GraphSummary) -> Iterator[Table]:
    for signature in graph.signatures:
        rows: list[tuple[str, ...]] = [
            (role, *_typed(tensor), tensor.source or "")
            for role, tensors in (("input", signature.inputs), ("output", signature.outputs))
            for tensor in tensors
        ]
        method = f" ({signature.method})" if signature.method else ""
        columns = ("", "key", "dtype", "shape", "tensor") if rows else ()
        title = f"Signature {signature.name}{method}"
        yield Table(title, columns, rows or [("no inputs or outputs",)])
        features = [
            (
                feature.name,
                feature.kind,
                ("any length" if feature.shape is None else _shape(feature.shape))
                + " in each step" * feature.has_steps,
                "required" if feature.required else "optional",
            )
            for feature in signature.features
        ]
        yield Table(f"Features that {signature.name} parses", _PARSED, features)
        yield Table(f"Note on {signature.name}", (), [(each,) for each in signature.unchecked])
    yield Table("Inputs", _TYPED, list(map(_typed, graph.inputs)), most_rows=20)
    if graph.kind == "hlo module":
        yield Table("Outputs", _TYPED, list(map(_typed, graph.outputs)), most_rows=20)
    else:
        outputs = [(node.name, node.source or "") for node in graph.outputs]
        yield Table("Outputs (guessed from the graph)", ("name", "op"), outputs, most_rows=20)


def _by_size(title: str, tensors: list[TensorSummary], most_rows: int) -> Table:
    rows = [(*_typed(tensor), size_in_words(tensor.size or 0)) for tensor in tensors]
    return Table(title, (*_TYPED, "size"), rows, most_rows, to_the_right=["size"])


def _typed(tensor: TensorSummary) -> tuple[str, str, str]:
    return tensor.name, tensor.dtype or "unknown", _shape(tensor.shape)


def _shape(shape: list[int] | None) -> str:
    if shape is None:
        return "unknown"
    sizes = ["?" if size == -1 else str(size) for size in shape[:_MOST_DIMENSIONS]]
    return f"[{', '.join(sizes)}{', ...' if len(shape) > _MOST_DIMENSIONS else ''}]"
