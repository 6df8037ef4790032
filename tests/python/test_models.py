"""Loading, serializing, and the fields of nodes and values."""

import copy
import gc
import random
import shutil

import numpy as np
import onnx
import opscope
import pytest
from onnx import helper, numpy_helper
from support import BERT, RESNET, SOURCE, awkward, command_json, ids


def weights_of(proto):
    return {weight.name: numpy_helper.to_array(weight) for weight in proto.graph.initializer}


@pytest.mark.parametrize(
    "source", [str, lambda path: path.read_bytes(), lambda path: memoryview(path.read_bytes()), onnx.load]
)
def test_each_source_gives_the_same_model(source):
    model = opscope.load(source(RESNET))
    assert model.to_proto() == onnx.load(RESNET)
    for name, weight in weights_of(onnx.load(RESNET)).items():
        np.testing.assert_array_equal(model.value(name).value, weight, strict=True)


def test_a_model_keeps_no_tie_to_its_proto():
    proto = onnx.load(RESNET)
    model = opscope.load(proto)
    proto.Clear()
    assert model.to_proto() == onnx.load(RESNET)


def test_external_data_is_read_from_the_given_folder_alone(tmp_path, monkeypatch):
    onnx.save(onnx.load(RESNET), tmp_path / "m.onnx", save_as_external_data=True, location="w.bin")
    hollow = onnx.load(tmp_path / "m.onnx", load_external_data=False)
    model = opscope.load(hollow, tmp_path)
    np.testing.assert_equal(weights_of(model.to_proto()), weights_of(onnx.load(RESNET)))
    with pytest.raises(opscope.Error, match="holds the model's weights"):
        model.save(tmp_path / "w.bin")

    monkeypatch.chdir(tmp_path)
    with pytest.warns(opscope.ModelWarning, match="'w.bin' is not read without the folder"):
        model = opscope.load(hollow)
    assert model.node("/fc/Gemm").inputs[1].value is None
    with pytest.raises(opscope.Error, match="no values for"):
        model.match("find Gemm")[0].extract().to_bytes()


def test_weights_are_read_when_asked_for(tmp_path):
    path = shutil.copy(RESNET, tmp_path)
    weight = opscope.load(path).node("/fc/Gemm").inputs[1]
    shutil.copy(BERT, path)
    with pytest.raises(opscope.Error, match="has changed since"):
        _ = weight.value


def test_types_that_numpy_lacks_are_widened():
    tensors = [
        helper.make_tensor("brain", onnx.TensorProto.BFLOAT16, [2], [1.5, -2]),
        helper.make_tensor("nibbles", onnx.TensorProto.INT4, [3], [-8, 0, 7]),
        helper.make_tensor("words", onnx.TensorProto.STRING, [2], ["é".encode(), b"b"]),
        helper.make_tensor("scalar", onnx.TensorProto.BOOL, [], [True]),
    ]
    model = opscope.load(helper.make_model(helper.make_graph([], "g", [], [], tensors)))
    assert [value.value.tolist() for value in model.values] == [[1.5, -2], [-8, 0, 7], ["é", "b"], True]


def test_fields_are_those_of_queries(bert):
    own = [
        "scope",
        "domain",
        "fan_in",
        "fan_out",
        "is_boundary",
        "is_passive",
        "is_shape_arithmetic",
        "num_of_input",
    ]
    of_output = ["dtype", "shape", "rank", "index", "is_constant", "is_graph_output"]
    columns = ",".join([*own, *of_output, "cost.parameters", "attr.axis"])
    rows = command_json("match", BERT, "-q", "from any through none", "--column", columns)["rows"]
    for node, row in zip(bert.nodes, rows, strict=True):
        found = {name: getattr(node, name) for name in ["id", "name", "type", *own]}
        found |= {name: getattr(node.outputs[0], name) for name in of_output}
        found |= {"cost.parameters": node.cost.parameters, "attr.axis": node.attr.axis, "role": row["role"]}
        assert found == row


def test_attributes_have_defaults_and_short_floats(resnet):
    norm = resnet.match("find BatchNormalization")[0].root
    assert (norm.attr.epsilon, norm.attributes["momentum"], norm.attr.group) == (1e-5, 0.9, None)
    assert "group" not in norm.attributes
    assert resnet.nodes[0].attr.auto_pad == "NOTSET"
    assert resnet.nodes[0].attr.kernel_shape == [3, 3]


def test_empty_slots_and_odd_names():
    slots = opscope.load(awkward("empty_optional_slots"))
    stored = onnx.load(awkward("empty_optional_slots")).graph.node
    assert [[value.name if value else "" for value in node.inputs] for node in slots.nodes] == [
        list(node.input) for node in stored
    ]
    with pytest.warns(opscope.ModelWarning, match="unknown operator"):
        odd = opscope.load(awkward("odd_names_and_bytes"))
    listed = command_json("match", awkward("odd_names_and_bytes"), "-q", "from any through none")["nodes"]
    assert [node.name for node in odd.nodes] == [node["name"] for node in listed]
    assert all(repr(item).isprintable() for item in [*odd.nodes, *odd.values])


def test_nodes_and_values_are_hashable_and_of_one_model(resnet):
    other = opscope.load(RESNET)
    assert len({*resnet.nodes, *resnet.nodes, *other.nodes}) == 2 * len(other.nodes)
    assert len({*resnet.values, *resnet.values}) == len(resnet.values)
    assert resnet.nodes[0] not in (None, resnet.values[0], "0", other.nodes[0])


def test_an_object_keeps_its_model_alive():
    match = opscope.load(RESNET).match("find Gemm(_, $w, _)")[0]
    weight, cost = match["w"], match.root.cost
    batches = iter(opscope.SearchableGraph(RESNET).path_matching("Gemm", lambda x, y: True, "Relu"))
    del match
    gc.collect()
    assert cost.parameters == weight.value.size + weight.shape[0]
    assert ids(next(batches))[0] == weight.dest_ops[0].id


def test_given_sizes_are_seen_and_not_saved(bert):
    sized = bert.at({"batch": 2}).at({"seq": 5})
    assert sized.graph_inputs[0].shape == [2, 5]
    assert bert.graph_inputs[0].shape == ["batch", "seq"]
    assert sized.nodes == bert.nodes
    assert sized.to_bytes() == bert.to_bytes()
    assert repr(sized) == "<Model bert.onnx: 1,227 nodes, batch=2, seq=5>"


def test_the_version_is_the_projects():
    assert f"project(Opscope VERSION {opscope.__version__} " in (SOURCE / "CMakeLists.txt").read_text()


def test_objects_are_copied_and_sampled_like_any(resnet):
    answer = resnet.match("find Relu")
    held = {"model": resnet, "node": resnet.nodes[0], "match": answer[0], "attr": resnet.nodes[0].attr}
    assert copy.deepcopy(held) == held
    assert all(match in answer for match in random.Random(1).sample(answer, 2))
