"""Small graphs with free sizes, and whether what the program states of them is true in ONNX Runtime."""

import contextlib
import faulthandler
import itertools
import json
import os
import pickle
import re
import resource
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper
from runtime import Values, opscope, session

Sizes = dict[str, int]
# Shapes with bars between them, and what builds the values that have them.
Table = list[tuple[str, Callable[..., str | list[str]]]]

# The inputs' sizes a, b and c, and a count n that data decides.
SIZES = [
    dict(zip("abcn", sizes, strict=True))
    for sizes in [(1, 1, 1, 0), (2, 3, 1, 1), (7, 4, 5, 3), (3, 8, 2, 0), (12, 9, 6, 2), (5, 5, 5, 5)]
]
MOST_COUNTED = 6
NUMBERS = itertools.count()


def evaluate(size: object, symbols: Sizes) -> int:
    return int(eval(str(size), {"__builtins__": {}, "min": min, "max": max}, symbols))


def element_type(dtype: Any) -> int:
    return int(helper.np_dtype_to_tensor_dtype(np.dtype(dtype)))


class Case:
    """One graph. Its names end in its number, so that many fit in one model."""

    def __init__(self, opset: int = 21) -> None:
        self.opset, self.suffix = opset, f"_{next(NUMBERS)}x"
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[onnx.TensorProto] = []
        self.functions: list[onnx.FunctionProto] = []
        self.inputs: dict[str, tuple[list[str], Any, object]] = {}
        self.kernels_fit: Callable[[Sizes], bool] = lambda _: True
        self.names = (f"v{number}{self.suffix}" for number in itertools.count())
        self.counted = ""
        # ONNX Runtime cannot infer these types.
        self.float_outputs: list[str] = []

    def input(self, shape: str, dtype: Any = np.float32, fill: object = 1) -> str:
        """The sizes have spaces between them. They and `fill` may be expressions."""
        sizes, name = shape.split(), next(self.names)
        self.inputs[name] = ([str(MOST_COUNTED) if size == "n" else size for size in sizes], dtype, fill)
        # An input's size is read as an expression only if its symbols are sizes too.
        for symbol in re.findall("[abc]", " ".join(size for size in sizes if len(size) > 1)):
            self.input(symbol)
        for axis in (axis for axis, size in enumerate(sizes) if size == "n"):
            if not self.counted:
                mask = self.input(str(MOST_COUNTED), np.float32, "mask")
                self.counted = self.op("Gather", self.op("NonZero", mask), 0)
            name = self.op("Gather", name, self.counted, axis=axis)
        return name

    def size(self, symbol: str) -> str:
        """A list that holds one size."""
        return self.op("Shape", self.input(symbol))

    def name_of(self, given: Any) -> str:
        if given is None or isinstance(given, str):
            return given or ""
        data = np.asarray(given)
        if not isinstance(given, np.ndarray | np.generic) and data.dtype == np.float64:
            data = data.astype(np.float32 if data.size else np.int64)
        self.weights.append(numpy_helper.from_array(data, next(self.names)))
        return self.weights[-1].name

    def ops(self, count: int, kind: str, *inputs: Any, **attributes: Any) -> list[str]:
        """Adds a node with so many outputs. A kind such as "ms.Gelu" is one of ONNX Runtime's."""
        domain, _, kind = kind.replace("ms.", "com.microsoft.").rpartition(".")
        names, outputs = [self.name_of(given) for given in inputs], [next(self.names) for _ in range(count)]
        self.nodes.append(
            helper.make_node(kind, names, outputs, next(self.names), None, domain, **attributes)
        )
        return outputs

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        return self.ops(1, kind, *inputs, **attributes)[0]

    def body(self, build: Callable[..., list[str]], *types: onnx.TypeProto) -> onnx.GraphProto:
        outer, self.nodes = self.nodes, []
        inputs = [helper.make_value_info(next(self.names), each) for each in types]
        outputs = [self.op("Identity", name) for name in build(*(value.name for value in inputs))]
        nodes, self.nodes = self.nodes, outer
        return helper.make_graph(nodes, "body", inputs, [onnx.ValueInfoProto(name=name) for name in outputs])

    def declared_inputs(self) -> Iterator[onnx.ValueInfoProto]:
        for name, (shape, dtype, _) in self.inputs.items():
            sizes = [int(s) if s.isdigit() else re.sub(r"[abc]", rf"\g<0>{self.suffix}", s) for s in shape]
            yield helper.make_tensor_value_info(name, element_type(dtype), sizes)

    def feed(self, sizes: Sizes) -> Values:
        return {
            name: (np.arange(MOST_COUNTED) < sizes["n"]).astype(dtype)
            if fill == "mask"
            else np.full([evaluate(size, sizes) for size in shape], evaluate(fill, sizes), dtype)
            for name, (shape, dtype, fill) in self.inputs.items()
        }

    def runs(self) -> dict[int, Values]:
        """All values of each run that succeeds, by the place of its sizes."""
        runs = {}
        with contextlib.suppress(Exception):
            runner = session(model_of([self]))
            names = [output.name for output in runner.get_outputs()]
            for place, sizes in enumerate(SIZES):
                feed = self.feed(sizes)
                with contextlib.suppress(Exception):
                    runs[place] = feed | dict(zip(names, runner.run(None, feed), strict=True))
        return runs

    def __str__(self) -> str:
        weights = {w.name: numpy_helper.to_array(w) for w in self.weights}
        shown = {name: w.tolist() if w.size < 9 else w.shape for name, w in weights.items()}
        inputs = {name: shape for name, (shape, _, _) in self.inputs.items()}
        nodes = "; ".join(" ".join(onnx.printer.to_text(node).split()[1:]) for node in self.nodes)
        return f"opset {self.opset} {inputs} {shown} {nodes}".replace(self.suffix, "")


