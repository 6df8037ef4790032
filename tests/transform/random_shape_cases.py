"""Families of random cases. Each function fills one case, which need not be able to run."""

from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np
from onnx import TensorProto, helper
from shape_cases import Case, evaluate

LARGEST = 2**63 - 1
FLOATS = helper.make_tensor_type_proto(TensorProto.FLOAT, None)
COUNTER = helper.make_tensor_type_proto(TensorProto.INT64, [])
CONDITION = helper.make_tensor_type_proto(TensorProto.BOOL, [])


def some(random: Random, **choices: list[Any]) -> dict[str, Any]:
    """Attributes, of which each may be left out."""
    return {name: random.choice(among) for name, among in choices.items() if random.random() < 0.6}


def any_shape(random: Random, rank: int, among: str = "a b c n 1 2 4") -> str:
    return " ".join(random.choices(among.split(), k=rank))


def window(case: Case, random: Random) -> None:
    kind = random.choice(
        [
            "Conv",
            "ConvTranspose",
            "MaxPool",
            "AveragePool",
            "LpPool",
            "ms.QLinearAveragePool",
            "ms.NhwcMaxPool",
        ]
    )
    case.opset = random.choice([10, 19, 22])
    kernel, size = random.randint(1, 4), random.choice("aab")
    attributes = some(random, strides=[[2, 1], [3, 1], [4, 1]])
    if kind != "ms.QLinearAveragePool" and (case.opset > 10 or kind not in ("AveragePool", "LpPool")):
        attributes |= some(random, dilations=[[1, 1], [2, 1], [3, 1]])
    if "Pool" in kind and (kind, case.opset) != ("LpPool", 10):
        attributes |= some(random, ceil_mode=[1])
    if random.random() < 0.4:
        attributes["auto_pad"] = random.choice(["SAME_UPPER", "SAME_LOWER", "VALID"])
    if "auto_pad" not in attributes or random.random() < 0.1:
        attributes["pads"] = [random.randrange(kernel), 0, random.randrange(kernel), 0]
    if kind == "ConvTranspose":
        attributes |= some(random, output_padding=[[1, 0]])
        if random.random() < 0.2:
            attributes["output_shape"] = [random.randint(3, 12), 2]
    span = (kernel - 1) * attributes.get("dilations", [1])[0] + 1
    padding = 0 if "auto_pad" in attributes else sum(attributes["pads"])
    case.kernels_fit = lambda sizes: evaluate(size, sizes) + padding >= span
    if "Conv" in kind:
        case.op(kind, case.input(f"c 2 {size} 2"), np.ones((2, 2, kernel, 1), np.float32), **attributes)
        return
    inputs: list[Any] = [
        case.input(
            f"c {size} 2 3" if "Nhwc" in kind else f"c 3 {size} 2", np.uint8 if "." in kind else np.float32
        )
    ]
    inputs += [1.0, np.uint8(0)] * 2 if "QLinear" in kind else []
    case.ops(2 if kind == "MaxPool" else 1, kind, *inputs, kernel_shape=[kernel, 1], **attributes)


def slices(case: Case, random: Random) -> None:
    def bound() -> Any:
        if random.random() < 0.6:
            return [random.choice([*range(-6, 7), 100, -100, 2**31 - 1, -(2**31), LARGEST, -LARGEST - 1])]
        return case.op("Sub", *random.sample([case.size(random.choice("abn")), [random.randint(0, 4)]], 2))

    data = case.input(random.choice("aan5") + " 2")
    for _ in range(random.randint(1, 2)):
        step = random.choice([1, 1, 2, 3, -1, -1, -2, LARGEST, -LARGEST, 0])
        data = case.op("Slice", data, bound(), bound(), [random.choice([0, -2])], [step] if step else bound())


def reshapes(case: Case, random: Random) -> None:
    shape = any_shape(random, random.randint(1, 3))
    sizes = [*shape.split(), *random.choices(["1", "2"], k=random.randint(0, 1))]
    if random.random() < 0.5:
        random.shuffle(sizes)
    target: list[Any] = [[0] if random.random() < 0.2 else case.size(size) for size in sizes]
    if random.random() < 0.7:
        target[random.randrange(len(target))] = [-1]
    case.op(
        "Reshape", case.input(shape), case.op("Concat", *target, axis=0), **some(random, allowzero=[0, 1])
    )


