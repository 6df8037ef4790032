"""Shapes where ONNX Runtime departs from ONNX's specification, and through sequences, bodies and calls."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from onnx import TensorProto, helper
from random_shape_cases import CONDITION, COUNTER, FLOATS
from shape_cases import Case, Statement, Table, assert_table


def real(g: Case, symbol: str) -> str:
    return g.op("Cast", g.size(symbol), to=TensorProto.FLOAT)


def filled(g: Case, size: str) -> str:
    return g.op("ConstantOfShape", g.op("Max", g.op("Cast", size, to=TensorProto.INT64), [0]))


def rows(g: Case, *length: Any, **attributes: Any) -> str:
    return g.op("SplitToSequence", g.input("a b"), *length, **attributes)


def length_of(g: Case, sequence: str) -> str:
    return filled(g, g.op("Unsqueeze", g.op("SequenceLength", sequence), [0]))


def repeated(g: Case, times: Any, start: str, step: Callable[[str], str], held: Any = FLOATS) -> str:
    body = g.body(lambda _, goes_on, x: [goes_on, step(x)], COUNTER, CONDITION, held)
    return g.op("Loop", times, True, start, body=body)


def first_collected(g: Case, item: Callable[[str], str]) -> str:
    def step(sequence: str) -> str:
        return g.op("SequenceInsert", sequence, item(sequence))

    held = helper.make_sequence_type_proto(FLOATS)
    return g.op("SequenceAt", repeated(g, 3, g.op("SequenceEmpty"), step, held), 0)


def counted_twice(g: Case) -> list[str]:
    """Each call of a function has a count of its own."""
    nodes = [helper.make_node("NonZero", ["x"], ["y"])]
    opsets = [helper.make_opsetid("", g.opset)]
    g.functions.append(helper.make_function("local", "Count", ["x"], ["y"], nodes, opsets))
    return [g.op("local.Count", g.input("a", fill=fill)) for fill in (0, 1)]


DISPUTED: Table = [
    ("a, 3", lambda g: g.op("PRelu", g.input("a 1"), g.input("3"))),
    ("None", lambda g: g.op("ReduceSum", g.input("0 3"), [-1])),
    ("None", lambda g: g.op("ReduceSum", g.input("0 3"), noop_with_empty_axes=1)),
    ("0, 1", lambda g: g.op("ReduceSum", g.input("0 3"), [1])),
    ("c, ?, ?", lambda g: g.op("DFT", g.input("c a 2"), inverse=1, onesided=1)),
    ("? | ?", lambda g: g.ops(2, "Split", g.input("a"), num_outputs=3)),
    ("?", lambda g: g.op("Range", -0.1, 2.9, 1.0)),
    ("None", lambda g: g.op("SequenceAt", rows(g, 1, keepdims=0), 0)),
]

ARITHMETIC: Table = [
    ("a//b", lambda g: filled(g, g.op("Div", real(g, "a"), real(g, "b")))),
    # A division of floats by zero succeeds.
    ("?", lambda g: filled(g, g.op("Min", g.op("Floor", g.op("Div", real(g, "a"), real(g, "b-1"))), 5.0))),
    ("?", lambda g: filled(g, g.op("Mul", g.op("Reciprocal", real(g, "b-1")), 0.0))),
    ("min(a - 1, 1)", lambda g: filled(g, g.op("Sign", g.size("a-1")))),
]

SEQUENCES: Table = [
    ("a", lambda g: length_of(g, rows(g))),
    ("(a + 1)//2", lambda g: length_of(g, rows(g, 2))),
    ("a - 1", lambda g: length_of(g, g.op("SequenceErase", rows(g)))),
    (
        "a + 1, b",
        lambda g: g.op("ConcatFromSequence", g.op("SequenceInsert", rows(g), g.input("1 b")), axis=0),
    ),
    ("b, a", lambda g: g.op("ConcatFromSequence", rows(g, keepdims=0), axis=1, new_axis=1)),
    ("?, b", lambda g: g.op("SequenceAt", rows(g, 2), -1)),
]

BODIES: Table = [
    ("a + 2*b", lambda g: repeated(g, g.size("b"), g.input("a"), lambda x: g.op("Pad", x, [1, 1]))),
    ("c", lambda g: repeated(g, g.size("b"), g.input("a"), lambda _: g.input("c"))),
    ("a", lambda g: repeated(g, 0, g.input("a"), lambda _: g.input("c"))),
    ("a, b", lambda g: first_collected(g, lambda _: g.input("a b"))),
    ("?", lambda g: first_collected(g, lambda sequence: length_of(g, sequence))),
    ("1, v1_1 | 1, v4_1", counted_twice),
]


@pytest.mark.parametrize("table", [DISPUTED, ARITHMETIC, SEQUENCES, BODIES])
def test_shapes(table: Table, tmp_path: Path) -> None:
    assert_table(table, tmp_path)


@pytest.mark.parametrize(
    ("build", "assumed"),
    [
        (lambda g: g.op("ReduceSum", g.input("n 3"), [-1]), ["No tensor is empty"]),
        (lambda g: g.op("ArgMax", g.input("n 3"), axis=-1), ["No tensor is empty"]),
        (lambda g: g.op("ReduceSum", g.input("n 3"), [1]), []),
        (lambda g: g.op("ReduceSum", g.input("a 3"), [-1]), []),
        (lambda g: g.op("Concat", g.input("n a"), g.input("2 b"), axis=0), ["a Concat joins"]),
        (lambda g: g.op("Concat", g.input("n a"), g.input("n a"), axis=0), []),
        (lambda g: g.op("Concat", g.input("2 a"), g.input("n b"), axis=0), []),
        (
            lambda g: [g.op("Add", g.input("a"), g.input(size)) for size in ("a-1", "a//2", "a-1")],
            ["- 1 meet in a broadcast", "//2 meet in a broadcast"],
        ),
    ],
)
def test_assumptions(build: Callable[[Case], object], assumed: list[str], tmp_path: Path) -> None:
    case = Case()
    build(case)
    listed = [each for each in Statement([case], tmp_path).assumptions if "its name says" not in each]
    assert len(listed) == len(assumed), listed
    assert all(words in sentence for words, sentence in zip(assumed, listed, strict=True)), listed


def test_a_bound_without_elements_is_unknown(tmp_path: Path) -> None:
    case = Case()
    steps = case.op("Range", case.op("Reshape", np.zeros(0, np.int64), case.size("n")), 5, 1)
    assert Statement([case], tmp_path).shape(case, steps) == "?"


@pytest.mark.parametrize(("kind", "count", "more"), [("Pow", 30, [[64]]), ("Max", 1, [])])
def test_long_arithmetic_is_given_up(kind: str, count: int, more: list[Any], tmp_path: Path) -> None:
    case = Case()
    sizes = [case.op("Add", case.size(symbol), list(range(256))) for symbol in "abc"]
    operands = [case.op("Sum", *sizes), *more] if more else sizes * 1000
    results = [case.op(kind, *operands) for _ in range(count)]
    shown = case.op("ConstantOfShape", case.op("Gather", results[-1], [0]))
    assert Statement([case], tmp_path).shape(case, shown) == "?"


def test_a_long_permutation_is_checked_quickly(tmp_path: Path) -> None:
    case = Case()
    case.op("Transpose", case.op("local.Unknown"), perm=range(1_000_000, 0, -1))
    assert len(Statement([case], tmp_path).errors) > 0
