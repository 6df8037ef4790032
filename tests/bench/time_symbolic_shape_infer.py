"""Prints how long ONNX Runtime's symbolic shape inference takes on a loaded model, as the median of five runs."""

import statistics
import sys
import time

import onnx
from onnxruntime.tools.symbolic_shape_infer import SymbolicShapeInference

model = onnx.load(sys.argv[1])
seconds = []
for _ in range(5):
    start = time.perf_counter()
    SymbolicShapeInference.infer_shapes(model, auto_merge=True)
    seconds.append(time.perf_counter() - start)
print("milliseconds", 1000 * statistics.median(seconds))
