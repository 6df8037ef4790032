"""Ask ONNX graphs questions: match patterns, read shapes and costs, run, compare, edit and draw.

Start with `load(path)`. `SearchableGraph` has PPQ's search engine, and `show` opens the window.
"""

from opscope._containers import Attributes, OperationSet, Path
from opscope._core import (
    Answer,
    Diff,
    Fields,
    Match,
    Model,
    Node,
    Partition,
    Paths,
    Run,
    SearchableGraph,
    Value,
    load,
    patterns,
    show,
)
from opscope._core import version as __version__
from opscope._errors import Error, ModelWarning
from opscope._program import SAMPLES
from opscope._tables import Table

__all__ = [
    "SAMPLES",
    "Answer",
    "Attributes",
    "Diff",
    "Error",
    "Fields",
    "Match",
    "Model",
    "ModelWarning",
    "Node",
    "OperationSet",
    "Partition",
    "Path",
    "Paths",
    "Run",
    "SearchableGraph",
    "Table",
    "Value",
    "__version__",
    "load",
    "patterns",
    "show",
]
