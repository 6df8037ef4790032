"""Models made for one difficulty each: bodies, functions, names, and what the ready rules must and must not fuse."""

import json
from collections import Counter

import numpy as np
import onnx
import onnx.parser
import onnx.version_converter
import pytest
from runtime import all_nodes, assert_same, check, model_file, opscope, random_inputs, run

LOOP = """
main (float[2] x, int64 n) => (float[2] y) <float[2] w = {2, 3}> {
    s = Sigmoid(x)
    same = Identity(s)
    k = Constant<value = float {4}>()
    y = Loop(n, "", x) <body = body (int64 i, bool go, float[2] s) => (bool again, float[2] next) {
        again = Identity(go)
        scaled = Mul(s, w)
        shifted = Add(scaled, same)
        gate = Sigmoid(shifted)
        gated = Mul(shifted, gate)
        next = Div(gated, k)
    }>
}"""

FUNCTIONS = """
main (float[2,3] x, double[3] z) => (float[2,3] y, double[3] v) <float[3] w = {1, 2, 3}> {
    t = Tanh(x)
    y = my.Outer<slope = 0.25>(t, w)
    v = my.Twice(z)
}
<domain: "my", opset_import: ["" : 18, "my" : 1]>
Outer<slope>(a, b) => (c) { p = Mul(a, b)  q = my.Inner<alpha: float = @slope>(p)  c = my.Twice(q) }
<domain: "my", opset_import: ["" : 18]>
Inner<alpha>(a) => (c) { t = Neg(a)  c = LeakyRelu<alpha: float = @alpha>(t) }
<domain: "my", opset_import: ["" : 18]>
Twice(a) => (c) { c = Add(a, a) }"""


@pytest.fixture
def make(tmp_path):
    def write(text, opset=18):
        header = f'<ir_version: 10, opset_import: ["" : {opset}, "my" : 1]>'
        onnx.save(onnx.parser.parse_model(header + text), tmp_path / "source.onnx")
        return tmp_path / "source.onnx"

    return write


def cut(source, query, folder, *flags):
    opscope("extract", source, "-q", query, *flags, "-o", folder / "cut.onnx")
    check(folder / "cut.onnx")
    return onnx.load(folder / "cut.onnx")


def rewritten(source, *rule, tolerance=1e-5):
    """Checks that the outputs stay, and counts the result's operators."""
    result = source.with_name("result.onnx")
    opscope("rewrite", source, *rule, "-o", result)
    check(result)
    inputs = random_inputs(onnx.load(source))
    expected = run(source, inputs)
    found = run(result, inputs)
    assert list(found) == list(expected)
    assert_same(found, expected, expected, tolerance)
    return Counter(node.op_type for node in all_nodes(onnx.load(result)))


def test_a_match_in_a_body_takes_its_captured_values_along(make, tmp_path):
    model = cut(make(LOOP), "find Div(Mul($a:Add(Mul, _), Sigmoid($a)), _)", tmp_path)
    assert {value.name for value in model.graph.input} == {"s", "same"}
    s, same = np.float32([1, -1]), np.float32([0.5, 0.25])
    shifted = s * np.float32([2, 3]) + same
    assert_same(run(model, {"s": s, "same": same}), {"next": shifted / (1 + np.exp(-shifted)) / 4}, ["next"])


def test_a_name_that_means_two_values_is_told_apart(make, tmp_path):
    model = cut(make(LOOP), "find Add(Mul, _)", tmp_path, "--to-inputs")
    x, carried = np.float32([1, -1]), np.float32([0.5, 0.25])
    expected = carried * np.float32([2, 3]) + 1 / (1 + np.exp(-x))
    assert_same(run(model, {"x": x, "s_2": carried}), {"shifted": expected}, ["shifted"])


def test_a_match_in_a_function_gets_types_weights_and_attributes_from_the_call(make, tmp_path):
    source = make(FUNCTIONS)
    x = np.float32([[1, -2, 3], [-4, 5, -6]])
    model = cut(source, "find LeakyRelu", tmp_path)
    assert [size.dim_value for size in model.graph.input[0].type.tensor_type.shape.dim] == [2, 3]
    assert_same(run(model, {"t": x}), {"c": np.where(x > 0, x, x / 4)}, ["c"])

    model = cut(source, "find LeakyRelu", tmp_path, "--to-inputs")
    negated = -np.tanh(x) * np.float32([1, 2, 3])
    assert_same(run(model, {"x": x}), {"c": np.where(negated > 0, negated, negated / 4)}, ["c"])


