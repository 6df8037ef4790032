"""Every ready rule on seeded random spellings of what it looks for, and on their look-alikes."""

import os

import onnx
import pytest
from runtime import READY_RULES, assert_same, check, opscope, session
from variations import Variation, cast, erf_gate, gelu, identity, layer_norm, silu, tanh_gate, transposes

COUNT = int(os.environ.get("OPSCOPE_VARIATIONS", "80"))
REALS = ["float32", "float32", "float32", "float16", "float64"]
NUMBERS = ["float32", "float16", "int32", "int64"]
SPELLINGS = {
    "fuse-gelu": (gelu(erf_gate, tanh_gate), [20, 21, 23], REALS),
    "fuse-gelu-ort": (gelu(erf_gate), [9, 13, 17, 21], REALS),
    "fuse-gelu-tanh-ort": (gelu(tanh_gate), [9, 13, 17, 21], REALS),
    "fuse-layer-norm": (layer_norm, [17, 18, 21], REALS),
    "fuse-silu": (silu, [7, 13, 21], REALS),
    "fuse-swish": (silu, [24], REALS),
    "drop-transposes": (transposes, [7, 13, 21], NUMBERS),
    "drop-casts": (cast, [9, 13, 19, 21], NUMBERS),
    "drop-identity": (identity, [7, 16, 21], NUMBERS),
}


def result_of(model, feed):
    return {"y": session(model).run(["y"], feed)[0]}


@pytest.mark.parametrize("rule", READY_RULES)
def test_a_rule_replaces_what_is_equal_and_nothing_else(rule, tmp_path):
    spell, opsets, dtypes = SPELLINGS[rule]
    statuses = []
    for seed in range(COUNT):
        made = Variation(f"{rule} {seed}", opsets, dtypes)
        spell(made)
        model, feed = made.model(), made.feed()
        try:
            expected = result_of(model, feed)
        except Exception:
            # Shapes that do not broadcast, or a type that ONNX Runtime has no kernel for.
            continue
        source, result = tmp_path / f"{seed}.onnx", tmp_path / f"{seed}.rewritten.onnx"
        onnx.save(model, source)
        done = opscope("rewrite", source, "-p", rule, "-o", result, status=None)
        told = f"seed {seed}: {done.stderr}\n{onnx.printer.to_text(model)}"
        assert done.returncode in ((0,) if made.is_plain else (0, 1)), told
        statuses.append(done.returncode)
        if done.returncode == 0:
            check(result)
            tolerance = 2e-2 if made.dtype == "float16" else 1e-5
            try:
                assert_same(result_of(onnx.load(result), feed), expected, ["y"], tolerance)
            except Exception as error:
                raise AssertionError(told) from error
    assert statuses.count(0) >= COUNT // 5
    assert 1 in statuses
