"""A converted model computes what its source does, or the node that cannot be converted is named."""

import os
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import onnx
import onnx.parser
import pytest
from runtime import all_nodes, assert_same, check, model_file, opscope, random_inputs, run, with_output_types

OPERATORS = Path(os.environ["OPSCOPE_SHARED_DIR"]) / "public/operators.zip"

# The signature and the nodes, the opset that they are written for, and those to convert to.
CASES = {
    "softmax over two axes": (
        "(float[N,3,4] x) => (float[N,3,4] y) { y = Softmax<axis = 1>(x) }",
        11,
        [13, 21],
    ),
    "softmax by default": ("(float[2,3,4] x) => (float[2,3,4] y) { y = LogSoftmax(x) }", 9, [13]),
    "hardmax": ("(float[2,3,4] x) => (float[2,3,4] y) { y = Hardmax<axis = 1>(x) }", 11, [13]),
    "softmax along one axis": ("(float[N,3,4] x) => (float[N,3,4] y) { y = Softmax<axis = 1>(x) }", 13, [11]),
    "softmax along the last": ("(float[2,3,4] x) => (float[2,3,4] y) { y = Softmax(x) }", 13, [11, 12]),
    "upsample": (
        '(float[1,1,3,3] x) => (float[1,1,?,?] y) <float[4] s = {1, 1, 2, 3}> { y = Upsample<mode = "linear">(x, s) }',
        9,
        [10, 11, 19],
    ),
    "upsample by attribute": (
        "(float[1,1,3,3] x) => (float[1,1,?,?] y) { y = Upsample<scales = [1.0, 1.0, 1.5, 3.0]>(x) }",
        7,
        [9, 13],
    ),
    "resize up": (
        "(float[1,1,3,3] x) => (float[1,1,?,?] y) <float[4] s = {1, 1, 2.5, 3}> { y = Resize(x, s) }",
        10,
        [11, 18],
    ),
    "resize down": (
        "(float[1,1,9,9] x) => (float[1,1,?,?] y) <float[4] s = {1, 1, 0.6, 0.4}> { y = Resize(x, s) }",
        10,
        [13],
    ),
    "clip of halves": ("(float16[8] x) => (float16[8] y) { y = Clip<max = 0.5>(x) }", 10, [13]),
    "pad of doubles": (
        "(double[2,2] x) => (double[3,4] y) { y = Pad<pads = [0, 1, 1, 1], value = 2.0>(x) }",
        10,
        [11, 19],
    ),
    "slice and top k": (
        "(float[4,5] x) => (float[2,2] y) { s = Slice<starts = [1], ends = [3]>(x)  y, i = TopK<k = 2>(s) }",
        9,
        [13],
    ),
    "axes as attributes": (
        "(float[2,3] x) => (float[1,2] y) { u = Unsqueeze<axes = [0]>(x)  m = ReduceMean<axes = [2]>(u)  y = Squeeze<axes = [2]>(m) }",
        11,
        [13, 18],
    ),
    "axes as inputs": (
        "(float[2,3] x) => (float[2,1] y) <int64[1] a = {1}> { y = ReduceMax<noop_with_empty_axes = 0>(x, a) }",
        18,
        [17, 11],
    ),
    "equal split": ("(float[4] x) => (float[2] y) { a, b = Split(x)  y = Sub(a, b) }", 11, [13, 18]),
    "dropout": ("(float[4] x) => (float[4] y) { y, mask = Dropout<ratio = 0.3>(x) }", 10, [12, 22]),
    "reshape": (
        "(float[2,3] x) => (float[6] y) <int64[1] s = {6}> { y = Reshape<allowzero = 0>(x, s) }",
        14,
        [13, 21],
    ),
    "a body": (
        """(float[2,3] x) => (float[2,1] y) { c = Constant<value = bool {1}>()
           y = If(c) <then_branch = t () => (float[2,1] a) { a = ReduceSum<axes = [1]>(x) },
                      else_branch = e () => (float[2,1] b) { b = ReduceMin<axes = [1]>(x) }> }""",
        11,
        [13, 21],
    ),
}

FUNCTIONS = """
<ir_version: 10, opset_import: ["" : 13, "my" : 1]>
main (float[2,3] x) => (float[2,1] y) { a = my.F<slope = 0.5, along = [1]>(x)  y = my.F<slope = 0.25, along = [1]>(a) }
<domain: "my", opset_import: ["" : 13]>
F<slope, along>(a) => (c) { b = LeakyRelu<alpha: float = @slope>(a)  c = ReduceMean<%s>(b) }"""


def saved(text, folder):
    onnx.save(onnx.parser.parse_model(text), folder / "source.onnx")
    return folder / "source.onnx"


def assert_converts(source, opset, result):
    opscope("edit", source, "--opset", opset, "-o", result)
    check(result)
    converted = onnx.load(result)
    for holder in [converted, *converted.functions]:
        assert [entry.version for entry in holder.opset_import if not entry.domain] == [opset]
    inputs = random_inputs(onnx.load(source))
    expected = run(source, inputs)
    assert_same(run(result, inputs), expected, expected)
    return converted


@pytest.mark.parametrize("name", CASES)
def test_an_operator_that_changed_keeps_its_meaning(name, tmp_path):
    text, opset, targets = CASES[name]
    source = saved(f'<ir_version: 7, opset_import: ["" : {opset}]> main {text}', tmp_path)
    for target in targets:
        converted = assert_converts(source, target, tmp_path / "result.onnx")
        read = {name for node in all_nodes(converted) for name in node.input}
        assert all(weight.name in read for weight in converted.graph.initializer)