def test_a_call_takes_just_the_functions_that_it_needs(make, tmp_path):
    model = cut(make(FUNCTIONS), "from id == '2' through none", tmp_path)
    assert [function.name for function in model.functions] == ["Twice"]
    assert_same(run(model, {"z": np.float64([1, 2, 3])}), {"v": np.float64([2, 4, 6])}, ["v"])


@pytest.mark.parametrize("query", ["find If", "from id =~ 'then_branch' through none"])
def test_outer_values_come_along(query, tmp_path):
    model = cut(model_file("if_outer_scope"), query, tmp_path)
    assert "act" in [value.name for value in model.graph.input]
    assert run(model, random_inputs(model))


def test_a_sequence_crosses_a_boundary(make, tmp_path):
    source = make(
        "main (float[4] x) => (float[4] y) { s = SequenceConstruct(x)  y = ConcatFromSequence<axis=0>(s) }"
    )
    x = np.float32([1, 2, 3, 4])
    assert_same(run(cut(source, "find ConcatFromSequence", tmp_path), {"s": [x]}), {"y": x}, ["y"])


def test_outputs_that_no_node_computes_are_given_by_a_part(make, tmp_path):
    source = make("""main (float[2] x) => (float[2] x, float[2] w, float k, float[2] y) <float[2] w = {1, 2}> {
        k = Constant<value = float {3}>()  a = Mul(x, k)  y = Add(a, k) }""")
    (tmp_path / "p.part").write_text("[partition]\nbackends=a,b\ndefault=a\n[OPCODE]\nMul=b\n")
    opscope("partition", source, "--part", tmp_path / "p.part", "-o", tmp_path)
    values = inputs = random_inputs(onnx.load(source))
    for part in json.loads((tmp_path / "source.conn.json").read_text())["parts"]:
        check(tmp_path / part["file"])
        values = values | run(tmp_path / part["file"], values)
    assert_same(values, run(source, inputs), ["x", "w", "k", "y"])


def test_rules_reach_into_bodies(make):
    assert rewritten(make(LOOP), "-p", "fuse-silu")["QuickGelu"] == 1
    # The body's own `s` must not catch the outer one, and `again` needs its Identity.
    assert rewritten(make(LOOP), "-p", "drop-identity")["Identity"] == 1
    rule = "find Div($a, $k:const) replace Mul($a, parameter(1 / $k.value))"
    assert rewritten(make(LOOP), "-q", rule)["Constant"] == 0


def test_rules_reach_into_functions_whatever_their_calls_bring(make):
    assert rewritten(make(FUNCTIONS), "-q", "find Add($a, $a) replace Mul($a, 2)")["CastLike"] == 1
    rule = "find LeakyRelu(Neg($a)) replace LeakyRelu{alpha = x.attr.alpha}(Mul($a, -1))"
    assert rewritten(make(FUNCTIONS), "-q", rule)["Neg"] == 0
    assert rewritten(make(FUNCTIONS), "-q", "find Twice($a) replace Sum($a, $a)")["Add"] == 0


def test_a_root_with_several_outputs(make):
    source = make("""main (float[4] x) => (float[4] y, bool[4] mask) { t, mask = Dropout(x)  y = Neg(t) }""")
    assert rewritten(source, "-q", "find Dropout($a) replace $a")["Dropout"] == 1
    source = make("main (float[4] x) => (float[2] y) { a, b = Split<num_outputs=2>(x)  y = Sub(a, b) }")
    assert rewritten(source, "-q", "find Split($a) replace Split($a, tensor([2, 2]))")["Constant"] == 1


def scalars(dtype="float", **values):
    return ", ".join(f"{dtype} {name} = {{{value}}}" for name, value in values.items())


ERF = scalars(root=1.4142135, inverse=0.70710678, one=1, half=0.5)
TANH = scalars(three=3, small=0.044715, scale=0.79788456, one=1, half=0.5)
NORM = (
    scalars(two=2, eps=0.01, one=1)
    + ", float[4] w = {1, 2, 3, 4}, float[4] b = {4, 3, 2, 1}, int64[1] last = {-1}"
)
TANH_END = "s = Mul(c, small)  u = Add(x, s)  v = Mul(u, scale)  t = Tanh(v)  a = Add(t, one)"
CENTRED = "m = ReduceMean(x, last)  d = Sub(x, m)"
SPREAD = "v = ReduceMean(p, last)  e = Add(v, eps)  s = Sqrt(e)"

