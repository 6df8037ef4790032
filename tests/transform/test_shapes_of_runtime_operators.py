"""The rules for ONNX Runtime's own operators, against its CPU kernels."""

from pathlib import Path
from typing import Any

import numpy as np
from shape_cases import Case, Table, assert_table

U8, I8, I32, I64 = np.uint8, np.int8, np.int32, np.int64
SCALED = (1.0, U8(0))


def ones(*shape: int, dtype: Any = np.float32) -> Any:
    return np.ones(shape, dtype)


def grouped(
    g: Case, length: str, past: str | None, total: str, packed: bool = False, **more: Any
) -> list[str]:
    """GroupQueryAttention with 4 heads in 2 groups, each 8 wide."""
    inputs = [g.input(f"1 {length} 64"), None, None]
    if not packed:
        inputs = [g.input(f"1 {length} {width}") for width in (32, 16, 16)]
    inputs += [past and g.input(f"1 2 {past} 8") for _ in range(2)]
    inputs += [g.input("1", I32, f"{total}-1"), g.op("Cast", g.op("Size", g.input(total)), to=6)]
    return g.ops(3 + len(more), "ms.GroupQueryAttention", *inputs, num_heads=4, kv_num_heads=2, **more)


def heads(g: Case, count: int, *shapes: str | None) -> list[str]:
    inputs = [shape and g.input(shape) for shape in shapes]
    outputs = g.ops(count, "ms.MultiHeadAttention", *inputs, num_heads=2)
    g.float_outputs += outputs
    return outputs


def shared_cache(g: Case, kind: str, **more: Any) -> list[str]:
    inputs = [*(g.input("c 1 8") for _ in range(3)), None, None, *(g.input("c 2 a+4 4") for _ in range(2))]
    inputs.append(np.array([2], I32))
    if kind == "MultiHeadAttention":
        inputs = [*inputs[:3], None, *inputs[3:], g.input("c 1 a+4", I32, 0)]
    g.float_outputs += g.ops(4, f"ms.{kind}", *inputs, num_heads=2, **more)
    return g.float_outputs