def test_old_slopes_stay_with_their_channels(tmp_path):
    text = "main (float[1,2,2] x) => (float[1,2,2] y) <float[2] s = {2, 3}> { y = PRelu(x, s) }"
    opscope(
        "edit",
        saved(f'<ir_version: 7, opset_import: ["" : 6]> {text}', tmp_path),
        "--opset",
        13,
        "-o",
        tmp_path / "result.onnx",
    )
    assert run(tmp_path / "result.onnx", {"x": -np.ones((1, 2, 2), np.float32)})["y"].tolist() == [
        [[-2, -2], [-3, -3]]
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("(float[2] x) => (float8e4m3fn[2] y) { y = Cast<to = 17>(x) }", "cannot give float8"),
        ("(float[2] x) => (float[2] y) { y = Gelu(x) }", "no such operator"),
        (
            "(float[1,1,2,2] x) => (float[1,1,1,1] y) { y = MaxPool<kernel_shape = [1, 1], strides = [2, 2], ceil_mode = 1>(x) }",
            "one more window",
        ),
    ],
)
def test_a_node_that_means_something_else_at_an_older_opset_is_named(text, cause, tmp_path):
    source = saved(f'<ir_version: 10, opset_import: ["" : 22]> main {text}', tmp_path)
    refused = opscope("edit", source, "--opset", 17, "-o", tmp_path / "result.onnx", status=2).stderr
    assert "(node 0)" in refused
    assert cause in refused


def test_functions_and_their_references_stay(tmp_path):
    converted = assert_converts(saved(FUNCTIONS % "axes = [1]", tmp_path), 21, tmp_path / "result.onnx")
    assert [node.op_type for node in converted.functions[0].node] == ["LeakyRelu", "Constant", "ReduceMean"]
    assert converted.functions[0].node[0].attribute[0].ref_attr_name == "slope"


def test_an_attribute_of_the_call_that_would_become_an_input_is_named(tmp_path):
    source = saved(FUNCTIONS % "axes: ints = @along", tmp_path)
    refused = opscope("edit", source, "--opset", 18, "-o", tmp_path / "result.onnx", status=2)
    assert "ReduceMean (node fn0/1)" in refused.stderr
    assert "inline" in refused.stderr
    opscope("edit", source, "--inline", "--opset", 18, "--verify", "-o", tmp_path / "result.onnx")


def test_metadata_stays_with_each_node(tmp_path):
    source = onnx.load(model_file("bert"))
    for node in source.graph.node:
        node.doc_string = node.metadata_props.add(key="origin", value=node.name).value
    onnx.save(source, tmp_path / "source.onnx")
    converted = assert_converts(tmp_path / "source.onnx", 21, tmp_path / "result.onnx")
    kept = {node.name: (node.doc_string, node.metadata_props[0].value) for node in converted.graph.node}
    assert len(kept) > len(source.graph.node)
    assert all(kept[node.name] == (node.name, node.name) for node in source.graph.node)


def test_weights_that_had_to_be_inputs_do_not_become_overridable(tmp_path):
    text = '<ir_version: 3, opset_import: ["" : 8]> main (float[2] x, float[2] w = {1, 2}) => (float[2] y) { y = Add(x, w) }'
    converted = assert_converts(saved(text, tmp_path), 13, tmp_path / "result.onnx")
    assert (converted.ir_version, [value.name for value in converted.graph.input]) == (7, ["x"])


@pytest.mark.skipif(not OPERATORS.exists(), reason="the shared folder is absent")
def test_onnxs_operator_tests_convert_rightly_or_not_at_all(tmp_path):
    zipfile.ZipFile(OPERATORS).extractall(tmp_path)
    paths = sorted(tmp_path.glob("*.onnx"))[:: int(os.environ.get("OPSCOPE_OPERATOR_STRIDE", "12"))]

    def conversions_of(path):
        try:
            inputs = random_inputs(onnx.load(with_output_types(path)))
            expected = run(path, inputs)
            assert_same(run(path, inputs), expected, expected)
        except Exception:
            return 0
        count = 0
        for opset in (11, 13, 17, 21, 24):
            result = path.with_suffix(f".{opset}")
            done = opscope("edit", path, "--opset", opset, "-o", result, status=None)
            if done.returncode != 0:
                assert "(node " in done.stderr, f"{path.name}: {done.stderr}"
                continue
            onnx.checker.check_model(onnx.load(result, "protobuf"), full_check=True)
            try:
                found = run(onnx.load(result, "protobuf"), inputs)
            except Exception as error:
                # ONNX Runtime lacks many kernels at old opsets.
                if "NOT_IMPLEMENTED" in str(error):
                    continue
                raise
            assert_same(found, expected, expected)
            count += 1
        return count

    with ThreadPoolExecutor(2) as pool:
        assert sum(pool.map(conversions_of, paths)) > len(paths)


def test_a_result_that_the_runtime_refuses_is_not_blamed_on_the_source(tmp_path):
    steps = ["--opset", onnx.defs.onnx_opset_version(), "--verify"]
    refused = opscope("edit", model_file("resnet_small"), *steps, "-o", tmp_path / "result.onnx", status=2)
    assert "because the new model cannot be run: ONNX Runtime" in refused.stderr