def resizes(case: Case, random: Random) -> None:
    case.opset = random.choice([7, 9, 10, 13, 19])
    data = case.input("1 2 " + any_shape(random, 2, "a b n 10 3"))
    scales = [1.0, 1.0, *random.choices([0.5, 0.7, 0.1, 1.0, 1.5, 2.0, 2.3, 1 / 3, 1.25], k=2)]
    if case.opset == 7:
        case.op("Upsample", data, scales=scales)
    elif case.opset < 11:
        case.op("Upsample" if case.opset == 9 else "Resize", data, scales)
    elif case.opset == 13:
        case.op("Resize", data, None, scales, **some(random, mode=["linear", "cubic"]))
    elif random.random() < 0.3:
        case.op("Resize", data, None, scales[2:], axes=random.choice([[2, 3], [3, 2], [-1, -2]]))
    else:
        wanted = case.op(
            "Concat", *(case.size(size) for size in any_shape(random, 2, "a c 3 7 n").split()), axis=0
        )
        policy = some(random, keep_aspect_ratio_policy=["not_larger", "not_smaller"])
        case.op("Resize", data, None, None, wanted, axes=random.choice([[2, 3], [3, 2], [-1, -2]]), **policy)


def layouts(case: Case, random: Random) -> None:
    case.opset = random.choice([13, 19])
    rank = random.randint(1, 3)
    data, axis = case.input(any_shape(random, rank)), random.randrange(-rank, rank)

    def other() -> str:
        return case.input(any_shape(random, random.choice([rank, rank, random.randint(0, 3)])))

    def counts(length: int) -> str:
        return case.op("Shape", case.input(any_shape(random, length, "a n 0 1 2")))

    keeps = some(random, keepdims=[0, 1])
    random.choice(
        [
            lambda: case.op(
                "Pad",
                data,
                random.choices(range(-2, 3), k=2 * rank),
                **some(random, mode=["edge", "reflect"]),
            ),
            lambda: case.op("Pad", data, counts(4), None, [axis, random.randrange(rank)]),
            lambda: case.ops(3, "Split", data, axis=axis, **({"num_outputs": 3} if case.opset > 13 else {})),
            lambda: case.ops(2, "Split", data, counts(2), axis=axis),
            lambda: case.op("Expand", data, counts(random.randint(1, 3))),
            lambda: case.op("Tile", data, counts(rank)),
            lambda: case.op(
                random.choice(["Add", "Max", "Sum", "Mean", "Pow", "PRelu", "MatMul"]), data, other()
            ),
            lambda: case.op("Where", case.op("IsNaN", data), other(), other()),
            lambda: case.op("Concat", data, other(), axis=axis),
            lambda: case.op("Flatten", data, axis=axis),
            lambda: case.op("Squeeze", data, *random.choice([[], [[axis]], [[]]])),
            lambda: case.op(
                "ReduceSum",
                data,
                random.choice([[axis], [], None]),
                **keeps,
                **some(random, noop_with_empty_axes=[1]),
            ),
            lambda: case.op(
                random.choice(["ReduceMax", "ReduceMean", "ReduceProd", "ReduceL2"]), data, **keeps
            ),
            lambda: case.op("ArgMax", data, axis=axis, **keeps),
            lambda: case.ops(2, "TopK", data, counts(1), axis=axis),
            lambda: case.ops(4, "Unique", data, **some(random, axis=[axis])),
            lambda: case.op(
                "Compress", data, random.choices([True, False], k=3), **some(random, axis=[axis])
            ),
            lambda: case.op("OneHot", case.op("Cast", data, to=7), counts(1), [0.0, 1.0], axis=axis),
            lambda: case.op(
                "GatherND",
                data,
                case.input(any_shape(random, rank - 1) + " 1", np.int64, 0),
                **some(random, batch_dims=[1]),
            ),
            lambda: case.op(
                "GatherElements", data, case.input(any_shape(random, rank), np.int64, 0), axis=axis
            ),
            lambda: case.ops(3, "LayerNormalization", data, other(), axis=axis),
            lambda: case.op("Gemm", data, other(), **some(random, transA=[1], transB=[1])),
        ]
    )()


