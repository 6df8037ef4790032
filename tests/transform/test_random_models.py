"""Seeded random models, unsorted and with bodies, functions and shared constants, under each transform."""

import itertools
import json
import os
import random

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper
from runtime import all_nodes, all_values, assert_same, check, ids_query, opscope, random_inputs, run

OPSETS = [helper.make_opsetid("", 18), helper.make_opsetid("my", 1)]
RULES = [
    "find Identity($a) replace $a",
    "find Neg(Neg($a)) replace $a",
    "find Neg($a) replace Mul($a, -1)",
    "find Sub($a, $b) replace Add($a, Neg($b))",
    "find Add($a, Neg($b)) replace Sub($a, $b)",
    "find Relu($a) replace Max($a, parameter(0, shared=True))",
    "find Relu(Relu($a)) replace Relu($a)",
    "find Max($a, $b) replace Neg(Min(Neg($a), Neg($b)))",
    "find Identity($a) replace Add($a, parameter(0, shape=[2]))",
]


def typed(name, element=onnx.TensorProto.FLOAT, shape=(2,)):
    return helper.make_tensor_value_info(name, element, shape)


class Maker:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.names = (f"v{number}" for number in itertools.count())
        self.functions = []

    def tensor(self, name=None):
        return numpy_helper.from_array(np.float32([self.chance.uniform(-2, 2) for _ in range(2)]), name)

    def nodes(self, visible, count, depth):
        """Each node gives one float[2], which is added to `visible`."""
        made = []
        for _ in range(count):
            output = next(self.names)
            a, b = self.chance.choice(visible[-3:]), self.chance.choice(visible)
            kinds = ["Neg", "Neg", "Identity", "Identity", "Relu", "Add", "Sub", "Max", "Constant"]
            kind = self.chance.choice(kinds + ["If", "Loop", "call"] * (depth > 0))
            if kind == "Constant":
                made.append(helper.make_node(kind, [], [output], value=self.tensor()))
            elif kind == "If":
                made.append(self.scalar(f"{output}_if", np.bool_(self.chance.random() < 0.5)))
                branches = {name: self.body(visible, depth) for name in ["then_branch", "else_branch"]}
                made.append(helper.make_node(kind, [f"{output}_if"], [output], **branches))
            elif kind == "Loop":
                made.append(self.scalar(f"{output}_trips", np.int64(2)))
                body = self.loop_body(visible, depth)
                made.append(helper.make_node(kind, [f"{output}_trips", "", a], [output], body=body))
            elif kind == "call":
                made.append(helper.make_node(self.function(depth), [a, b], [output], domain="my"))
            else:
                made.append(
                    helper.make_node(kind, [a, b] if kind in ("Add", "Sub", "Max") else [a], [output])
                )
            visible.append(output)
        return made

    @staticmethod
    def scalar(name, value):
        return helper.make_node("Constant", [], [name], value=numpy_helper.from_array(np.asarray(value)))

    def body(self, outer, depth):
        visible = list(outer)
        nodes = self.nodes(visible, self.chance.randint(1, 4), depth - 1)
        return helper.make_graph(nodes, "body", [], [typed(visible[-1])])

    def loop_body(self, outer, depth):
        trip, go, carried = itertools.islice(self.names, 3)
        body = self.body([*outer, carried], depth)
        condition = typed(go, onnx.TensorProto.BOOL, [])
        body.input.extend([typed(trip, onnx.TensorProto.INT64, []), condition, typed(carried)])
        body.output.insert(0, condition)
        return body

    def function(self, depth):
        if self.functions and self.chance.random() < 0.4:
            return self.chance.choice(self.functions).name
        visible = list(itertools.islice(self.names, 2))
        nodes = self.nodes(visible, self.chance.randint(1, 4), depth - 1)
        name = f"F{len(self.functions)}"
        self.functions.append(helper.make_function("my", name, visible[:2], visible[-1:], nodes, OPSETS))
        return name

    def model(self):
        visible = ["w", "x", "z"]
        nodes = self.nodes(visible, 14, 2)
        outputs = [typed(name) for name in sorted({visible[-1], *self.chance.sample(visible[3:], 3)})]
        graph = helper.make_graph(nodes, "main", [typed("x"), typed("z")], outputs, [self.tensor("w")])
        return helper.make_model(graph, opset_imports=OPSETS, functions=self.functions, ir_version=10)


class Case:
    def __init__(self, seed, folder):
        maker = Maker(seed)
        self.chance, self.model, self.path = maker.chance, maker.model(), folder / "source.onnx"
        self.values = all_values(self.model, random_inputs(self.model))
        self.outputs = [output.name for output in self.model.graph.output]
        self.chance.shuffle(nodes := list(self.model.graph.node))
        self.model.graph.ClearField("node")
        self.model.graph.node.extend(nodes)
        onnx.save(self.model, self.path)


@pytest.fixture(params=range(int(os.environ.get("OPSCOPE_RANDOM_MODELS", "12"))))
def case(request, tmp_path):
    return Case(request.param, tmp_path)


def test_cuts(case, tmp_path):
    cut = tmp_path / "cut.onnx"
    for flags in [[], ["--between"], ["--to-inputs"]]:
        ids = case.chance.sample(range(len(case.model.graph.node)), 4)
        opscope("extract", case.path, "-q", ids_query(ids), *flags, "-o", cut)
        check(cut)
        found = run(cut, case.values)
        assert found
        assert_same(found, case.values, found)


def test_cuts_from_any_graphs_run(case, tmp_path):
    cut = tmp_path / "cut.onnx"
    nodes = json.loads(opscope("match", case.path, "-q", "find op", "--json").stdout)["nodes"]
    for flags in [[], ["--between"], ["--to-inputs"]]:
        ids = [node["id"] for node in case.chance.sample(nodes, 4)]
        opscope("extract", case.path, "-q", ids_query(ids), *flags, "-o", cut)
        check(cut)
        model = onnx.load(cut)
        # What leaves a Loop has no rank that ONNX could infer.
        unranked = [value.name for value in model.graph.input if not value.type.tensor_type.HasField("shape")]
        assert run(model, random_inputs(model) | dict.fromkeys(unranked, np.float32([1, -2])))


def test_partitions(case, tmp_path):
    ids = range(len(case.model.graph.node))
    rules = "".join(f"{backend}={ids_query(case.chance.sample(ids, 5))}\n" for backend in "bc")
    (tmp_path / "p.part").write_text("[partition]\nbackends=a,b,c\ndefault=a\n[QUERY]\n" + rules)
    opscope("partition", case.path, "--part", tmp_path / "p.part", "-o", tmp_path)
    values = {name: case.values[name] for name in "xz"}
    for part in json.loads((tmp_path / "source.conn.json").read_text())["parts"]:
        check(tmp_path / part["file"])
        values |= run(tmp_path / part["file"], values)
    assert_same(values, case.values, case.outputs)


def test_rewrites_one_after_another(case, tmp_path):
    path = case.path
    for step, rule in enumerate(case.chance.sample(RULES, 5)):
        result = tmp_path / f"{step}.onnx"
        done = opscope("rewrite", path, "-q", rule, "--always-write", "-o", result, status=None)
        assert done.returncode != 2, done.stderr
        check(result)
        found = run(result, case.values)
        assert list(found) == case.outputs
        assert_same(found, case.values, case.outputs)
        if rule.startswith("find Sub"):
            assert "Sub" not in {node.op_type for node in all_nodes(onnx.load(result))}
        path = result