FUSED = [
    ("gelu", "Gelu", ERF, "d = Div(x, root)  e = Erf(d)  a = Add(e, one)  m = Mul(x, a)  y = Mul(m, half)"),
    ("gelu", "Gelu", ERF, "d = Mul(inverse, x)  e = Erf(d)  a = Add(one, e)  m = Mul(x, half)  y = Mul(a, m)"),
    ("gelu", "Gelu", ERF, "d = Div(x, root)  e = Erf(d)  a = Add(e, one)  m = Mul(half, a)  y = Mul(x, m)"),
    ("gelu", "Gelu", TANH, f"c = Pow(x, three)  {TANH_END}  m = Mul(x, half)  y = Mul(m, a)"),
    ("gelu", "Gelu", TANH, f"q = Mul(x, x)  c = Mul(q, x)  {TANH_END}  m = Mul(a, half)  y = Mul(m, x)"),
    ("silu", "QuickGelu", ERF, "s = Sigmoid(x)  y = Mul(s, x)"),
    ("layer-norm", "LayerNormalization", NORM, f"{CENTRED} p = Pow(d, two) {SPREAD} n = Div(d, s) g = Mul(n, w) y = Add(g, b)"),
    ("layer-norm", "LayerNormalization", NORM, f"{CENTRED} p = Mul(d, d) {SPREAD} r = Reciprocal(s) n = Mul(r, d) y = Mul(w, n)"),
]  # fmt: skip


@pytest.mark.parametrize(("rule", "fused", "constants", "nodes"), FUSED)
def test_ready_rules_fuse(make, rule, fused, constants, nodes):
    source = make(f"main (float[3,4] x) => (float[3,4] y) <{constants}> {{ {nodes} }}", opset=20)
    assert rewritten(source, "-p", f"fuse-{rule}") == {fused: 1}


def test_a_norm_over_another_axis_is_left_alone(make, tmp_path):
    nodes = f"{CENTRED} p = Pow(d, two) {SPREAD} n = Div(d, s) g = Mul(n, w) y = Add(g, b)"
    source = make(f"main (float[4,4] x) => (float[4,4] y) <{NORM.replace('{-1}', '{0}')}> {{ {nodes} }}")
    opscope("rewrite", source, "-p", "fuse-layer-norm", "-o", tmp_path / "out.onnx", status=1)


def test_only_transposes_that_cancel_are_dropped(make):
    source = make("""main (float[2,2,2] x) => (float[2,2,2] y) {
        a = Transpose<perm=[1,2,0]>(x)  b = Transpose<perm=[2,0,1]>(a)  c = Relu(b)
        d = Transpose<perm=[1,2,0]>(c)  e = Transpose<perm=[1,2,0]>(d)  f = Neg(e)
        g = Transpose(f)  h = Transpose(g)  i = Abs(h)
        j = Transpose(i)  k = Transpose<perm=[2,1,0]>(j)  l = Exp(k)
        m = Transpose<perm=[2,1,0]>(l)  n = Transpose(m)  o = Sin(n)
        p = Transpose<perm=[1,0,2]>(o)  y = Transpose(p) }""")
    assert rewritten(source, "-p", "drop-transposes")["Transpose"] == 4


def test_only_casts_that_change_nothing_are_dropped(make):
    source = make("""main (float[4] x) => (float[4] y) {
        a = Cast<to=1>(x)  b = Cast<to=7>(a)  c = Cast<to=1>(b)  y = CastLike(c, x) }""")
    assert rewritten(source, "-p", "drop-casts") == {"Cast": 2}


def test_bert_is_fused_once_its_opset_allows(tmp_path):
    source = model_file("bert")
    done = opscope("rewrite", source, "-p", "fuse-layer-norm", "-o", tmp_path / "out.onnx", status=2)
    assert "LayerNormalization needs opset 17" in done.stderr
    onnx.save(onnx.version_converter.convert_version(onnx.load(source), 20), tmp_path / "bert.onnx")
    assert (
        rewritten(tmp_path / "bert.onnx", "-p", "fuse-layer-norm", tolerance=1e-4)["LayerNormalization"] == 25
    )
    assert rewritten(tmp_path / "bert.onnx", "-p", "fuse-gelu", tolerance=1e-4)["Gelu"] == 12
    onnx.save(onnx.load(source), tmp_path / "bert.onnx")
    assert rewritten(tmp_path / "bert.onnx", "-p", "fuse-gelu-ort", tolerance=1e-4)["Gelu"] == 12