def model_of(cases: list[Case]) -> onnx.ModelProto:
    nodes = [node for case in cases for node in case.nodes]
    graph = helper.make_graph(
        nodes,
        "cases",
        [value for case in cases for value in case.declared_inputs()],
        [onnx.ValueInfoProto(name=name) for node in nodes for name in node.output if name],
        [weight for case in cases for weight in case.weights],
    )
    floats = {name for case in cases for name in case.float_outputs}
    for output in graph.output:
        if output.name in floats:
            output.type.tensor_type.elem_type = onnx.TensorProto.FLOAT
    opsets = {"": cases[0].opset, "com.microsoft": 1, "local": 1}
    return helper.make_model(
        graph,
        ir_version=10,
        opset_imports=[helper.make_opsetid(*opset) for opset in opsets.items()],
        functions=[function for case in cases for function in case.functions],
    )


def runs_of(cases: list[Case]) -> dict[Case, dict[int, Values]]:
    """Runs them in another process, since ONNX Runtime crashes on some. Those count as failed."""
    runs: list[dict[int, Values]] = []
    while len(runs) < len(cases):
        reading, writing = os.pipe()
        child = os.fork()
        if child == 0:
            try:
                faulthandler.disable()
                resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
                with open(writing, "wb") as pipe:
                    for case in cases[len(runs) :]:
                        pickle.dump(case.runs(), pipe)
                        pipe.flush()
            finally:
                os._exit(0)
        os.close(writing)
        with open(reading, "rb") as pipe, contextlib.suppress(EOFError, pickle.UnpicklingError):
            while True:
                runs.append(pickle.load(pipe))
        os.waitpid(child, 0)
        runs += [{}] * (len(runs) < len(cases))
    return dict(zip(cases, runs, strict=True))


