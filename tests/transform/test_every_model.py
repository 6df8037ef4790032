"""Seeded random cuts and partitions, and the ready rules, on every model that ONNX Runtime can run."""

import configparser
import json
import random
from dataclasses import dataclass
from pathlib import Path

import onnx
import pytest
from runtime import (
    READY_RULES,
    all_nodes,
    all_values,
    assert_same,
    check,
    ids_query,
    model_files,
    opscope,
    random_inputs,
    run,
)

# These must never be skipped, whatever becomes of the others.
ALWAYS_RUN = {"bert", "llama_4_dynamo", "resnet_small", "resnet_small_functions", "if_outer_scope"}


@dataclass
class Source:
    path: Path
    model: onnx.ModelProto
    values: dict
    passes_checker: bool

    def check(self, path):
        if self.passes_checker:
            check(path)

    @property
    def outputs(self):
        return [output.name for output in self.model.graph.output]


@pytest.fixture(scope="module", params=model_files(), ids=lambda path: path.stem)
def source(request):
    path = request.param
    try:
        model = onnx.load(path)
        values = all_values(model, random_inputs(model))
    except Exception as error:
        if path.stem in ALWAYS_RUN:
            raise
        pytest.skip(f"does not run: {str(error)[:80]}")
    try:
        check(path)
    except onnx.checker.ValidationError:
        return Source(path, model, values, False)
    return Source(path, model, values, True)


def test_cuts_equal_the_intermediate_values(source, tmp_path):
    nodes = source.model.graph.node
    chance = random.Random(source.path.stem)
    flags = [[], ["--between"], ["--to-inputs"], ["--weights", "external"], [], ["--between", "--to-inputs"]]
    for extra in flags[: len(nodes)]:
        first = chance.randrange(len(nodes))
        near = range(first, min(len(nodes), first + chance.choice([3, 40, 400])))
        ids = chance.sample(near, chance.randint(1, len(near)))
        cut = tmp_path / "cut.onnx"
        opscope("extract", source.path, "-q", ids_query(ids), *extra, "-o", cut)
        source.check(cut)
        model = onnx.load(cut)
        assert {nodes[id].output[0] for id in ids} <= {node.output[0] for node in model.graph.node}
        if "--to-inputs" in extra:
            assert {value.name for value in model.graph.input} <= {
                value.name for value in source.model.graph.input
            }
        found = run(model, source.values)
        assert found
        assert_same(found, source.values, found)


@pytest.mark.parametrize("by", ["type", "node"])
def test_parts_run_in_order_equal_the_source(source, by, tmp_path):
    nodes = source.model.graph.node
    chance = random.Random(source.path.stem + by)
    rules = "[partition]\nbackends=cpu,npu,dsp\ndefault=cpu\n"
    if by == "type":
        types = sorted({node.op_type for node in nodes})
        chosen = chance.sample(types, min(len(types), 1 if len(nodes) > 3000 else 3))
        rules += "[OPCODE]\n" + "".join(f"{type}={chance.choice(['npu', 'dsp'])}\n" for type in chosen)
    else:
        rules += "[QUERY]\n"
        for backend in ["npu", "dsp"]:
            rules += (
                f"{backend}={ids_query(chance.sample(range(len(nodes)), min(20, (len(nodes) + 2) // 3)))}\n"
            )
    (tmp_path / "rules.part").write_text(rules)
    opscope("partition", source.path, "--part", tmp_path / "rules.part", "-o", tmp_path / "parts")

    connections = json.loads((tmp_path / "parts" / f"{source.path.stem}.conn.json").read_text())
    ini = configparser.ConfigParser(interpolation=None)
    ini.read(tmp_path / "parts" / f"{source.path.stem}.conn.ini")
    assert list(ini["models"].values()) == [part["file"] for part in connections["parts"]]
    values = {name: source.values[name] for name in connections["source"]["inputs"]}
    computing = 0
    for part in connections["parts"]:
        path = tmp_path / "parts" / part["file"]
        source.check(path)
        model = onnx.load(path)
        computing += sum(node.op_type != "Constant" for node in model.graph.node)
        found = run(model, {name: values[name] for name in part["inputs"]})
        assert list(found) == part["outputs"]
        assert list(ini[part["file"]].values()) == [part["file"], *part["inputs"], *part["outputs"]]
        values |= found
    assert computing == sum(node.op_type != "Constant" for node in nodes)
    assert connections["source"]["outputs"] == source.outputs
    assert_same(values, source.values, source.outputs)


def test_ready_rules_keep_the_outputs(source, tmp_path):
    result = tmp_path / "rewritten.onnx"
    types = {node.op_type for node in all_nodes(source.model)}
    if not types & {"Erf", "Tanh", "Sigmoid", "ReduceMean", "Identity", "Transpose", "Cast"}:
        pytest.skip("has nothing that a ready rule looks for")
    for rule in READY_RULES:
        result.unlink(missing_ok=True)
        done = opscope("rewrite", source.path, "-p", rule, "-o", result, status=None)
        assert result.exists() == (done.returncode == 0)
        if done.returncode == 2:
            assert "newer than the model's opset" in done.stderr
        elif done.returncode == 0:
            source.check(result)
            assert_same(run(result, source.values), source.values, source.outputs, tolerance=1e-4)


def test_swapping_operands_keeps_the_outputs(source, tmp_path):
    present = {node.op_type for node in all_nodes(source.model) if len(node.attribute) == 0}
    if not present & {"Add", "Mul"}:
        pytest.skip("has no Add or Mul")
    type = min(present & {"Add", "Mul"})
    result = tmp_path / "swapped.onnx"
    opscope(
        "rewrite", source.path, "-q", f"find {type}($a, $b) replace {type}($b, $a)", "--once", "-o", result
    )
    source.check(result)
    assert len(list(all_nodes(onnx.load(result)))) == len(list(all_nodes(source.model)))
    assert_same(run(result, source.values), source.values, source.outputs)
