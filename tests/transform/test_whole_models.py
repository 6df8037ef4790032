"""A written model keeps all of its source that it needs, however the source stores it."""

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from runtime import assert_same, check, opscope, run

PLACES = ["inside", "external"]


def parsed(graph, header='ir_version: 9, opset_import: ["" : 17]'):
    return onnx.parser.parse_model(f"<{header}> {graph}")


def rewritten(model, folder, *flags, rule=("-p", "drop-identity"), status=0):
    """Gives the result's path and standard error."""
    source, result = folder / "source.onnx", folder / "elsewhere" / "result.onnx"
    source.write_bytes(model if isinstance(model, bytes) else model.SerializeToString())
    result.parent.mkdir(exist_ok=True)
    errors = opscope("rewrite", source, *rule, *flags, "-o", result, status=status).stderr
    assert result.exists() == (status == 0)
    return result, errors


def field(number, payload):
    """A field that holds bytes, as Protobuf writes it."""
    framed = TensorProto(raw_data=payload).SerializeToString()
    return bytes([number << 3 | 2]) + framed[1:]


def external(name, size, **keys):
    tensor = TensorProto(
        name=name, data_type=TensorProto.FLOAT, dims=[size], data_location=TensorProto.EXTERNAL
    )
    for key, value in keys.items():
        tensor.external_data.add(key=key, value=str(value))
    return tensor


def adding_w(size):
    return parsed(f"main (float[{size}] x) => (float[{size}] y) {{ a = Identity(x) y = Add(a, w) }}")


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("sizes", [[4, 3000], [3000, 4], [3000, 3000], [2, 3000, 2, 3000]], ids=str)
def test_data_in_chunks_keeps_its_order(sizes, place, tmp_path):
    weight = np.arange(sum(sizes), dtype=np.float32)
    tensor = TensorProto(name="w", data_type=TensorProto.FLOAT, dims=weight.shape).SerializeToString()
    for chunk in np.split(weight, np.cumsum(sizes)[:-1]):
        tensor += field(TensorProto.FLOAT_DATA_FIELD_NUMBER, chunk.tobytes())
    model = adding_w(weight.size)
    graph = model.graph.SerializeToString() + field(onnx.GraphProto.INITIALIZER_FIELD_NUMBER, tensor)
    model.ClearField("graph")
    source = model.SerializeToString() + field(onnx.ModelProto.GRAPH_FIELD_NUMBER, graph)

    result, _ = rewritten(source, tmp_path, "--weights", place)
    np.testing.assert_array_equal(run(result, {"x": np.zeros_like(weight)})["y"], weight)
    opscope("match", tmp_path / "source.onnx", "-q", f"from inputs[1].value[-1] == {weight.size - 1}")


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("keys", [{"length": 0}, {}, {"length": 1200}], ids=str)
def test_external_data_is_read_by_its_shape(keys, place, tmp_path):
    stored = np.arange(400, dtype=np.float32)
    (tmp_path / "w.bin").write_bytes(stored.tobytes())
    model = adding_w(300)
    model.graph.initializer.append(external("w", 300, location="w.bin", offset=8, **keys))
    result, _ = rewritten(model, tmp_path, "--weights", place)
    np.testing.assert_array_equal(run(result, {"x": np.zeros(300, np.float32)})["y"], stored[2:302])


def test_external_data_in_an_attribute_default_comes_along(tmp_path):
    stored = np.arange(300, dtype=np.float32)
    (tmp_path / "w.bin").write_bytes(stored.tobytes())
    model = parsed(
        """main (float[300] x) => (float[300] y) { a = Identity(x) y = local.Shift(a) }
        <domain: "local", opset_import: ["" : 17]>
        Shift (a) => (b) { by = Constant<value: tensor = @by>() b = Add(a, by) }""",
        'ir_version: 9, opset_import: ["" : 17, "local" : 1]',
    )
    model.functions[0].attribute_proto.append(
        helper.make_attribute("by", external("", 300, location="w.bin"))
    )
    result, _ = rewritten(model, tmp_path)
    default = onnx.load(result, load_external_data=False).functions[0].attribute_proto[0].t
    np.testing.assert_array_equal(numpy_helper.to_array(default, str(result.parent)), stored)


def test_what_a_runtime_reads_at_load_stays_in_the_model(tmp_path):
    pieces = ", ".join(f"p{place}" for place in range(300))
    model = parsed(
        f"main (float[300] x) => (float[1] y) {{ a = Identity(x) b = Add(a, w) {pieces} = Split(b, sizes) y = Neg(p7) }}"
    )
    model.graph.initializer.append(numpy_helper.from_array(np.ones(300, np.int64), "sizes"))
    model.graph.initializer.append(numpy_helper.from_array(np.ones(300, np.float32), "w"))
    result, _ = rewritten(model, tmp_path, "--weights", "external")
    weights = onnx.load(result, load_external_data=False).graph.initializer
    assert [weight.name for weight in weights if weight.external_data] == ["w"]


