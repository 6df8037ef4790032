"""Each method gives what the subcommand of its name does."""

import os
import pathlib

import numpy as np
import onnx
import onnxruntime
import opscope
import pandas
import pytest
from support import BERT, DATA, RESNET, awkward, command_json, command_line, ids

FOLDED = opscope.SAMPLES / "resnet_small_folded.onnx"


def outputs_in_runtime(model, feed):
    return onnxruntime.InferenceSession(model.to_bytes()).run(None, feed)


def image_for(model):
    [image] = model.graph_inputs
    shape = [size if isinstance(size, int) else 1 for size in image.shape]
    return {image.name: np.random.default_rng(0).normal(size=shape).astype(np.float32)}


def test_answers_of_each_kind(bert):
    def both(query):
        answer, printed = bert.match(query), command_json("match", BERT, "-q", query, "--paths", 1000)
        assert ids(answer.nodes) == [node["id"] for node in printed["nodes"]] != []
        return answer, printed

    answer, printed = both("find Add(Erf($a), $b)")
    assert [
        {
            "root": match.root.id,
            "nodes": ids(match),
            "bindings": {"a": match["a"].name, "b": match["$b"].name},
        }
        for match in answer
    ] == printed["matches"]
    answer, printed = both("repeat Add($r, const) next $r")
    assert [value.name for value in answer[-1].bindings["r"]] == printed["matches"][-1]["bindings"]["r"]
    answer, printed = both("graph b: Erf, a: Div edges a -> b")
    assert [[match["b"].id, match["a"].id] for match in answer] == [
        each["nodes"] for each in printed["matches"]
    ]
    answer, printed = both("from MatMul through not MatMul to MatMul length <= 6")
    assert len(answer) == answer.path_count == int(printed["path_count"]) > 64
    assert [ids(path) for path in answer] == printed["paths"]
    answer, _ = both("search linked from id == '60'")
    assert [match.nodes for match in answer] == [answer.nodes]
    assert answer.nodes[0] in answer
    assert bert.nodes[-1] not in answer
    assert not bert.match("find Conv")


def test_the_library_has_the_users_patterns(resnet):
    folder = pathlib.Path(os.environ["XDG_DATA_HOME"]) / "opscope/patterns"
    folder.mkdir(parents=True)
    (folder / "mine.opq").write_text("find Gemm")
    assert len(resnet.match(pattern="mine")) == len(resnet.match(file=folder / "mine.opq")) == 1
    assert {"mine", "gelu"} <= {row["name"] for row in opscope.patterns()}


def test_tables_are_the_json_of_the_command_line(bert):
    assert bert.shapes(dim={"batch": 2}) == command_json("shapes", BERT, "--dim", "batch=2")["values"]
    output = bert.graph_outputs[0].name
    assert (
        bert.shapes(origin=output, axis=1)
        == command_json("shapes", BERT, "--origin", output, "--axis", 1)["origins"]
    )
    assert bert.blocks() == command_json("blocks", BERT)["blocks"]
    assert bert.patterns() == command_json("patterns", BERT)["patterns"]
    assert bert.info()["op_counts"] == command_json("info", BERT)["op_counts"]
    twins = awkward("duplicate_node_names")
    assert opscope.load(twins).check() == command_json("check", twins)["problems"] != []
    walk = "from Softmax to MatMul"
    assert (
        bert.match(walk).table("end", ["shape"])
        == command_json("match", BERT, "-q", walk, "--role", "end", "--column", "shape")["rows"]
    )


def test_explain_takes_a_node():
    model = opscope.load(awkward("gelu_near_misses"))
    query = "find Add(Erf(Mul), 1)"
    assert (
        model.explain(query)
        == command_json("explain", awkward("gelu_near_misses"), "-q", query)["near_misses"]
        != []
    )
    assert model.explain(pattern="gelu", node=model.match(pattern="gelu")[0].root).node_matches


def test_pandas_takes_a_table_and_adds_its_amounts(bert):
    costs = bert.costs(dim={"batch": 1, "seq": 8}, by="scope")
    printed = command_json("costs", BERT, "--dim", "batch=1", "--dim", "seq=8")
    assert pandas.DataFrame(costs).multiply_adds.sum() == costs.multiply_adds == int(printed["multiply_adds"])
    assert (
        bert.costs(pattern="attention").multiply_adds
        == command_json("costs", BERT, "-p", "attention")["multiply_adds"]
    )