class Statement:
    """What the program says of cases of one opset, with their sizes free or given."""

    def __init__(self, cases: list[Case], folder: Path, sizes: Sizes | None = None) -> None:
        model, path = model_of(cases), folder / "cases.onnx"
        onnx.save(model, path)
        named = {size.dim_param for value in model.graph.input for size in value.type.tensor_type.shape.dim}
        given = [f"--dim={name}={sizes[name[0]]}" for name in named if sizes and name.isidentifier()]
        told = json.loads(opscope("shapes", path, "--json", *given).stdout)
        problems = json.loads(opscope("check", path, "--json", *given, status=None).stdout)["problems"]
        self.values = {value["name"]: value for value in told["values"]}
        self.symbols, self.assumptions = told["symbols"], told["assumptions"]
        self.errors = [problem for problem in problems if problem["severity"] == "error"]

    def shape(self, case: Case, name: str) -> str | None:
        shape = self.values[name]["shape"]
        if shape is None:
            return None
        return ", ".join("?" if size is None else str(size).replace(case.suffix, "") for size in shape)

    def assumes_wrongly(self, case: Case, sizes: Sizes, symbols: Sizes, run: Values) -> bool:
        has_empty = any(np.size(value) == 0 for value in run.values() if not isinstance(value, list))
        for sentence in self.assumptions:
            if sentence.startswith("The kernel"):
                fails = not case.kernels_fit(sizes)
            elif "is reduced" in sentence:
                fails = has_empty and any(node.op_type.startswith(("Reduce", "Arg")) for node in case.nodes)
            elif "a Concat joins" in sentence:
                fails = has_empty and case.nodes[-1].op_type == "Concat"
            elif case.suffix not in sentence:
                fails = False
            elif found := re.match(r"(.*) and (.*) meet in a broadcast", sentence):
                fails = sorted(evaluate(size, symbols) for size in found.groups()) == [0, 1]
            elif found := re.match(r"(.*) is above zero", sentence):
                fails = evaluate(found[1], symbols) <= 0
            else:
                fails = has_empty and "runs at least once" in sentence
            if fails:
                return True
        return False

    def faults(self, case: Case, sizes: Sizes, run: Values) -> Iterator[str]:
        symbols = {
            name: run[origin["value"]].shape[origin["axis"]]
            for name, origin in self.symbols.items()
            if origin["value"] in run and origin["axis"] < run[origin["value"]].ndim
        }
        if self.assumes_wrongly(case, sizes, symbols, run):
            return
        for error in self.errors:
            # Such a model is at fault, though ONNX Runtime runs it while one of the tensors is empty.
            if "the axis that it joins" in error["message"] and 0 in symbols.values():
                continue
            if case.suffix in f"{error['node']} {error['message']}":
                yield f"a false error at {sizes}: {error['message']}"
        for name, real in run.items():
            if not isinstance(real, np.ndarray):
                continue
            shape, dtype = self.values[name]["shape"], self.values[name]["dtype"]
            if dtype not in (None, real.dtype.name.replace("object", "string")):
                yield f"{name} is stated as {dtype}, and is {real.dtype}"
            try:
                holds = shape is None or (
                    len(shape) == real.ndim
                    and all(
                        s is None or evaluate(s, symbols) == r for s, r in zip(shape, real.shape, strict=True)
                    )
                )
            except ZeroDivisionError:
                holds = False
            if not holds:
                yield f"{name} is stated as {shape}, and is {real.shape} at {sizes}"


def by_opset(cases: Iterable[Case]) -> Iterator[list[Case]]:
    for _, group in itertools.groupby(sorted(cases, key=lambda case: case.opset), lambda case: case.opset):
        yield list(group)


def faults_in(cases: Iterable[Case], folder: Path, given: Iterable[int] = (0, 2)) -> list[str]:
    """The first false statement about each case, with free sizes and with those at the `given` places."""
    faults: dict[Case, str] = {}
    for group in by_opset(cases):
        runs = runs_of(group)
        for fixed in (None, *given):
            statement = Statement(group, folder, None if fixed is None else SIZES[fixed])
            for case in group:
                for place, run in runs[case].items():
                    for fault in statement.faults(case, SIZES[place], run) if fixed in (None, place) else ():
                        faults.setdefault(case, f"{fault}: {case}")
    return list(faults.values())


def assert_table(table: Table, folder: Path, opset: int = 21, must_run: bool = True) -> None:
    """Each row's graph gets the shapes that the row has, and all that is stated of it is true."""
    cases, faults = [Case(opset) for _ in table], []
    results = [build(case) for case, (_, build) in zip(cases, table, strict=True)]
    statement, runs = Statement(cases, folder), runs_of(cases)
    for case, names, (wanted, _) in zip(cases, results, table, strict=True):
        shapes = [statement.shape(case, name) for name in ([names] if isinstance(names, str) else names)]
        if (stated := " | ".join(map(str, shapes))) != wanted:
            faults.append(f"stated as {stated}, and not as {wanted}: {case}")
        if must_run and not runs[case]:
            faults.append(f"does not run: {case}")
        found = (f for place, run in runs[case].items() for f in statement.faults(case, SIZES[place], run))
        faults += [f"{fault}: {case}" for fault in itertools.islice(found, 1)]
    assert not faults, "\n".join(faults)
