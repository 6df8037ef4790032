"""Each fault is an error of a usual kind that names its cause."""

import contextlib
import inspect
import itertools
import random
import re
import shutil
import sys

import numpy as np
import onnx
import opscope
import pytest
from support import RESNET, awkward

USUAL = (opscope.Error, TypeError, IndexError, FileNotFoundError)


@pytest.mark.parametrize(
    ("source", "kind", "cause"),
    [
        ("no such.onnx", FileNotFoundError, "no such.onnx"),
        (opscope.SAMPLES, opscope.Error, "is a directory"),
        (b"", opscope.Error, "empty"),
        (onnx.ModelProto(ir_version=8), opscope.Error, "holds no graph"),
        (RESNET.read_bytes()[:5000], opscope.Error, "truncated"),
        (awkward("lfs_pointer").read_bytes(), opscope.Error, "Git LFS"),
        (onnx.GraphProto(), TypeError, "not GraphProto"),
        (7, TypeError, "not int"),
    ],
    ids=lambda each: type(each).__name__,
)
def test_what_is_no_model(source, kind, cause):
    with pytest.raises(kind, match=cause):
        opscope.load(source)


@pytest.mark.filterwarnings("ignore::opscope.ModelWarning")
def test_damaged_models():
    chance = random.Random(1)
    loaded = 0
    for name in ["if_outer_scope", "function_overloads", "odd_names_and_bytes", "empty_optional_slots"] * 100:
        data = bytearray(awkward(name).read_bytes())
        for _ in range(chance.randint(1, 3)):
            data[chance.randrange(len(data))] = chance.randrange(256)
        with contextlib.suppress(opscope.Error):
            model = opscope.load(data)
            loaded += 1
            for node in model.nodes:
                repr((node, node.attr, node.inputs, node.outputs, node.cost.parameters))
            repr([(value.shape, value.value) for value in model.values])
            repr((model, model.shapes(), model.costs(), model.check(), model.match("from any")[:3]))
            model.extract(model.nodes[:1]).to_bytes()
    assert 50 < loaded < 400


def test_a_fault_in_a_query_has_its_place(resnet):
    with pytest.raises(opscope.Error, match="line 2, column 14") as caught:
        resnet.match("from Conv\n  to 'é' and )")
    assert (caught.value.line, caught.value.column) == (2, 14)
    with pytest.raises(opscope.Error, match=r"opscope.patterns\(\)") as caught:
        resnet.match(pattern="gleu")
    assert caught.value.line is None
    with pytest.warns(opscope.ModelWarning, match="Relu"):
        resnet.match("find Rellu")


def test_a_node_of_another_model(resnet):
    node = opscope.load(RESNET).nodes[2]
    for use in [
        lambda: resnet.explain("find Relu", node=node),
        lambda: resnet.extract([node]),
        lambda: resnet.bypass(node),
        lambda: resnet.rename(node, "x"),
        lambda: resnet.add_output(node.outputs[0]),
        lambda: resnet.get_upstream_operations(node),
    ]:
        with pytest.raises(opscope.Error, match="belongs to another model"):
            use()


def test_a_predicates_exception_comes_through_unchanged(resnet):
    fault = ZeroDivisionError("mine")

    def raising(*nodes):
        raise fault

    class Undecided:
        def __bool__(self):
            raise fault

    engine = opscope.SearchableGraph(resnet)
    for search in [
        lambda: engine.opset_matching(raising, lambda x, y: True),
        lambda: engine.path_matching("Relu", raising),
        lambda: engine.path_matching("Relu", lambda x, y: True, lambda x: Undecided()),
        lambda: engine.pattern_matching(["Conv", raising], [[0, 1]]),
    ]:
        with pytest.raises(ZeroDivisionError) as caught:
            search()
        assert caught.value is fault
    assert (
        len(engine.pattern_matching([lambda x: x in engine.opset_matching("Gemm", lambda x, y: False)], []))
        == 1
    )


def test_numbers_of_any_size():
    answer = opscope.load(awkward("deep_residual_chain")).match("from id == '0'")
    assert answer[10**299].root.id == "0"
    for index in (2**1099, -(2**1099) - 1, 10**5000):
        with pytest.raises(IndexError, match="there are 6.79"):
            answer[index]
    for too_much in (len, list, lambda paths: paths[:]):
        with pytest.raises(opscope.Error):
            too_much(answer)


def test_a_missing_measurement_says_how_to_get_it(resnet):
    with pytest.raises(opscope.Error, match=r"run\(\)"):
        resnet.match("from outputs[0].run.max > 1")
    with pytest.raises(opscope.Error, match=r"run\(\)"):
        _ = resnet.values[0].run.max


def test_nothing_is_written_over_the_model(tmp_path):
    path = shutil.copy(RESNET, tmp_path / "model.svg")
    edited = opscope.load(path).rename("/fc/Gemm", "head")
    for write in (edited.save, edited.save_steps, edited.render):
        with pytest.raises(opscope.Error):
            write(path)
    assert path.read_bytes() == RESNET.read_bytes()


def test_an_array_has_to_fit(resnet, tmp_path):
    bias = resnet.node("/fc/Gemm").inputs[2]
    with pytest.raises(opscope.Error, match="the given array holds float64"):
        resnet.weight(bias, np.zeros(bias.shape))
    with pytest.raises(opscope.Error, match="the given array has int64"):
        resnet.run({resnet.graph_inputs[0].name: [1]})
    with pytest.raises(opscope.Error, match="cannot hold the array"):
        resnet.weight(bias, bias.value).save_steps(tmp_path / "steps.opsteps")


@pytest.mark.filterwarnings("ignore::opscope.ModelWarning")
def test_every_method_with_odd_arguments(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = opscope.load(awkward("if_outer_scope"))
    answer, engine = model.match("find Sigmoid($a)"), opscope.SearchableGraph(model)
    subjects = [
        model,
        answer,
        answer[0],
        engine,
        model.run(),
        model.diff(model),
        model.partition({"npu": "find If"}),
    ]
    subjects += [engine.path_matching("Sigmoid", lambda x, y: True), model.nodes[0], model.nodes[0].cost]
    odd = [
        None,
        "",
        "x",
        "a\0b",
        "\ud800",
        -1,
        0,
        10**400,
        0.5,
        b"\xff",
        [],
        [None],
        [[0, 9]],
        [[[]], 1],
        {"": -1},
        {"x": "y"},
    ]
    odd += [object(), len, slice(None, None, 0), slice("a"), model, model.nodes[-1], model.values[-1], sys]
    calls = 0
    for subject in subjects:
        for name, member in vars(type(subject)).items():
            if not inspect.isroutine(member) or name in ("__new__", "__init__", "__getattr__"):
                continue
            keywords = re.findall(r"(\w+): ", (member.__doc__ or "").partition("\n")[0])
            for each, first in itertools.product(odd, [(), ("x",), ("find Sigmoid",)]):
                attempts = [((each,), {}), ((each, each), {}), *(((), {word: each}) for word in keywords)]
                for arguments, named in attempts:
                    calls += 1
                    with contextlib.suppress(*USUAL):
                        member(subject, *first, *arguments, **named)
    assert calls > 5000