def einsums(case: Case, random: Random) -> None:
    sizes = {"i": "a", "j": "b", "K": "n", "Z": "2", "...": random.choice(["", "c", "c 3"])}
    terms = [random.choices(list(sizes), k=random.randint(1, 3)) for _ in range(random.randint(1, 2))]
    shapes = [" ".join(sizes[index] if random.random() < 0.9 else "1" for index in term) for term in terms]
    used = sorted({index for term in terms for index in term})
    result = (
        "->" + "".join(random.sample(used, random.randint(0, len(used)))) if random.random() < 0.6 else ""
    )
    case.op("Einsum", *map(case.input, shapes), equation=",".join(map("".join, terms)) + result)


def arithmetic(case: Case, random: Random) -> None:
    wholes = [case.size(symbol) for symbol in "abn"]

    def whole() -> Any:
        return (
            random.choice(wholes[-4:]) if random.random() < 0.7 else [random.choice([-3, -1, 1, 2, 3, 4, 7])]
        )

    def real() -> Any:
        if random.random() < 0.4:
            return [random.choice([0.5, 2.0, 3.0, -1.5, 0.1, 0.75, 7.0])]
        return case.op("Cast", whole(), to=TensorProto.FLOAT)

    def condition() -> str:
        holds = case.op(random.choice(["Equal", "Less", "Greater", "LessOrEqual"]), whole(), whole())
        if random.random() < 0.3:
            return case.op(
                random.choice(["And", "Or", "Xor"]), holds, case.op("Cast", whole(), to=TensorProto.BOOL)
            )
        return case.op("Not", holds) if random.random() < 0.2 else holds

    def divisor() -> Any:
        # A runtime may crash on an integer division by zero.
        given = whole()
        return case.op("Max", given, [1]) if isinstance(given, str) else given

    def through_floats() -> str:
        value = real()
        for _ in range(random.randint(1, 3)):
            value = case.op(random.choice(["Add", "Sub", "Mul", "Div", "Div", "Min", "Max"]), value, real())
            if random.random() < 0.4:
                value = case.op(random.choice(["Floor", "Ceil", "Neg", "Abs", "Round", "Reciprocal"]), value)
        return case.op("Cast", value, to=TensorProto.INT64)

    def through_range() -> str:
        ramp = case.op("Range", *(case.op("Squeeze", each) for each in (whole(), whole(), divisor())))
        ramp = case.op(random.choice(["Add", "Sub"]), ramp, whole())
        return random.choice(
            [
                lambda: case.op("Shape", ramp),
                lambda: case.op("ReduceMax", case.op("Slice", ramp, whole(), whole())),
                lambda: case.op("Gather", ramp, whole()),
            ]
        )()

    def float_range() -> str:
        step = random.choice([0.5, 1.0, 3.0, -1.5, 0.1])
        return case.op(
            "Shape", case.op("Range", case.op("Squeeze", real()), case.op("Squeeze", real()), step)
        )

    steps: list[Callable[[], str]] = [
        *[lambda: case.op(random.choice(["Add", "Sub", "Mul", "Min", "Max"]), whole(), whole())] * 4,
        *[lambda: case.op("Div", whole(), divisor()), through_floats] * 2,
        lambda: case.op("Mod", whole(), divisor(), fmod=random.randint(0, 1)),
        lambda: case.op(random.choice(["Neg", "Abs", "Sign"]), whole()),
        lambda: case.op("Where", condition(), whole(), whole()),
        lambda: case.op("Cast", condition(), to=TensorProto.INT64),
        lambda: case.op("Clip", whole(), case.op("Squeeze", whole()), case.op("Squeeze", whole())),
        through_range,
        float_range,
    ]
    for _ in range(random.randint(2, 6)):
        wholes.append(random.choice(steps)())
        shown = case.op("Clip", case.op("Add", wholes[-1], [20]), 0, 500)
        case.op("ConstantOfShape", shown)


