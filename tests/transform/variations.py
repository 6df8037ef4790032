"""Small random models that spell what a ready rule looks for, or something that only looks like it."""

import math
import random
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper


class Variation:
    """A model of one input x and one output y, made by chance."""

    def __init__(self, seed: str, opsets: Sequence[int], dtypes: Sequence[str]) -> None:
        self.chance = random.Random(seed)
        self.opset = self.chance.choice(opsets)
        self.dtype = np.dtype(self.chance.choice(dtypes))
        # Equal sizes let a mean or a scale over the wrong axis broadcast all the same.
        sizes = self.chance.choice([[3], [2, 3, 4], [1, 2, 3]])
        self.shape = [self.chance.choice(sizes) for _ in range(self.chance.choice([0, 1, 2, 2, 3, 3, 4, 7]))]
        self.nodes: list[onnx.NodeProto] = []
        self.weights: list[onnx.TensorProto] = []
        self.functions: list[onnx.FunctionProto] = []
        self.overrides: dict[str, Any] = {}
        self.is_faithful = self.chance.random() < 0.4
        #: Whether nothing was done that gives a rule cause to pass it over.
        self.is_plain = True

    def strays(self, likelihood: float = 0.1) -> bool:
        if self.is_faithful or self.chance.random() >= likelihood:
            return False
        self.is_plain = False
        return True

    def one_of(self, *spellings: Callable[[], str]) -> str:
        return self.chance.choice(spellings)()

    def op(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def either_way(self, kind: str, first: str, second: str) -> str:
        return self.op(kind, *self.chance.sample([first, second], 2))

    def plus(self, first: str, second: str) -> str:
        return self.either_way(self.chance.choice(["Add", "Add", "Sum"]), first, second)

    def times(self, first: str, second: str) -> str:
        return self.either_way("Mul", first, second)

    def maybe_local(self, kind: str, x: str, **attributes: Any) -> str:
        """The operator, or a function of its name that does something else."""
        if not self.strays():
            return self.op(kind, x, **attributes)
        body = [helper.make_node("Add", ["a", "a"], ["b"])]
        opsets = [helper.make_opsetid("", self.opset)]
        if all(function.name != kind for function in self.functions):
            self.functions.append(helper.make_function("local", kind, ["a"], ["b"], body, opsets))
        return self.op(kind, x, domain="local")

    def constant(self, elements: Any) -> str:
        if self.chance.random() < 0.5:
            return self.op("Constant", value=numpy_helper.from_array(elements))
        self.weights.append(numpy_helper.from_array(elements, f"w{len(self.weights)}"))
        return self.weights[-1].name

    def weight(self, shape: Sequence[int]) -> str:
        elements = [self.chance.uniform(0.5, 2) for _ in range(math.prod(shape))]
        return self.constant(np.array(elements, self.dtype).reshape(shape))

    def number(self, wanted: float, may_be_cast: bool = False) -> str:
        if self.strays(0.05):
            wanted *= self.chance.choice([0.9992, 1.0008, 2])
        shape = [1] * self.chance.randint(1, len(self.shape) + 2) if self.strays() else []
        if self.strays(0.05):
            self.weights.append(
                numpy_helper.from_array(np.full(shape, wanted, self.dtype), f"w{len(self.weights)}")
            )
            self.overrides[self.weights[-1].name] = np.full(shape, wanted + 1, self.dtype)
            return self.weights[-1].name
        if may_be_cast and self.opset >= 15 and self.chance.random() < 0.2:
            stored = "float16" if self.strays() else "float32"
            return self.op("CastLike", self.constant(np.full(shape, wanted, stored)), "x")
        return self.constant(np.full(shape, wanted, self.dtype))

    def model(self) -> onnx.ModelProto:
        """The last node gives y, whose type is left to inference."""
        element = helper.np_dtype_to_tensor_dtype(self.dtype)
        declared: list[int | str] | None = [
            f"n{axis}"
            if self.chance.random() < 0.3 and (axis == 0 < len(self.shape) - 2 or self.strays())
            else size
            for axis, size in enumerate(self.shape)
        ]
        inputs = [helper.make_tensor_value_info("x", element, None if self.strays() else declared)]
        inputs += [
            helper.make_tensor_value_info(name, element, fed.shape) for name, fed in self.overrides.items()
        ]
        self.nodes[-1].output[0] = "y"
        graph = helper.make_graph(self.nodes, "main", inputs, [onnx.ValueInfoProto(name="y")], self.weights)
        opsets = [helper.make_opsetid("", self.opset), helper.make_opsetid("local", 1)]
        model = helper.make_model(graph, opset_imports=opsets, ir_version=10, functions=self.functions)
        model.graph.output[0].CopyFrom(onnx.shape_inference.infer_shapes(model).graph.output[0])
        return model

    def feed(self) -> dict[str, Any]:
        elements = [self.chance.gauss(0, 2) for _ in range(math.prod(self.shape))]
        return {"x": np.array(elements).astype(self.dtype).reshape(self.shape), **self.overrides}


def erf_gate(made: Variation) -> str:
    narrowed = made.one_of(
        lambda: made.op("Div", "x", made.number(math.sqrt(2))),
        lambda: made.op("Div", "x", made.op("Sqrt", made.number(2, True))),
        lambda: made.times("x", made.number(math.sqrt(0.5))),
    )
    return made.maybe_local("Erf", narrowed)


def tanh_gate(made: Variation) -> str:
    made.is_plain = made.is_plain and bool(made.shape)
    small = made.number(0.044715, True)
    if made.chance.random() < 0.3:
        scale = made.op("Sqrt", made.number(2 / math.pi, True))
    else:
        scale = made.number(math.sqrt(2 / math.pi))
    if made.chance.random() < 0.3:
        inner = made.times(
            made.times("x", scale), made.plus(made.number(1), made.times(made.times("x", small), "x"))
        )
    else:
        is_power = made.chance.random() < 0.5
        cube = (
            made.op("Pow", "x", made.number(3, True)) if is_power else made.times(made.times("x", "x"), "x")
        )
        inner = made.times(made.plus("x", made.times(cube, small)), scale)
    return made.maybe_local("Tanh", inner)


def gelu(*gates: Callable[[Variation], str]) -> Callable[[Variation], object]:
    def spell(made: Variation) -> object:
        gate = made.plus(made.chance.choice(gates)(made), made.number(1, True))
        return made.one_of(
            lambda: made.times(made.times("x", gate), made.number(0.5, True)),
            lambda: made.times(made.times("x", made.number(0.5, True)), gate),
            lambda: made.times("x", made.times(gate, made.number(0.5, True))),
            lambda: made.op("Div", made.times("x", gate), made.number(2, True)),
        )

    return spell


def mean(made: Variation, x: str, axes: list[int]) -> str:
    rank = len(made.shape)
    if made.strays(0.15):
        axes = made.chance.sample(range(rank), made.chance.randint(0, rank))
    axes = [axis - rank * made.chance.randint(0, 1) for axis in made.chance.sample(axes, len(axes))]
    attributes = {"keepdims": 0} if made.strays() else made.chance.choice([{}, {"keepdims": 1}])
    if made.opset < 18:
        return made.op("ReduceMean", x, **attributes, **({"axes": axes} if axes else {}))
    if not axes and made.chance.random() < 0.5:
        attributes["noop_with_empty_axes"] = 1
    return made.op("ReduceMean", x, made.constant(np.array(axes, np.int64)), **attributes)


def layer_norm(made: Variation) -> None:
    made.shape = made.shape or [4]
    rank = len(made.shape)
    axes = list(range(made.chance.randrange(rank > 2, rank), rank))
    spanned = made.shape[axes[0] :]
    made.is_plain = 1 not in spanned and made.dtype != np.float64
    if made.strays(0.3):
        wider = [3 if size == 1 else size for size in spanned]
        spanned = made.chance.choice([[], spanned[1:], [1, *spanned], made.shape, [2, *made.shape], wider])
    centred = made.op("Sub", "x", mean(made, "x", axes))
    square = (
        made.op("Pow", centred, made.number(2))
        if made.chance.random() < 0.5
        else made.times(centred, centred)
    )
    epsilon = made.weight(made.shape[-1:]) if made.strays() else made.number(made.chance.choice([1e-2, 0.3]))
    spread = made.op("Sqrt", made.either_way("Add", mean(made, square, axes), epsilon))
    normal = made.one_of(
        lambda: made.op("Div", centred, spread),
        lambda: made.times(centred, made.op("Reciprocal", spread)),
        lambda: made.times(centred, made.op("Div", made.number(1), spread)),
    )
    scaled = made.times(normal, made.weight(spanned))
    if made.chance.random() < 0.7:
        made.either_way(
            "Add", scaled, made.weight(made.chance.choice([spanned, spanned, [], [2, *made.shape]]))
        )


def silu(made: Variation) -> None:
    made.times("x", made.maybe_local("Sigmoid", made.op("Neg", "x") if made.strays() else "x"))


def transposes(made: Variation) -> None:
    made.shape = [made.chance.choice([2, 2, 3]) for _ in range(made.chance.choice([1, 2, 3, 4, 9]))]
    axes = range(len(made.shape))
    first = made.chance.choice([list(reversed(axes)), made.chance.sample(axes, len(axes))])
    second = made.chance.sample(axes, len(axes)) if made.strays(0.7) else [first.index(axis) for axis in axes]
    x = "x"
    for perm in (first, second):
        is_implied = perm == list(reversed(axes)) and made.chance.random() < 0.6
        x = made.maybe_local("Transpose", x, **({} if is_implied else {"perm": perm}))
    made.op("Abs", x)


def cast(made: Variation) -> None:
    to = (
        np.dtype(made.chance.choice(["float16", "float32", "int32", "int64"]))
        if made.strays(0.7)
        else made.dtype
    )
    if made.opset >= 15 and made.chance.random() < 0.5:
        made.op("Abs", made.op("CastLike", "x", made.constant(np.zeros([2], to))))
    else:
        made.op("Abs", made.maybe_local("Cast", "x", to=helper.np_dtype_to_tensor_dtype(to)))


def identity(made: Variation) -> None:
    x = made.op("Abs", "x")
    for _ in range(made.chance.randint(1, 3)):
        x = made.maybe_local("Identity", x)
    if made.chance.random() < 0.5:
        made.op("Neg", x)