def test_a_run_takes_arrays_and_gives_arrays(resnet):
    feed = {name: np.asfortranarray(array) for name, array in image_for(resnet).items()}
    [expected] = outputs_in_runtime(resnet, feed)
    run = resnet.run(feed, time=True)
    [output] = run.model.graph_outputs
    np.testing.assert_allclose(run[output], expected, rtol=1e-4, atol=1e-6)
    assert output.run.max == pytest.approx(expected.max(), rel=1e-4)
    assert sum(row["microseconds"] for row in run.times) > 0
    assert run.first_not_finite is None
    assert resnet.run(seed=3).values == command_json("run", RESNET, "--seed", 3)["values"]


def test_a_run_finds_the_first_nan_and_answers_queries(resnet):
    weight = resnet.node("/fc/Gemm").inputs[2]
    run = resnet.weight(weight, np.full(weight.shape, np.nan, np.float32)).run()
    assert run.first_not_finite.name == "/fc/Gemm"
    assert run.model.match("from outputs[0].run.nan > 0 through none").nodes == [run.first_not_finite]


def test_imported_data_is_a_field(resnet, tmp_path):
    (tmp_path / "data.csv").write_text("name,score\n/fc/Gemm,7\n")
    model = resnet.measure(data=[tmp_path / "data.csv"])
    assert [node.data.score for node in model.match("from data.score > 1 through none").nodes] == [7]


def test_diff(resnet):
    diff, printed = resnet.diff(FOLDED, values=True), command_json("diff", RESNET, FOLDED, "--values")
    assert (diff.regions, diff.changed, diff.values) == (
        printed["regions"],
        printed["changed"],
        printed["values"],
    )
    assert ids(diff.removed) == printed["removed"] != []
    assert diff.a.match("from diff.status == 'removed' through none").nodes == diff.removed
    assert not diff.same
    assert resnet.diff(onnx.load(RESNET)).same
    assert not resnet.diff(optimized=True).same


def test_edits_write_the_same_bytes(bert, tmp_path):
    edited = bert.dim(batch=1).input("input_ids", "int64[1,8]").fold_shapes()
    edited = (
        edited.rename("input_ids", "tokens")
        .opset(20)
        .rewrite("fuse-gelu")
        .set("find Gelu", approximate="tanh")
    )
    kept = edited.match("find Softmax")[1].root.outputs[0]
    edited = edited.bypass("find Gelu").add_output(kept.name).outputs([kept.name])
    steps = ["--dim", "batch=1", "--input", "input_ids=int64[1,8]", "--fold-shapes"]
    steps += ["--rename", "input_ids=tokens", "--opset", 20, "--rewrite", "fuse-gelu"]
    steps += ["--set", "find Gelu", "approximate=tanh", "--bypass", "find Gelu", "--outputs", kept.name]
    command_line("edit", BERT, *steps, "-o", tmp_path / "expected.onnx")
    assert edited.to_bytes() == (tmp_path / "expected.onnx").read_bytes()
    assert len(edited.history) == 10

    edited.save_steps(tmp_path / "all.opsteps")
    assert bert.steps(tmp_path / "all.opsteps").save(tmp_path / "again.onnx") == [tmp_path / "again.onnx"]
    assert (tmp_path / "again.onnx").read_bytes() == edited.to_bytes()
    assert bert.to_proto() == onnx.load(BERT)


def test_edits_are_aimed_at_objects():
    twins = opscope.load(awkward("duplicate_node_names"))
    second = [node for node in twins.nodes if node.name == twins.nodes[0].name][1]
    renamed = twins.rename(second, "other")
    assert [node.id for node in renamed.nodes if node.name == "other"] == [second.id]
    assert len(opscope.load(DATA / "resnet_small_functions.onnx").inline().to_proto().functions) == 0


def test_several_attributes_go_to_the_same_nodes(resnet):
    gemm = resnet.set("find Gemm[attr.alpha == 1]", alpha=np.float32(2), beta=0.5).node("/fc/Gemm")
    assert (gemm.attr.alpha, gemm.attr.beta) == (2, 0.5)
    assert resnet.set(resnet.nodes[0], dilations=(1, 1), group=None).nodes[0].attr.dilations == [1, 1]


def test_verify_tells_a_wrong_edit(resnet):
    assert resnet.rewrite("find Add($a, $b) replace Add($b, $a)", once=True).verify().startswith("Verified")
    with pytest.raises(opscope.Error, match="Relu"):
        resnet.bypass(resnet.match("find Relu")).verify()
    with pytest.warns(opscope.ModelWarning, match="nothing to replace"):
        assert resnet.rewrite(pattern="drop-identity").to_bytes() == resnet.to_bytes()


