"""Executes Python for PPQ on a stand-in for its engine, and compares that with the program's answer."""

import json
import sys
from functools import cache
from types import SimpleNamespace

import onnx
import pytest
from runtime import model_file, opscope

COMPUTING = {"Attention", "Conv", "ConvTranspose", "Gemm", "MatMul"}


class Operation:
    def __init__(self, place, node):
        self.id, self.type, self.name = str(place), node.op_type, node.name
        self.attributes = {each.name: onnx.helper.get_attribute_value(each) for each in node.attribute}
        self.inputs, self.outputs = [], []
        self.is_computing_op = self.type in COMPUTING
        self.is_linear_activation = self.type in {"Relu", "Clip"}

    up = property(lambda self: {value.source_op for value in self.inputs} - {None})
    down = property(lambda self: {reader for value in self.outputs for reader in value.dest_ops})
    is_boundary = property(lambda self: not self.up or not self.down)
    parameters = property(lambda self: [value for value in self.inputs if value.is_parameter])
    num_of_parameter = property(lambda self: len(self.parameters))
    num_of_input = property(lambda self: len(self.inputs))
    num_of_output = property(lambda self: len(self.outputs))


def graph_of(path):
    graph = onnx.load(path, load_external_data=False).graph
    parameters = {each.name for each in graph.initializer}
    parameters |= {node.output[0] for node in graph.node if node.op_type == "Constant"}

    @cache
    def value(name):
        return SimpleNamespace(name=name, is_parameter=name in parameters, source_op=None, dest_ops=[])

    operations = []
    for place, node in enumerate(graph.node):
        if node.op_type != "Constant":
            operations.append(operation := Operation(place, node))
            for name in node.input:
                operation.inputs.append(value(name))
                value(name).dest_ops.append(operation)
            for name in node.output:
                operation.outputs.append(value(name))
                value(name).source_op = operation
    inputs, outputs = ({each.name for each in listed} for listed in (graph.input, graph.output))
    return SimpleNamespace(operations=operations, inputs=inputs - parameters, outputs=outputs)


class Engine:
    def __init__(self, graph):
        self.operations = graph.operations

    def opset_matching(self, sp_expr, rp_expr, ep_expr, direction="up"):
        @cache
        def beyond(x):
            found = {x} if ep_expr is None else set()
            for y in getattr(x, direction):
                rest = {y} if ep_expr and ep_expr(y) else beyond(y) if rp_expr(x, y) else set()
                found |= rest and rest | {x}
            return found

        return set().union(*(beyond(x) for x in self.operations if sp_expr(x)))


def compare(model, python, query):
    path = model_file(model)
    sys.setrecursionlimit(10_000)
    sys.modules["ppq"] = sys.modules["ppq.IR"] = SimpleNamespace(SearchableGraph=Engine)
    graph = graph_of(path)
    names = {"graph": graph, "engine": Engine(graph)}
    exec(python, names)
    answer = json.loads(opscope("match", path, "-q", query, "--json").stdout)
    assert {node["id"] for node in answer["nodes"]} == {each.id for each in names["found"]}


@pytest.mark.parametrize(
    ("model", "query"),
    [
        ("resnet50", "from conv[attr.group == 1 and attr.kernel_shape[0] > 1] to fan_out > 1"),
        ("resnet50", "from attr.epsilon == 1e-5 and not attr.momentum < 0.9 through is_activation"),
        ("resnet50", "from not inputs[2].is_parameter or inputs[0].is_graph_input through none"),
        ("resnet50", "let body = (from MaxPool to Add) from body and not Add through fan_in == 1 up"),
        ("bert", "from name =~ 'layer\\.[0-3]/' and name.endswith(['Add', 'Div']) through is_passive"),
        ("bert", "from not inputs[1].source_op.type == 'Sqrt' through not known(attr.axis) to Softmax"),
        ("bert", "from {o.type for o in outputs[0].dest_ops} == ['Pow', 'Div'] through none"),
        ("bert", "from Div through any(o.type == 'Add' for v in outputs for o in v.dest_ops)"),
        ("bert", "from not all(v.source_op.is_elementwise for v in inputs) through none"),
        ("bert", "from (attr.perm[-1] == 1 if Transpose else 4 / num_of_parameter == 4) through none"),
        (
            "bert",
            "from sum(v.source_op.fan_out for v in inputs) > 4 or attr.get('axis', 7) == -1 through none",
        ),
    ],
)
def test_a_copied_call_runs_and_finds_the_same(model, query):
    compare(
        model, opscope("query", model_file(model), "-q", query, "--ppq").stdout, query + " without constants"
    )


BRANCHES = """
def passes(a, b):
    kind = b.type
    if kind in moving:
        if kind != 'Transpose':
            return b.inputs[0].source_op is a
        kind = 'Add'
    elif kind == 'Shape': return False
    else:
        if b.num_of_parameter: return
    return kind in ('Add', 'Mul', 'Softmax')
moving = ['Reshape', 'Transpose']
found = engine.opset_matching(lambda x: x.is_computing_op, passes, None, 'down')
"""
EARLIER = """
heavy = engine.opset_matching(lambda x: x.is_computing_op, lambda x, y: not y.is_boundary, None)
found = engine.opset_matching(lambda x: x not in heavy and (x.type == 'Div' or 'Mul'),
    lambda x, y: len([v for v in y.inputs if not v.is_parameter]) == 1, lambda x: x.is_boundary or x in heavy)
"""


@pytest.mark.parametrize("python", [BRANCHES, EARLIER])
def test_a_pasted_call_finds_what_it_finds_in_python(python):
    compare("bert", python, python)
