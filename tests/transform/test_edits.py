"""The command `edit` and --verify, with what they write run in ONNX Runtime."""

import json
import random

import numpy as np
import onnx
import onnx.numpy_helper
import onnx.parser
import pytest
from runtime import (
    all_nodes,
    all_values,
    assert_same,
    check,
    model_file,
    opscope,
    random_inputs,
    run,
    session,
)

FUNCTIONS = """
<ir_version: 10, opset_import: ["" : 18, "my" : 1]>
main (float[2,3] x, bool c) => (float[2,3] y, float[2,3] same) {
    t = Tanh(x)
    u, same = my.Outer<slope = 0.25>(t)
    y = If(c) <then_branch = a () => (float[2,3] p) { p = my.Inner(u) }, else_branch = b () => (float[2,3] q) { q = my.Pick(u, c) }>
}
<domain: "my", opset_import: ["" : 18, "my" : 1]>
Outer<slope>(a, low) => (t, k) { n = Clip(a, low)  t = my.Inner<alpha: float = @slope>(n)  k = Identity(a) }
<domain: "my", opset_import: ["" : 18]>
Inner<alpha: float = 0.5>(a) => (c) { t = Neg(a)  c = LeakyRelu<alpha: float = @alpha>(t) }
<domain: "my", opset_import: ["" : 18]>
Pick(x, c) => (y) { t = Exp(x)
    y = If(c) <then_branch = a () => (float[2,3] u) { u = Add(t, x) }, else_branch = b () => (float[2,3] u) { u = Sub(t, x) }> }"""


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.onnx"


def test_bert_is_converted_fused_and_verified_in_one_command(out):
    steps = ["--opset", 20, "--rewrite", "fuse-layer-norm", "--rewrite", "fuse-gelu"]
    told = opscope("edit", model_file("bert"), *steps, "--verify", "-o", out).stdout
    assert "Verified at batch=1, seq=8 and at batch=2, seq=32" in told
    types = [node.op_type for node in onnx.load(out).graph.node]
    assert (types.count("LayerNormalization"), types.count("Gelu")) == (25, 12)
    inputs = random_inputs(onnx.load(out))
    expected = run(model_file("bert"), inputs)
    assert_same(run(out, inputs), expected, expected, 1e-4)

    edited = out.read_bytes()
    opscope(
        "rewrite", model_file("bert"), "--opset", 20, "-p", "fuse-layer-norm", "-p", "fuse-gelu", "-o", out
    )
    assert out.read_bytes() == edited
    assert (
        "add --opset 17"
        in opscope("rewrite", model_file("bert"), "-p", "fuse-layer-norm", "-o", out, status=2).stderr
    )


@pytest.mark.parametrize("flag", [("edit", "--rewrite"), ("rewrite", "-q")])
def test_verify_catches_a_wrong_rule(flag, out):
    out.write_bytes(b"earlier")
    rule = "find Erf($a) where 'layer.3/' in name replace Cos($a)"
    refused = opscope(flag[0], model_file("bert"), flag[1], rule, "--verify", "-o", out, status=2).stderr
    assert "the first node that diverges is Erf '/model/encoder/layer.3/" in refused
    assert out.read_bytes() == b"earlier"


def test_verify_catches_a_rule_that_is_right_only_for_a_batch_of_one(tmp_path, out):
    text = '<ir_version: 8, opset_import: ["" : 13]> main (float[batch,4] x) => (float[batch,4] y) { y = Identity(x) }'
    onnx.save(onnx.parser.parse_model(text), tmp_path / "source.onnx")
    rule = "find Identity($a) replace Expand(ReduceMax{axes = [0]}($a), Shape($a))"
    refused = opscope(
        "edit", tmp_path / "source.onnx", "--rewrite", rule, "--verify", "-o", out, status=2
    ).stderr
    assert "at batch=2" in refused
    assert not out.exists()


def test_verify_tells_of_a_difference_that_fades_before_the_outputs(out):
    rule = "find Relu($a) where id == '5' replace Elu($a)"
    done = opscope("edit", model_file("resnet_small"), "--rewrite", rule, "--verify", "-o", out)
    assert "although the result of Relu '/layer1/layer1.0/relu/Relu' (node 5) differs" in done.stderr
    opscope(
        "edit", model_file("resnet_small"), "--rewrite", rule, "--verify", "--rtol", 0, "-o", out, status=2
    )


def test_verify_catches_a_freed_batch_whose_rows_leak(tmp_path, out):
    text = """<ir_version: 8, opset_import: ["" : 13]> main (float[1,4] x) => (float[1,4] y) <int64[1] rows = {0}> {
        first = Gather(x, rows)  y = Add(x, first) }"""
    onnx.save(onnx.parser.parse_model(text), tmp_path / "source.onnx")
    refused = opscope(
        "edit", tmp_path / "source.onnx", "--input", "x=float32[N,4]", "--verify", "-o", out, status=2
    )
    assert "at a batch of 3" in refused.stderr
    assert "Gather (node 0)" in refused.stderr


