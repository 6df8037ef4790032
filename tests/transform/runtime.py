"""Runs the program, and runs what it writes in ONNX Runtime."""

import os
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnx.inliner
import onnxruntime

Values = dict[str, Any]

SOURCE = Path(__file__).resolve().parents[2]
READY_RULES = sorted(
    path.stem for kind in ("fuse", "drop") for path in SOURCE.glob(f"resources/patterns/{kind}-*.opq")
)
onnxruntime.set_default_logger_severity(4)


def opscope(*arguments: object, status: int | None = 0) -> subprocess.CompletedProcess[str]:
    command = [os.environ["OPSCOPE_PROGRAM"], *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=300)
    assert done.returncode in ((0, 1, 2) if status is None else (status,)), done.stderr
    return done


def ids_query(ids: Iterable[object]) -> str:
    return "from id in {" + ", ".join(f"'{id}'" for id in ids) + "} through none"


def model_files() -> list[Path]:
    """The project's own models and, where the shared folder is present, its models too."""
    folders = [SOURCE / "resources/samples", SOURCE / "tests/data", Path(os.environ["OPSCOPE_SHARED_DIR"])]
    found = {path.name: path for folder in reversed(folders) for path in folder.rglob("*.onnx")}
    return [found[name] for name in sorted(found)]


def model_file(name: str) -> Path:
    return next(path for path in model_files() if path.stem == name)


def session(model: onnx.ModelProto) -> Any:
    # ONNX Runtime does not tell overloads apart.
    if any(function.overload for function in model.functions):
        model = onnx.inliner.inline_local_functions(model)
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"]
    )


def run(model: onnx.ModelProto | Path, available: Values) -> Values:
    """Feeds the model what it needs of `available`, and gives its outputs by name."""
    runner = session(onnx.load(model) if isinstance(model, Path) else model)
    results = runner.run(None, {wanted.name: available[wanted.name] for wanted in runner.get_inputs()})
    return {output.name: result for output, result in zip(runner.get_outputs(), results, strict=True)}


def random_inputs(model: onnx.ModelProto) -> Values:
    random = np.random.default_rng(1)
    weights = {weight.name for weight in model.graph.initializer}
    inputs: Values = {}
    for value in model.graph.input:
        if value.name in weights:
            continue
        tensor = value.type.tensor_type
        shape = [size.dim_value if size.HasField("dim_value") else 3 for size in tensor.shape.dim]
        dtype = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
        if np.issubdtype(dtype, np.floating):
            inputs[value.name] = np.asarray(random.standard_normal(shape), dtype)
        else:
            inputs[value.name] = np.asarray(
                random.integers(1, 2 if "mask" in value.name else 4, shape), dtype
            )
    return inputs


def all_values(model: onnx.ModelProto, inputs: Values) -> Values:
    """The inputs, and everything that the main graph computes from them."""
    exposed = onnx.ModelProto()
    exposed.CopyFrom(model)
    given = {output.name for output in model.graph.output} | {""}
    for node in model.graph.node:
        exposed.graph.output.extend(
            onnx.ValueInfoProto(name=name) for name in node.output if name not in given
        )
    return inputs | run(exposed, inputs)


def tensors_of(value: Any) -> list[Any]:
    """A sequence comes as a list, and its tensors may differ in shape."""
    return [np.asarray(each) for each in (value if isinstance(value, list) else [value])]


def assert_same(found: Values, expected: Values, names: Iterable[str], tolerance: float = 1e-5) -> None:
    for name in names:
        for ours, theirs in zip(tensors_of(found[name]), tensors_of(expected[name]), strict=True):
            assert (ours.dtype, ours.shape) == (theirs.dtype, theirs.shape), name
            if np.issubdtype(ours.dtype, np.floating):
                np.testing.assert_allclose(ours, theirs, rtol=10 * tolerance, atol=tolerance, err_msg=name)
            else:
                np.testing.assert_array_equal(ours, theirs, err_msg=name)


def check(path: Path) -> None:
    """ONNX's checker, but for its wish that every input and output has a shape."""
    model = onnx.load(path)
    for value in [*model.graph.input, *model.graph.output]:
        if value.type.HasField("tensor_type"):
            value.type.tensor_type.shape.SetInParent()
    onnx.checker.check_model(model)


def with_output_types(path: Path) -> Path:
    """ONNX's checker wants a type for each output, which the shared operator tests leave out."""
    model = onnx.shape_inference.infer_shapes(onnx.load(path))
    onnx.checker.check_model(model, full_check=True)
    onnx.save(model, path)
    return path


def all_nodes(model: onnx.ModelProto) -> Iterator[onnx.NodeProto]:
    pending = [model.graph.node, *(function.node for function in model.functions)]
    while pending:
        for node in pending.pop():
            yield node
            pending += [attribute.g.node for attribute in node.attribute if attribute.HasField("g")]