ATTENTION: Table = [
    ("c, a, 8", lambda g: g.op("ms.Attention", g.input("c a 6"), ones(6, 24), ones(24), num_heads=2)),
    (
        "c, a, 4",
        lambda g: g.op(
            "ms.Attention", g.input("c a 6"), ones(6, 20), ones(20), num_heads=2, qkv_hidden_sizes=[8, 8, 4]
        ),
    ),
    (
        "c, a, 8 | 2, c, 2, a, 4",
        lambda g: g.ops(2, "ms.Attention", g.input("c a 6"), ones(6, 24), ones(24), num_heads=2),
    ),
    (
        "c, a, 8 | 2, c, 2, a + b, 4",
        lambda g: g.ops(
            2,
            "ms.Attention",
            g.input("c a 6"),
            ones(6, 24),
            ones(24),
            None,
            g.input("2 c 2 b 4"),
            num_heads=2,
        ),
    ),
    (
        "c, a, 8 | 2, c, 2, a + b, 4",
        lambda g: g.ops(
            2,
            "ms.QAttention",
            g.input("c a 8", U8),
            ones(8, 24, dtype=U8),
            ones(24),
            1.0,
            1.0,
            None,
            U8(0),
            U8(0),
            g.input("2 c 2 b 4"),
            num_heads=2,
        ),
    ),
    ("c, a, 12", lambda g: heads(g, 1, "c a 8", "c b 8", "c b 12")),
    ("c, a, 8 | c, 2, b, 4 | c, 2, b, 4 | c, 2, a, b", lambda g: heads(g, 4, "c a 8", "c b 8", "c b 8")),
    ("c, a, 12 | c, 2, b, 4 | c, 2, b, 6", lambda g: heads(g, 3, "c a 8", "c b 8", "c b 12")),
    ("c, a, 8", lambda g: heads(g, 1, "c a 8", "c 2 b 4", "c 2 b 4")),
    ("c, a, 8 | c, 2, b, 4 | c, 2, b, 4 | c, 2, a, b", lambda g: heads(g, 4, "c a 8", "c 2 b 4", "c 2 b 4")),
    (
        "c, a, 8 | c, 2, a + b, 4 | c, 2, a + b, 4 | c, 2, a, a + b",
        lambda g: heads(g, 4, *["c a 8"] * 3, *[None] * 3, *["c 2 b 4"] * 2),
    ),
    (
        "c, 1, 8 | c, 2, a + 4, 4 | c, 2, a + 4, 4 | c, 2, 1, ?",
        lambda g: shared_cache(g, "MultiHeadAttention"),
    ),
    (
        "c, 1, 8 | c, 2, a + 4, 4 | c, 2, a + 4, 4 | c, 2, 1, ?",
        lambda g: shared_cache(
            g, "DecoderMaskedMultiHeadAttention", past_present_share_buffer=1, output_qk=1
        ),
    ),
    ("1, a, 32 | 1, 2, a, 8 | 1, 2, a, 8", lambda g: grouped(g, "a", None, "a")),
    ("1, a, 32 | 1, 2, a, 8 | 1, 2, a, 8", lambda g: grouped(g, "a", None, "a", packed=True)),
    (
        "1, a, 32 | 1, 2, a + b, 8 | 1, 2, a + b, 8 | 1, 4, a, a + b",
        lambda g: grouped(g, "a", "b", "a+b", qk_output=1),
    ),
    (
        "1, 1, 32 | 1, 2, a + 5, 8 | 1, 2, a + 5, 8 | 1, 4, 1, a + 1",
        lambda g: grouped(g, "1", "a+5", "a+1", qk_output=1),
    ),
    (
        "c, a, 12 | c, 2, 4, 6",
        lambda g: g.ops(
            2,
            "ms.LinearAttention",
            g.input("c a 8"),
            g.input("c a 8"),
            g.input("c a 12"),
            q_num_heads=2,
            kv_num_heads=2,
            update_rule="linear",
        ),
    ),
    (
        "c, a, 24 | c, 2, 4, 6",
        lambda g: g.ops(
            2,
            "ms.LinearAttention",
            g.input("c a 16"),
            g.input("c a 8"),
            g.input("c a 12"),
            q_num_heads=4,
            kv_num_heads=2,
            update_rule="linear",
        ),
    ),
    (
        "c, a, 12 | c, 2, 4, 6",
        lambda g: g.ops(
            2,
            "ms.LinearAttention",
            g.input("c a 4"),
            g.input("c a 4"),
            g.input("c a 12"),
            q_num_heads=1,
            kv_num_heads=2,
            update_rule="linear",
        ),
    ),
    (
        "c, a, 8",
        lambda g: g.op(
            "ms.RotaryEmbedding", g.input("c a 8"), g.input("c a", I64, 0), ones(16, 2), ones(16, 2)
        ),
    ),
]

