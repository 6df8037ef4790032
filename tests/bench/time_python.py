"""Times the Python package against loading and against onnxscript, taking turns, as medians of nine rounds."""

import gc
import statistics
import sys
import time
from collections.abc import Callable, Sized

import onnx
import opscope
from onnxscript import ir
from onnxscript.rewriter import pattern

path = sys.argv[1]
loaded = opscope.load(path)


def load() -> Sized:
    return [opscope.load(path)]


def walk() -> Sized:
    return opscope.SearchableGraph(loaded).opset_matching(
        lambda x: x.is_computing_op, lambda x, y: True, None, "down"
    )


def match() -> Sized:
    return list(opscope.load(path).match(pattern="silu"))


def match_in_onnxscript() -> Sized:
    model = ir.serde.deserialize_model(onnx.load(path))
    silu = pattern.Pattern(lambda op, x: op.Mul(x, op.Sigmoid(x)))
    return [
        node for node in model.graph if silu.match(model, model.graph, node, check_nodes_are_removable=False)
    ]


if not len(match()) == len(match_in_onnxscript()) > 0:
    sys.exit("the two matchers disagree")
seconds: dict[Callable[[], Sized], list[float]] = {
    work: [] for work in (load, walk, match, match_in_onnxscript)
}
for _ in range(9):
    for work, times in seconds.items():
        gc.collect()
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        del result
for work, times in seconds.items():
    print(work.__name__, 1000 * statistics.median(times))