def sequences(case: Case, random: Random) -> None:
    def item() -> str:
        return case.input(any_shape(random, 1) + " b")

    def position() -> Any:
        return random.choice([None, 0, -1, 1, case.input("", np.int64, 0)])

    lengths = random.choice([None, None, 2, [1, 3], case.op("Squeeze", case.size("c"))])
    sequence = random.choice(
        [
            lambda: case.op("SequenceEmpty"),
            lambda: case.op("SequenceConstruct", item(), item()),
            lambda: case.op("SplitToSequence", item(), lengths, **some(random, keepdims=[0], axis=[1])),
        ]
    )()
    for _ in range(random.randint(0, 2)):
        sequence = random.choice(
            [
                lambda held: case.op("SequenceInsert", held, item(), position()),
                lambda held: case.op("SequenceErase", held, position()),
                lambda held: case.op(
                    "SequenceMap", held, body=case.body(lambda x: [changed(case, random, x, 0)], FLOATS)
                ),
            ]
        )(sequence)
    case.op("ConstantOfShape", case.op("Unsqueeze", case.op("SequenceLength", sequence), [0]))
    if random.random() < 0.5:
        case.op("SequenceAt", sequence, position() or 0)
    else:
        case.op("ConcatFromSequence", sequence, axis=random.choice([0, -1]), **some(random, new_axis=[1]))


def changed(case: Case, random: Random, x: str, depth: int) -> str:
    """Another float matrix, made from `x` by one operator or by bodies that nest `depth` deep."""

    def inner(y: str) -> str:
        for _ in range(random.randint(1, 2)):
            y = changed(case, random, y, depth - 1)
        return y

    def length(y: str) -> str:
        return case.op("Gather", case.op("Shape", y), 0)

    def branch() -> str:
        holds = random.choice([case.op("Less", length(x), 4), case.input("", bool, "a%2"), True])
        bodies = {name: case.body(lambda: [inner(x)]) for name in ("then_branch", "else_branch")}
        return case.op("If", holds, **bodies)

    def loop() -> str:
        def step(count: str, goes_on: str, y: str) -> list[str]:
            goes_on = case.op("Less", count, 1) if random.random() < 0.3 else goes_on
            return [goes_on, inner(y), case.op("Shape", y) if random.random() < 0.5 else inner(x)]

        times = random.choice([0, 1, 2, case.op("Min", length(x), 3), case.input("", np.int64, "b%3")])
        starts = random.choice([True, True, None, case.input("", bool, "c%2")])
        return case.ops(2, "Loop", times, starts, x, body=case.body(step, COUNTER, CONDITION, FLOATS))[0]

    def scan() -> str:
        body = case.body(lambda y, row: [y, inner(case.op("Unsqueeze", row, [0]))], FLOATS, FLOATS)
        axes = some(random, scan_input_axes=[[1]], scan_output_axes=[[1], [-1]])
        return case.op("Flatten", case.ops(2, "Scan", x, x, body=body, num_scan_inputs=1, **axes)[1])

    def collect() -> str:
        held = helper.make_sequence_type_proto(FLOATS)
        body = case.body(
            lambda _, on, y: [on, case.op("SequenceInsert", y, inner(x))], COUNTER, CONDITION, held
        )
        sequence = case.op("Loop", random.choice([2, length(x)]), True, case.op("SequenceEmpty"), body=body)
        return case.op(
            "Flatten", case.op("ConcatFromSequence", sequence, axis=0, **some(random, new_axis=[1]))
        )

    if depth > 0 and random.random() < 0.8:
        return random.choice([branch, branch, loop, loop, scan, collect])()
    return random.choice(
        [
            lambda: case.op("Relu", x),
            lambda: case.op("Transpose", x),
            lambda: case.op("Pad", x, [1, 0, 0, 0]),
            lambda: case.op("Slice", x, [1], [LARGEST]),
            lambda: case.op("Slice", x, [0], [3]),
            lambda: case.op("ReduceSum", x, [0]),
            lambda: case.op("Cast", case.op("NonZero", case.op("ReduceSum", x, [1])), to=TensorProto.FLOAT),
        ]
    )()


def bodies(case: Case, random: Random) -> None:
    changed(case, random, case.input(any_shape(random, 2, "a b n 2")), 2)


FAMILIES = [window, slices, reshapes, resizes, layouts, einsums, arithmetic, sequences, bodies]


def random_cases(family: Callable[[Case, Random], None], count: int, seed: int = 1) -> list[Case]:
    random, cases = Random(seed), [Case() for _ in range(count)]
    for case in cases:
        family(case, random)
    return cases