PRODUCTS: Table = [
    (
        "c, a, 5",
        lambda g: g.op(
            "ms.MatMulNBits",
            g.input("c a 20"),
            ones(5, 2, 8, dtype=U8),
            ones(10),
            K=20,
            N=5,
            bits=4,
            block_size=16,
        ),
    ),
    (
        "5",
        lambda g: g.op(
            "ms.MatMulNBits",
            g.input("16"),
            ones(5, 1, 8, dtype=U8),
            ones(5),
            K=16,
            N=5,
            bits=4,
            block_size=16,
        ),
    ),
    (
        "a, 4",
        lambda g: g.op(
            "ms.MatMulBnb4",
            g.input("a 16"),
            ones(32, dtype=U8),
            ones(4),
            K=16,
            N=4,
            block_size=16,
            quant_type=1,
        ),
    ),
    (
        "a, 16",
        lambda g: g.op(
            "ms.MatMulBnb4",
            g.input("a 4"),
            ones(32, dtype=U8),
            ones(4),
            K=16,
            N=4,
            block_size=16,
            quant_type=1,
            transB=0,
        ),
    ),
    ("a, b", lambda g: g.op("ms.QGemm", g.input("a 3", U8), *SCALED, g.input("b 3", U8), *SCALED, transB=1)),
    (
        "a, b",
        lambda g: g.op(
            "ms.QGemm", g.input("3 a", U8), *SCALED, g.input("3 b", U8), *SCALED, None, *SCALED, transA=1
        ),
    ),
    ("a, b", lambda g: g.op("ms.QGemm", g.input("a 3", U8), *SCALED, g.input("3 b", U8), *SCALED, None, 1.0)),
    ("a, b", lambda g: g.op("ms.FusedGemm", g.input("a 3"), g.input("b 3"), transB=1, activation="Relu")),
    ("c, a, b", lambda g: g.op("ms.FusedMatMul", g.input("c 3 a"), g.input("b 3"), transA=1, transB=1)),
    (
        "c, 2, a, b",
        lambda g: g.op(
            "ms.FusedMatMul", g.input("a c 2 3"), g.input("b c 2 3"), transBatchA=1, transBatchB=1, transB=1
        ),
    ),
    ("b", lambda g: g.op("ms.TransposeMatMul", g.input("3"), g.input("3 b"), transA=1)),
    ("c, a, 4", lambda g: g.op("ms.DynamicQuantizeMatMul", g.input("c a 3"), ones(3, 4, dtype=U8), *SCALED)),
    (
        "c, a, 4",
        lambda g: g.op("ms.MatMulIntegerToFloat", g.input("c a 3", U8), ones(3, 4, dtype=I8), 1.0, 1.0),
    ),
    ("a, 4", lambda g: g.op("ms.MatMulInteger16", g.input("a 3", np.int16), ones(3, 4, dtype=np.int16))),
    ("a, b", lambda g: g.op("ms.CDist", g.input("a 3"), g.input("b 3"), metric="euclidean")),
    (
        "a, 1, c, 2 | 1, c, 2 | 1, c, 2",
        lambda g: g.ops(
            3,
            "ms.DynamicQuantizeLSTM",
            g.input("a c 3"),
            ones(1, 3, 8, dtype=U8),
            ones(1, 2, 8, dtype=U8),
            *[None] * 5,
            *[ones(1), ones(1, dtype=U8)] * 2,
            hidden_size=2,
        ),
    ),
    (
        "a, 8",
        lambda g: g.op("ms.MoE", g.input("a 8"), g.input("a 2"), ones(2, 4, 8), None, ones(2, 8, 4), k=1),
    ),
]

WINDOWS: Table = [
    (
        "c, 4, (a + 1)//2, b",
        lambda g: g.op(
            "ms.FusedConv",
            g.input("c 2 a b"),
            ones(4, 2, 3, 1),
            pads=[1, 0, 1, 0],
            strides=[2, 1],
            activation="Relu",
        ),
    ),
    (
        "c, (a + 1)//2, b, 4",
        lambda g: g.op(
            "ms.QLinearConv",
            g.input("c a b 2", U8),
            *SCALED,
            ones(4, 2, 3, 1, dtype=U8),
            *SCALED * 2,
            pads=[1, 0, 1, 0],
            strides=[2, 1],
            channels_last=1,
        ),
    ),
    (
        "c, (a + 1)//2, b, 2",
        lambda g: g.op(
            "ms.QLinearAveragePool",
            g.input("c a b 2", U8),
            *SCALED * 2,
            kernel_shape=[1, 1],
            strides=[2, 1],
            channels_last=1,
        ),
    ),
    (
        "c, 1, 1, 2",
        lambda g: g.op("ms.QLinearGlobalAveragePool", g.input("c a b 2", U8), *SCALED * 2, channels_last=1),
    ),
    ("c, 2, 1, 1", lambda g: g.op("ms.QLinearGlobalAveragePool", g.input("c 2 a b", U8), *SCALED * 2)),
    (
        "1, 1, (a + 1)//2, b",
        lambda g: g.op(
            "ms.MaxpoolWithMask",
            g.input("1 1 a b"),
            g.input("1 1 a b", I32),
            kernel_shape=[1, 1],
            strides=[2, 1],
        ),
    ),
    (
        "c, 3, 2*a - 1, b + 2",
        lambda g: g.op(
            "ms.ConvTransposeWithDynamicPads",
            g.input("c 2 a b"),
            ones(2, 3, 3, 3),
            [1, 0, 1, 0],
            strides=[2, 1],
        ),
    ),
    ("c, 4, a | c, 4, 2", lambda g: g.ops(2, "ms.CausalConvWithState", g.input("c 4 a"), ones(4, 1, 3))),
    ("c, 2, b, 3", lambda g: g.op("ms.GridSample", g.input("c 2 a 4"), g.input("c b 3 2"))),
    (
        "b, 2, 3, 5",
        lambda g: g.op(
            "ms.CropAndResize",
            g.input("c 2 a 4"),
            g.input("b 4"),
            g.input("b", I32, 0),
            np.array([3, 5], I32),
        ),
    ),
    ("c, (a + 1)//2, 3", lambda g: g.op("ms.UnfoldTensor", g.input("c a+2"), size=3, step=2)),
]