def test_a_model_that_cannot_run_is_not_called_verified(out):
    refused = opscope("edit", model_file("resnet50"), "--opset", 18, "--verify", "-o", out, status=2).stderr
    assert "cannot be verified" in refused
    assert not out.exists()


@pytest.mark.parametrize(
    ("name", "sizes"), [("bert", {"batch": 1, "seq": 8}), ("gpt2", {"batch": 2, "seq": 6})]
)
def test_a_batch_is_fixed_folded_and_freed_again(name, sizes, tmp_path, out):
    fixed = tmp_path / "fixed.onnx"
    opscope(
        "edit",
        model_file(name),
        *(f"--dim={key}={size}" for key, size in sizes.items()),
        "--fold-shapes",
        "--verify",
        "-o",
        fixed,
    )
    assert all(node.op_type != "Shape" for node in onnx.load(fixed).graph.node)
    names = [value.name for value in onnx.load(fixed).graph.input]
    done = opscope(
        "edit",
        fixed,
        *(f"--input={each}=int64[rows,{sizes['seq']}]" for each in names),
        "--verify",
        "-o",
        out,
        status=None,
    )
    if done.returncode != 0:
        assert "(node " in done.stderr
        return
    rng = np.random.default_rng(0)
    inputs = {each: rng.integers(1, 2 if "mask" in each else 9, (5, sizes["seq"])) for each in names}
    expected = run(model_file(name), inputs)
    assert_same(run(out, inputs), expected, expected, 1e-4)


def test_steps_apply_in_their_order_and_are_saved(tmp_path, out):
    np.save(tmp_path / "bias.npy", np.arange(10, dtype=np.float32))
    steps = [
        "--rename",
        "image=a",
        "--rename",
        "a=b",
        "--set",
        "find Gemm",
        "alpha=0",
        "--weight",
        f"fc.bias={tmp_path}/bias.npy",
        "--set",
        "find Gemm",
        "beta=2",
    ]
    opscope("edit", model_file("resnet_small"), *steps, "--save-steps", tmp_path / "s.opsteps", "-o", out)
    assert run(out, random_inputs(onnx.load(out)))["144"].tolist() == [list(range(0, 20, 2))]
    assert json.loads((tmp_path / "s.opsteps").read_text())["steps"][3]["file"] == "bias.npy"
    opscope(
        "edit", model_file("resnet_small"), "--steps", tmp_path / "s.opsteps", "-o", tmp_path / "again.onnx"
    )
    assert (tmp_path / "again.onnx").read_bytes() == out.read_bytes()
    refused = opscope(
        "edit", out, "--steps", tmp_path / "s.opsteps", "-o", tmp_path / "never.onnx", status=2
    ).stderr
    assert "step 1 (Rename 'image' to 'a')" in refused
    opscope("edit", out, "--rename", "b=c", "-o", out, status=2)
    opscope("edit", model_file("resnet_small"), "--inline", "--save-steps", out, "-o", out, status=2)
    assert (tmp_path / "again.onnx").read_bytes() == out.read_bytes()


@pytest.mark.parametrize("taken", [True, False])
def test_inlining_binds_attributes_defaults_and_absent_inputs(taken, tmp_path, out):
    onnx.save(onnx.parser.parse_model(FUNCTIONS), tmp_path / "source.onnx")
    opscope("edit", tmp_path / "source.onnx", "--inline", "-o", out)
    onnx.checker.check_model(out, full_check=True)
    assert not onnx.load(out).functions
    assert all(not node.domain for node in all_nodes(onnx.load(out)))
    x = np.linspace(-2, 2, 6, dtype=np.float32).reshape(2, 3)

    def leaky(value, alpha):
        return np.where(value > 0, value, alpha * value)

    u = leaky(-np.tanh(x), np.float32(0.25))
    expected = {"y": leaky(-u, np.float32(0.5)) if taken else np.exp(u) - u, "same": np.tanh(x)}
    assert_same(run(out, {"x": x, "c": np.array(taken)}), expected, expected)


def test_an_attribute_of_a_call_gets_the_kind_that_its_function_needs(tmp_path, out):
    onnx.save(
        onnx.parser.parse_model(FUNCTIONS.replace("<alpha: float = 0.5>", "<alpha>")),
        tmp_path / "source.onnx",
    )
    opscope(
        "edit",
        tmp_path / "source.onnx",
        "--set",
        "from outputs[0].name == 'p' through none",
        "alpha=2",
        "-o",
        out,
    )
    (call,) = (node for node in all_nodes(onnx.load(out)) if node.output == ["p"])
    assert (call.attribute[0].type, call.attribute[0].f) == (onnx.AttributeProto.FLOAT, 2)


