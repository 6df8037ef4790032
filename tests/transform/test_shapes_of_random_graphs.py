"""Whatever is stated of a random graph is true of each run in ONNX Runtime, with free sizes and given ones."""

from collections.abc import Callable
from pathlib import Path
from random import Random

import pytest
from random_shape_cases import FAMILIES, random_cases
from shape_cases import Case, faults_in


@pytest.mark.parametrize("family", FAMILIES)
def test_nothing_false_is_stated(family: Callable[[Case, Random], None], tmp_path: Path) -> None:
    assert faults_in(random_cases(family, 60), tmp_path) == []