OTHERS: Table = [
    (
        "a, b, 32",
        lambda g: g.op(
            "ms.GatherBlockQuantized", ones(5, 16, dtype=U8), g.input("a b", I64), ones(5, 2), block_size=16
        ),
    ),
    (
        "a, 16",
        lambda g: g.op(
            "ms.GatherBlockQuantized",
            ones(5, 16, dtype=U8),
            g.input("a", I64),
            ones(5, 1, dtype=np.float16),
            block_size=16,
            bits=8,
        ),
    ),
    (
        "c, a, 4 | c, a, 4",
        lambda g: g.ops(4, "ms.SkipLayerNormalization", g.input("c a 4"), g.input("a 4"), ones(4))[::3],
    ),
    (
        "a, 4 | a, 4",
        lambda g: g.ops(4, "ms.SkipSimplifiedLayerNormalization", g.input("a 4"), g.input("a 4"), ones(4))[
            ::3
        ],
    ),
    ("c, a, 4 | c, a, 1", lambda g: g.ops(2, "SimplifiedLayerNormalization", g.input("c a 4"), ones(4))),
    (
        "c, a, 4 | c | c, a, 4",
        lambda g: g.ops(
            3,
            "ms.EmbedLayerNormalization",
            g.input("c a", I32),
            None,
            ones(3, 4),
            ones(16, 4),
            None,
            ones(4),
            ones(4),
            g.input("c a", I32),
        ),
    ),
    (
        "c, a, 4 | c",
        lambda g: g.ops(
            2,
            "ms.QEmbedLayerNormalization",
            g.input("c a", I32),
            g.input("c a", I32),
            *[ones(16, 4, dtype=U8)] * 3,
            *[ones(4, dtype=U8)] * 2,
            g.input("c a", I32),
            *[1.0] * 5,
            *[U8(0)] * 5,
        ),
    ),
    *[
        ("a, 4", lambda g, kind=kind: g.op(f"ms.{kind}", g.input("a 4")))
        for kind in ("Gelu", "FastGelu", "QuickGelu", "Trilu")
    ],
    ("a, 4", lambda g: g.op("ms.BiasGelu", g.input("a 4"), ones(4))),
    ("a, 1, 1", lambda g: g.op("ms.Inverse", g.input("a 1 1"))),
    *[
        ("a, 4", lambda g, kind=kind: g.op(f"ms.QLinear{kind}", g.input("a 4", U8), *SCALED * 2))
        for kind in ("LeakyRelu", "Sigmoid")
    ],
    ("a, 4", lambda g: g.op("ms.QLinearSoftmax", g.input("a 4", U8), *SCALED * 2, opset=13)),
    *[
        (
            "a, b",
            lambda g, kind=kind: g.op(
                f"ms.QLinear{kind}", g.input("a 1", U8), *SCALED, g.input("b", U8), *SCALED * 2
            ),
        )
        for kind in ("Add", "Mul")
    ],
    (
        "c, a, b",
        lambda g: g.op(
            "ms.QLinearWhere",
            g.input("c 1 1", bool),
            g.input("a 1", U8),
            *SCALED,
            g.input("b", U8),
            *SCALED * 2,
        ),
    ),
    (
        "c, a + b",
        lambda g: g.op(
            "ms.QLinearConcat", *SCALED, g.input("c a", U8), *SCALED, g.input("c b", U8), *SCALED, axis=-1
        ),
    ),
    (
        "a",
        lambda g: g.op(
            "ms.DequantizeLinear", g.op("ms.QuantizeLinear", g.input("a"), 1.0, np.int16(0)), 1.0, np.int16(0)
        ),
    ),
    ("c, 5", lambda g: g.op("ms.NGramRepeatBlock", g.input("c a", I64), g.input("c 5"), ngram_size=2)),
    ("b, c", lambda g: g.op("ms.GatherND", g.input("a c"), g.input("b 1", I32, 0))),
    ("a, 1, b", lambda g: g.op("ms.ExpandDims", g.input("a b"), g.op("Identity", I32(1)))),
    ("a + 1, b + 5", lambda g: g.op("ms.Pad", g.input("a b"), [1, 2, 0, 3])),
    ("a", lambda g: g.op("ms.Range", 0, g.op("Size", g.input("a")))),
    ("a", lambda g: g.ops(3, "ms.Unique", g.input("a"))[1]),
    ("a, b", lambda g: g.op("ms.MurmurHash3", g.input("a b", I32))),
    ("a, b", lambda g: g.op("ms.MurmurHash3", g.input("a b", I32), positive=0)),
]