def test_each_overload_is_inlined_as_itself(out):
    opscope("edit", model_file("function_overloads"), "--inline", "--verify", "-o", out)
    inputs = random_inputs(onnx.load(out))
    expected = run(model_file("function_overloads"), inputs)
    assert_same(run(out, inputs), expected, expected)


@pytest.mark.parametrize(
    "name", ["resnet_small_functions", "resnet_small_qdq", "bert", "llama_4_dynamo", "if_outer_scope"]
)
def test_random_steps_are_refused_or_give_a_model_that_runs(name, tmp_path):
    choose = random.Random(name)
    current, written = model_file(name), 0
    for number in range(12):
        model = onnx.load(current)
        node = choose.choice(list(all_nodes(model)))
        value = choose.choice(choose.choice(model.graph.node).output)
        aim = f"from outputs[0].name == '{node.output[0]}' through none"
        attribute = choose.choice([each.name for each in node.attribute] or ["axis"])
        step = choose.choice(
            [
                ["--bypass", aim],
                ["--bypass", f"find {node.op_type}"],
                ["--add-output", value],
                ["--rename", f"{value}=v{number}"],
                ["--set", aim, f"{attribute}={choose.choice(['0', '1', '[1, 1]', '[2, 2]', 'None'])}"],
                ["--fold-shapes"],
                ["--opset", choose.randint(13, 23)],
            ]
        )
        result = tmp_path / f"{number}.onnx"
        if opscope("edit", current, *step, "-o", result, status=None).returncode != 0:
            assert not result.exists()
            continue
        check(result)
        session(onnx.load(result))
        current, written = result, written + 1
    assert written >= 3


def test_a_cut_at_a_wire_gives_two_halves_that_make_the_whole(tmp_path):
    source = onnx.load(model_file("bert"))
    wire = next(
        node.output[0] for node in source.graph.node if node.name.endswith("layer.5/output/LayerNorm/Add_1")
    )
    values = all_values(source, random_inputs(source))
    for side in ("--before", "--after"):
        opscope("extract", model_file("bert"), side, wire, "--verify", "-o", tmp_path / "half.onnx")
        found = run(tmp_path / "half.onnx", values)
        assert list(found) == [wire if side == "--before" else source.graph.output[0].name]
        assert_same(found, values, found)


def test_test_data_makes_a_report_that_runs(tmp_path):
    data = tmp_path / "bug/test_data_set_0"
    data.mkdir(parents=True)
    (data / "input_1.pb").write_bytes(b"of an earlier cut")
    first = next(node for node in onnx.load(model_file("bert")).graph.node if node.op_type == "Softmax")
    ports = ["--rename", f"{first.input[0]}=scores", "--cast", f"{first.output[0]}=float16"]
    opscope(
        "extract",
        model_file("bert"),
        "-q",
        "find Softmax",
        "--match",
        1,
        *ports,
        "--seed",
        3,
        "--test-data",
        data,
        "-o",
        tmp_path / "bug/model.onnx",
    )
    assert sorted(path.name for path in data.iterdir()) == ["input_0.pb", "output_0.pb"]
    given, wanted = (onnx.load_tensor(data / f"{role}_0.pb") for role in ("input", "output"))
    assert (given.name, wanted.data_type) == ("scores", onnx.TensorProto.FLOAT16)
    found = run(tmp_path / "bug/model.onnx", {"scores": onnx.numpy_helper.to_array(given)})
    assert_same(found, {wanted.name: onnx.numpy_helper.to_array(wanted)}, found, 1e-3)


@pytest.mark.parametrize("name", ["bert", "gpt2"])
def test_shapes_cross_less_with_their_readers_and_not_at_all_once_folded(name, tmp_path):
    (tmp_path / "npu.part").write_text(
        "[partition]\nbackends=cpu,npu\ndefault=cpu\n[OPCODE]\nMatMul=npu\nGemm=npu\nReshape=npu\nTranspose=npu\n"
    )
    source = onnx.load(model_file(name))
    inputs = random_inputs(source)
    expected, shapes = run(source, inputs), []
    for options in (["rules"], ["readers"], ["fold", "--dim=batch=3", "--dim=seq=3"]):
        folder = tmp_path / options[0]
        opscope(
            "partition",
            model_file(name),
            "--part",
            tmp_path / "npu.part",
            "--shapes",
            *options,
            "--verify",
            "-o",
            folder,
        )
        values, given = dict(inputs), []
        for part in json.loads((folder / f"{name}.conn.json").read_text())["parts"]:
            check(folder / part["file"])
            values |= run(folder / part["file"], values)
            given += part["outputs"]
        assert len(given) == len(set(given))
        assert_same(values, expected, expected, 1e-4)
        shapes.append(sum(values[each].dtype == np.int64 and values[each].ndim < 2 for each in given))
    assert shapes[0] > 2 * shapes[1]
    assert shapes[2] == 0
