"""Nodes with any inputs, outputs and attributes give a problem or an unknown shape, and nothing worse."""

import itertools
import re
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import onnx
import pytest
from onnx import AttributeProto, helper, numpy_helper
from onnxruntime.capi.onnxruntime_pybind11_state import get_all_operator_schema
from runtime import SOURCE, opscope

NUMBERS = [0, 1, 1, 1, 2, 2, 3, 4, -1, -1, -2, 5, 2**31, 2**62, 2**63 - 1, -(2**63)]
REALS = [0.0, 1.0, 0.5, -1.0, 1e30, np.inf, np.nan]
WORDS = ["", "VALID", "SAME_UPPER", "not_larger", "none", "constant", "ij,j", "...i->...", "......,->k"]
WITH_BODIES = ["If", "Loop", "Scan", "SequenceMap"]


def ruled_schemas() -> list[Any]:
    """Those with bodies come more often."""
    text = "".join(path.read_text() for path in SOURCE.glob("core/rules/*_rules.cpp"))
    names = {*re.findall(r"\b[A-Z]\w+", text), *WITH_BODIES}
    schemas = [s for s in get_all_operator_schema() if s.domain in ("", "com.microsoft") and s.name in names]
    schemas.sort(key=lambda schema: (schema.domain, schema.name, schema.since_version))
    return schemas + [schema for schema in schemas if schema.name in WITH_BODIES]


class Scrambler:
    def __init__(self, seed: int) -> None:
        self.random, self.schemas = Random(seed), ruled_schemas()
        self.names = (f"v{number}" for number in itertools.count())
        self.inputs = [self.input() for _ in range(40)]
        self.inputs.append(helper.make_tensor_sequence_value_info("sequence", 1, [2, "a"]))
        self.weights = [self.weight() for _ in range(60)]
        self.sources = [each.name for each in (*self.inputs, *self.weights)]

    def input(self) -> onnx.ValueInfoProto:
        sizes = ["a", "b", "a - 5", 0, 1, 1, 2, 3, 4, None, 2**62]
        shape = (
            self.random.choices(sizes, k=self.random.randint(0, 5)) if self.random.random() < 0.9 else None
        )
        return helper.make_tensor_value_info(next(self.names), self.random.choice([1, 1, 7, 9, 0]), shape)

    def weight(self) -> onnx.TensorProto:
        shape = self.random.choice([(), (), (0,), (1,), (1,), (2,), (2,), (3,), (4,), (2, 2), (1, 0)])
        among, dtype = (REALS, np.float32) if self.random.random() < 0.25 else (NUMBERS, np.int64)
        data = np.array(self.random.choices(among, k=int(np.prod(shape))), dtype).reshape(shape)
        return numpy_helper.from_array(data, next(self.names))

    def attribute(self, name: str, kind: int, depth: int) -> AttributeProto:
        random, attribute = self.random, AttributeProto(name=name, type=kind)
        if kind == AttributeProto.INT:
            attribute.i = random.choice(NUMBERS)
        elif kind == AttributeProto.INTS:
            attribute.ints.extend(random.choices(NUMBERS, k=random.randint(0, 4)))
        elif kind == AttributeProto.FLOATS:
            attribute.floats.extend(random.choices(REALS, k=random.randint(0, 4)))
        elif kind == AttributeProto.STRING:
            attribute.s = random.choice(WORDS).encode()
        elif kind == AttributeProto.TENSOR:
            attribute.t.CopyFrom(random.choice(self.weights))
        elif kind == AttributeProto.GRAPH and depth < 2:
            values = [next(self.names) for _ in range(random.randint(0, 4))]
            inputs = [onnx.ValueInfoProto(name=value) for value in values]
            nodes = self.nodes(random.randint(0, 3), values, depth + 1)
            results = random.choices(values or self.sources, k=random.randint(0, 4))
            outputs = [onnx.ValueInfoProto(name=value) for value in results]
            attribute.g.CopyFrom(helper.make_graph(nodes, "body", inputs, outputs))
        return attribute

    def nodes(self, count: int, values: list[str], depth: int = 0) -> list[onnx.NodeProto]:
        """Their outputs are added to `values`."""
        random, nodes = self.random, []
        for schema in random.choices(self.schemas, k=count):
            most = min(schema.max_input, len(schema.inputs) + 2)
            inputs = [
                random.choice(random.choices([self.sources, values[-30:] or [""], [""]], [13, 6, 1])[0])
                for _ in range(random.choice([most, most, random.randint(0, most + 1)]))
            ]
            output_count = random.choice([len(schema.outputs), 1, random.randint(0, 6)])
            outputs = [next(self.names) if random.random() < 0.95 else "" for _ in range(output_count)]
            nodes.append(helper.make_node(schema.name, inputs, outputs, domain=schema.domain))
            for name, attribute in sorted(schema.attributes.items()):
                kind = int(attribute.type) if random.random() < 0.93 else random.randint(1, 9)
                if kind == AttributeProto.GRAPH or random.random() < 0.7:
                    nodes[-1].attribute.append(self.attribute(name, kind, depth))
            values += filter(None, outputs)
        return nodes

    def model(self, count: int, opset: int) -> onnx.ModelProto:
        graph = helper.make_graph(self.nodes(count, []), "malformed", self.inputs, [], self.weights)
        opsets = [helper.make_opsetid("", opset), helper.make_opsetid("com.microsoft", 1)]
        return helper.make_model(graph, ir_version=10, opset_imports=opsets)


@pytest.mark.parametrize("opset", [1, 6, 9, 11, 13, 18, 21, 24])
def test_malformed_nodes(opset: int, tmp_path: Path) -> None:
    path = tmp_path / "malformed.onnx"
    onnx.save(Scrambler(opset).model(2000, opset), path)
    opscope("shapes", path, "--json")
    opscope("costs", path, "--dim", "a=2", "--dim", "b=1")