def search(g: Case, count: int, kind: str, *more: Any) -> list[str]:
    decoder = g.body(lambda: [g.op("Constant", value_int=0)])
    return g.ops(count, f"ms.{kind}", g.input("c a", I32), ones(1, dtype=I32) * 20, *more, decoder=decoder)


# These have no CPU kernel, or need a whole language model. Their shapes are those of their schemas.
NOT_RUN: Table = [
    ("c, 2, 20 | c, 2", lambda g: search(g, 2, "BeamSearch", None, I32(4), I32(2))),
    ("c, 20", lambda g: search(g, 1, "GreedySearch")),
    ("a, b", lambda g: g.op("ms.GemmFloat8", g.input("a 4"), g.input("b 4"), transB=1)),
    ("a, 8", lambda g: g.op("ms.PackedMultiHeadAttention", g.input("a 2 3 4"), num_heads=2)),
    (
        "a, 32 | b, 16, 2, 8 | b, 16, 2, 8",
        lambda g: g.ops(
            3,
            "ms.PagedAttention",
            g.input("a 64"),
            None,
            None,
            *[g.input("b 16 2 8")] * 2,
            num_heads=4,
            kv_num_heads=2,
        ),
    ),
    ("c, a | c + 1 | 1", lambda g: g.ops(4, "ms.RemovePadding", g.input("c a 8"), g.input("c", I32))[1:]),
    ("c, a, 8", lambda g: g.op("ms.RestorePadding", g.input("b 8"), g.input("c a", I32))),
]


def test_operators_that_cannot_run_here(tmp_path: Path) -> None:
    assert_table(NOT_RUN, tmp_path, must_run=False)


def test_attention(tmp_path: Path) -> None:
    assert_table(ATTENTION, tmp_path)


def test_products(tmp_path: Path) -> None:
    assert_table(PRODUCTS, tmp_path)


def test_windows(tmp_path: Path) -> None:
    assert_table(WINDOWS, tmp_path)


def test_others(tmp_path: Path) -> None:
    assert_table(OTHERS, tmp_path)