def annotated():
    model = parsed("""main (float[4] x) => (float[4] y) <float scale = {0.5}, float other = {2}>
        { a = Relu(x) b = Identity(a) c = Abs(b) y = Neg(c) }""")
    for name, scale in [("b", "other"), ("c", "scale")]:
        note = model.graph.quantization_annotation.add(tensor_name=name)
        note.quant_parameter_tensor_names.add(key="SCALE_TENSOR", value=scale)
    return model


def annotations_of(path):
    graph = onnx.load(path).graph
    defined = {value.name for value in [*graph.input, *graph.initializer]}
    defined |= {name for node in graph.node for name in node.output}
    notes = {
        note.tensor_name: note.quant_parameter_tensor_names[0].value for note in graph.quantization_annotation
    }
    assert {*notes, *notes.values()} <= defined
    return notes


def test_annotations_name_only_what_is_there(tmp_path):
    result, _ = rewritten(annotated(), tmp_path)
    assert annotations_of(result)["c"] == "scale"
    opscope("extract", tmp_path / "source.onnx", "-q", "find Neg", "-o", tmp_path / "cut.onnx")
    assert annotations_of(tmp_path / "cut.onnx") == {"c": "scale"}


def test_what_training_reads_stays(tmp_path):
    model = parsed("main (float[4] x) => (float[4] y) { a = Relu(x) b = Identity(a) y = Abs(b) }")
    model.training_info.add().algorithm.CopyFrom(
        onnx.parser.parse_graph("step () => (float[4] z) { z = Neg(b) }")
    )
    result = onnx.load(rewritten(model, tmp_path)[0])
    assert [node.op_type for node in result.graph.node] == ["Relu", "Abs"]
    assert result.training_info[0].algorithm.node[0].input == result.graph.node[0].output


@pytest.mark.parametrize("imports", ['"ai.onnx" : 13, "" : 20', '"" : 20, "" : 13'])
def test_the_highest_of_two_imports_counts(imports, tmp_path):
    model = parsed(
        "main (float[4] x) => (float[4] y) { y = Relu(x) }", f"ir_version: 9, opset_import: [{imports}]"
    )
    result, _ = rewritten(model, tmp_path, rule=("-q", "find Relu($x) replace Gelu($x)"))
    check(result)
    assert run(result, {"x": np.ones(4, np.float32)})["y"] == pytest.approx([0.841345] * 4, abs=1e-5)


def test_an_old_complaint_excuses_no_new_one(tmp_path):
    model = parsed("main (float[4] x) => (float[4] y) { a = Relu<odd = 1>(x) b = Identity(a) y = Neg(b) }")
    _, errors = rewritten(model, tmp_path)
    assert "refuses the source model, and the result too" in errors

    # The new node needs a name that the function's own, older opset does not have.
    model = parsed(
        """main (float[4] x) => (float[4] y) { a = Relu<odd = 1>(x) b = local.Inner(a) y = Neg(b) }
        <domain: "local", opset_import: ["" : 12]> Inner (a) => (b) { b = Elu(a) }""",
        'ir_version: 9, opset_import: ["" : 17, "local" : 1]',
    )
    (tmp_path / "elsewhere" / "result.onnx").unlink()
    _, errors = rewritten(model, tmp_path, rule=("-q", "find Elu($a) replace Sigmoid($a)"), status=2)
    assert "a fault that the source does not have" in errors


@pytest.mark.parametrize("opset", [9, 17])
def test_an_optional_result_that_nobody_reads_is_no_output(opset, tmp_path):
    model = parsed(
        "main (float[1,1,4] x) => (float[1,1,4] y) { a, mask = Dropout(x) b, at = MaxPool<kernel_shape = [1]>(a) y = Neg(b) }",
        f'ir_version: 7, opset_import: ["" : {opset}]',
    )
    onnx.save(model, tmp_path / "source.onnx")
    opscope("extract", tmp_path / "source.onnx", "-q", "find MaxPool(Dropout)", "-o", tmp_path / "cut.onnx")
    onnx.checker.check_model(tmp_path / "cut.onnx")
    feed = {"x": np.ones([1, 1, 4], np.float32)}
    assert list(run(tmp_path / "cut.onnx", feed)) == ["b"]


def test_an_input_is_frozen_only_when_asked(tmp_path):
    model = parsed("main (float[4] x, float one = {1}) => (float[4] y) { a = Mul(x, one) y = Neg(a) }")
    rule = ("-q", "find Mul($a, 1) replace $a")
    _, errors = rewritten(model, tmp_path, rule=rule, status=1)
    assert "is also an input" in errors
    result, _ = rewritten(model, tmp_path, "--freeze-inputs", rule=rule)
    assert [value.name for value in onnx.load(result).graph.input] == ["x"]
    feed = {"x": np.arange(4, dtype=np.float32)}
    assert_same(run(result, feed), run(model, feed), ["y"])


def test_a_stale_stored_type_drops_no_cast(tmp_path):
    model = parsed(
        "g (float16[4] x) => (float16[4] y) <float16[4] wide, float16[4] square> "
        "{ wide = Cast<to = 1>(x) square = Mul(wide, wide) y = Cast<to = 10>(square) }"
    )
    rewritten(model, tmp_path, rule=("-p", "drop-casts"), status=1)