def test_a_cut_is_the_same_in_memory_and_on_disk(bert, tmp_path):
    cut = bert.match(pattern="attention")[1].extract(between=True)
    command_line(
        "extract", BERT, "-p", "attention", "--match", 2, "--between", "-o", tmp_path / "expected.onnx"
    )
    cut.save(tmp_path / "cut.onnx")
    assert cut.to_bytes() == (tmp_path / "cut.onnx").read_bytes() == (tmp_path / "expected.onnx").read_bytes()
    onnx.checker.check_model(cut.to_proto(), full_check=True)
    assert cut.verify().startswith("Verified")
    assert len(cut.match("find Softmax")) == 1


def test_the_sides_of_a_wire_and_the_parts_compute_the_whole(resnet, tmp_path):
    feed = image_for(resnet)
    [expected] = outputs_in_runtime(resnet, feed)
    wire = resnet.match("find Flatten")[0].root.outputs[0].name
    [middle] = outputs_in_runtime(resnet.extract(before=wire), feed)
    head = resnet.extract(after=wire, rename={wire: "features"}, cast={wire: "float64"})
    np.testing.assert_allclose(
        outputs_in_runtime(head, {"features": middle.astype(np.float64)})[0], expected, atol=1e-5
    )

    parts = resnet.partition({"npu": "find Relu(BatchNormalization(Conv, ...))"})
    assert {row["backend"] for row in parts.table()} == {"cpu", "npu"}
    for part in parts:
        results = outputs_in_runtime(part, {value.name: feed[value.name] for value in part.graph_inputs})
        feed |= {value.name: result for value, result in zip(part.graph_outputs, results, strict=True)}
    np.testing.assert_allclose(feed[resnet.graph_outputs[0].name], expected, atol=1e-5)
    assert parts.verify().startswith("Verified")

    command_line("partition", RESNET, "--part", DATA / "npu.part", "-o", tmp_path / "expected")
    with pytest.warns(opscope.ModelWarning, match="matches nothing|is not read"):
        saved = resnet.partition(DATA / "npu.part").save(tmp_path / "parts")
    assert {path.name: path.read_bytes() for path in saved} == {
        path.name: path.read_bytes() for path in (tmp_path / "expected").iterdir()
    }


def test_given_sizes_outlast_an_edit(bert):
    seen = bert.at(batch=2, seq=4)
    assert seen.rename("input_ids", "tokens").graph_inputs[0].shape == [2, 4]
    assert seen.dim(batch=3).graph_inputs[0].shape == [3, 4]
    assert seen.dim(batch=3).to_bytes() == bert.dim(batch=3).to_bytes()
    typed = bert.at(input={"input_ids": "int64[5,6]"})
    assert typed.opset(17).graph_inputs[0].shape == [5, 6]
    assert typed.input("input_ids", "int64[1,8]").graph_inputs[0].shape == [1, 8]
    assert bert.match("find Softmax($a)", dim={"batch": 2})[0]["a"].shape[0] == 2


def test_a_diff_with_a_feed_compares_values(resnet):
    weight = resnet.nodes[0].inputs[1]
    diff = resnet.diff(resnet.weight(weight, weight.value * 2), feed=image_for(resnet))
    assert diff.first_divergence == resnet.nodes[0]


def test_an_array_of_a_type_that_numpy_lacks():
    kind = onnx.helper.tensor_dtype_to_np_dtype(onnx.TensorProto.BFLOAT16)
    graph = onnx.parser.parse_graph("g () => (float[2] y) { y = Cast<to = 1>(w) }")
    graph.initializer.append(onnx.numpy_helper.from_array(np.zeros(2, kind), "w"))
    model = opscope.load(
        onnx.helper.make_model(graph, opset_imports=[onnx.helper.make_opsetid("", 17)], ir_version=8)
    )
    assert model.weight("w", np.array([1.5, -2], kind)).run()["y"].tolist() == [1.5, -2]


def test_a_value_stands_for_its_name_and_an_item_for_a_list(resnet):
    wire = resnet.match("find Flatten")[0].root.outputs[0]
    assert resnet.extract(before=wire).to_bytes() == resnet.extract(before=wire.name).to_bytes()
    assert resnet.shapes(origin=wire) == resnet.shapes(origin=wire.name)
    for given in (wire, wire.name, [wire]):
        assert [value.name for value in resnet.outputs(given).graph_outputs] == [wire.name]
    assert resnet.match("find Gemm").table(column="fan_in") == resnet.match("find Gemm").table(
        column=["fan_in"]
    )
    assert resnet.match("conv-bn").nodes == resnet.match(pattern="conv-bn").nodes
    with pytest.raises(opscope.Error, match="expected 'from', 'find'"):
        resnet.bypass("Relu")


def test_parts_are_a_sequence_of_cuts(resnet):
    parts = resnet.partition({"npu": "find Gemm"})
    assert [len(part.nodes) for part in parts[::-1]] == [1, len(resnet.nodes) - 1]
    assert parts[-1].verify().startswith("Verified")
