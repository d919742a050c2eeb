"""What one message holds, as plain data. Every float in it is finite, so its JSON is exact."""

from typing import Literal, TypeAlias

from pydantic import ConfigDict

from tfmodels.diagnostics.findings import _Growing

# -1 stands for a size that is not known, and None for a rank that is not known.
Shape: TypeAlias = list[int] | None


class Part(_Growing):
    model_config = ConfigDict(
        defer_build=True,
        use_attribute_docstrings=True,
        json_schema_serialization_defaults_required=True,
    )


class FieldSummary(Part):
    """A field that is set."""

    name: str
    text: str = ""
    """Its value in words, on one line."""
    value: bool | int | float | str | None = None
    """Its value, if that is one number, boolean, string or enum name."""
    records: int | None = None
    """In a record file, how many records set it. Then there is no value."""


class TensorSummary(Part):
    """An input, an output, a constant or a variable."""

    name: str
    dtype: str | None = None
    shape: Shape = None
    """-1 is an unknown size, and null an unknown rank."""
    size: int | None = None
    """The bytes that a constant or a variable fills."""
    source: str | None = None
    """In a signature, the graph's tensor; for a graph's output, its op."""


class ParsedFeature(Part):
    """A feature that a signature parses from each Example."""

    name: str
    kind: str
    """bytes_list, float_list or int64_list."""
    shape: list[int] | None
    """What its values fill, where [] is one value. Null for any number of them."""
    required: bool
    has_steps: bool = False
    """Whether it is a feature list of a SequenceExample. The shape is then that of a step."""


class SignatureSummary(Part):
    """One way to call a model."""

    name: str
    method: str
    inputs: list[TensorSummary]
    outputs: list[TensorSummary]
    features: list[ParsedFeature] = []
    unchecked: list[str] = []
    """Why it may parse more features than those."""


class GraphSummary(Part):
    """A TensorFlow graph or meta graph, or an XLA module."""

    kind: Literal["graph", "meta graph", "hlo module"]
    name: str | None = None
    tags: list[str] = []
    tensorflow_version: str | None = None
    producer: int | None = None
    nodes: int | None = None
    """Outside functions, or in an XLA module's entry computation. Null if there is no graph."""
    functions: int = 0
    """The graph's functions, or the other computations of an XLA module."""
    function_nodes: int = 0
    buffer_bytes: int | None = None
    """The memory that XLA has assigned to the module."""
    signatures: list[SignatureSummary] = []
    inputs: list[TensorSummary] = []
    outputs: list[TensorSummary] = []
    ops: dict[str, int] = {}
    """The nodes of each op, those in functions included. The most frequent op comes first."""
    devices: dict[str, int] = {}
    """The nodes that are pinned to each device other than the local CPU."""
    constants: list[TensorSummary] = []
    """The largest first."""


class ConfigSummary(Part):
    """One way to run an instruction, as an autotuner measured it."""

    config: str
    nanoseconds: int | None = None
    scratch_bytes: int = 0
    failure: str | None = None
    instruction: str | None = None
    """Set where the file holds only the winner of each instruction."""


class Ranking(Part):
    """Configs by run time: the fastest first, and those that failed last."""

    instruction: str | None = None
    device: str | None = None
    """Set where a file can hold results for several devices."""
    configs: list[ConfigSummary]
