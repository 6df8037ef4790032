"""PPQ's calls, executed as Python."""

import ast
import functools
import json
import types
import warnings

import opscope
import pytest
from support import BERT, SHARED, awkward, command_json, ids

CASES = SHARED / "cases/ppq.jsonl"


@functools.cache
def engine_for(path):
    with warnings.catch_warnings(action="ignore"):
        return opscope.SearchableGraph(path)


def execute(code, path):
    *before, last = ast.parse(code).body
    names = {"engine": engine_for(path), "self": types.SimpleNamespace()}
    exec(compile(ast.Module(before, []), "case", "exec"), names)
    return eval(compile(ast.Expression(last.value), "case", "eval"), names)


def spelled(sequences):
    return sorted(" ".join(ids(nodes)) for nodes in sequences)


@pytest.mark.parametrize("line", CASES.read_text().splitlines() if CASES.exists() else [], ids=lambda _: "")
def test_reference_calls_give_their_answers(line):
    case = json.loads(line)
    found = execute(case["args"][1], SHARED / case["model"])
    [(kind, expected)] = case["expect"].items()
    if kind == "nodes":
        assert sorted(ids(found)) == expected.split()
    else:
        assert spelled(found) == expected


def test_calls_agree_with_the_same_text_as_a_query():
    walk = "(lambda x: x.type == 'Softmax', lambda x, y: y.num_of_parameter < 2, lambda x: x.is_boundary or x.is_computing_op)"
    pasted = command_json("match", BERT, "-q", "engine.path_matching" + walk, "--paths", 10000)
    assert pasted["paths"]
    assert [ids(path) for path in execute("engine.path_matching" + walk, BERT)] == pasted["paths"]
    assert set(ids(execute("engine.opset_matching" + walk, BERT))) == {node["id"] for node in pasted["nodes"]}

    graph = "engine.pattern_matching(['Div', 'Erf', lambda x: x.num_of_parameter], [(0, 1), (1, 2)])"
    matches = command_json("match", BERT, "-q", graph)["matches"]
    assert len(matches) == 12
    assert [ids(nodes) for nodes in execute(graph, BERT)] == [match["nodes"] for match in matches]


def test_a_constant_is_a_parameter_and_no_node(bert):
    asked = []
    engine = opscope.SearchableGraph(bert)
    found = engine.opset_matching(lambda x: asked.append(x) or x.type == "Pow", lambda x, y: asked.append(y))
    assert "Constant" not in {node.type for node in asked}
    power = min(found, key=lambda node: int(node.id))
    assert (power.inputs[1].is_parameter, power.inputs[1].source_op, power.fan_in) == (True, None, 1)
    assert [node.type for node in engine.graph.get_upstream_operations(power)] == ["Sub"]
    assert power == bert.node(power.name)
    assert bert.node(power.name).inputs[1].source_op.type == "Constant"


def test_a_node_is_one_object(resnet):
    engine = opscope.SearchableGraph(resnet)
    paths = engine.path_matching("Conv", lambda x, y: y.inputs[0].source_op is x, "Relu", "down")
    assert [node.type for node in paths[0].tolist()] == ["Conv", "BatchNormalization", "Relu"]


def test_the_set_has_a_filter_that_removes(resnet):
    found = opscope.SearchableGraph(resnet).opset_matching("Flatten", lambda x, y: True, None, "down")
    found.filter(lambda node: node.type == "Flatten")
    assert [node.type for node in found] == ["Gemm"]


def test_activations_and_concats_are_names_by_name(resnet, bert):
    activations = opscope.SearchableGraph(resnet).activation_matching({"Add"}, {"Relu"})
    assert activations == {
        path[0].name: [path[1].name] for path in resnet.match("from Add through none to Relu")
    }
    assert len(activations) == 6

    expected = {}
    for path in bert.match("from Concat through Unsqueeze to Gather up without constants"):
        expected.setdefault(path[0].name, []).append(path[-1].name)
    assert expected
    concats = opscope.SearchableGraph(bert).concat_matching(
        lambda x, y: y.type == "Unsqueeze", lambda x: x.type == "Gather"
    )
    assert concats == expected


def test_paths_are_lazy():
    engine = opscope.SearchableGraph(awkward("deep_residual_chain"))
    paths = engine.path_matching(lambda x: x.id == "0", lambda x, y: True, None, "down")
    assert paths.path_count == 2**1099
    assert next(iter(paths)) == paths[0] != paths[10**299]
    assert paths[-1] == paths[2**1099 - 1]
    assert paths[10**299 : 10**299 + 3] == [paths[10**299 + step] for step in range(3)]
    assert paths[:: 2**1098] == [paths[0], paths[2**1098]]
    assert paths


@pytest.mark.parametrize("direction", ["up", "down"])
def test_a_path_is_looked_for_without_listing_the_others(resnet, direction):
    engine = opscope.SearchableGraph(resnet)
    some = engine.path_matching("Conv", lambda x, y: y.type != "Conv", "Conv", direction)
    listed = list(some)
    others = [*engine.path_matching("Conv", lambda x, y: True, "Relu", direction), [], None, [1]]
    others += [path[:-1] for path in listed]
    assert all(path in some for path in listed)
    assert not any(path in some for path in others)

    deep = opscope.SearchableGraph(awkward("deep_residual_chain"))
    many = deep.path_matching(lambda x: x.id == "0", lambda x, y: True, None, "down")
    assert many[10**299] in many


def test_a_pass_finds_the_operations_by_name(bert):
    engine = opscope.SearchableGraph(bert)
    [div, _] = engine.pattern_matching(["Div", "Erf"], [[0, 1]])[0]
    assert engine.graph.operations[div.name] is div
    assert list(bert.operations.values()) == [node for node in bert.nodes if node.type != "Constant"]
    assert list(opscope.load(awkward("duplicate_node_names")).operations) == ["dense", "#1", "act"]
    with pytest.raises(TypeError, match=r"model\.set"):
        div.attributes["axis"] = 7
