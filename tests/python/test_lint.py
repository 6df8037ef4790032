"""Ruff on all Python, mypy on the source, and the stubs against the module."""

import inspect
import os
import subprocess
import sys
from pathlib import Path

import opscope
import pytest
from support import SOURCE

PACKAGE = Path(opscope.__file__).parent


def tool(*arguments):
    command = [sys.executable, "-B", "-m", *map(str, arguments)]
    environment = os.environ | {"MYPYPATH": str(PACKAGE.parent)}
    return subprocess.run(command, cwd=SOURCE, env=environment, capture_output=True, text=True, timeout=900)


@pytest.mark.parametrize(
    "command",
    [
        "ruff format --check",
        "ruff check",
        "mypy",
        "mypy -p opscope",
        "mypy.stubtest opscope --concise --allowlist tests/python/stubtest_allowlist.txt",
    ],
)
def test_is_clean(command):
    done = tool(*command.split())
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_stubs_tell_right_use_from_wrong(tmp_path):
    (tmp_path / "use.py").write_text(
        "import opscope\n"
        "model = opscope.load('m.onnx').dim(batch=1)\n"
        "name: str = model.match('find Relu')[0].root.outputs[0].name\n"
        "found = opscope.SearchableGraph(model).opset_matching(lambda x: x.fan_in > 1, lambda x, y: y.is_passive)\n"
        "number: int = found.pop().name\n"
        "model.costs(dims={})\n"
    )
    lines = [
        line.split(":")[1]
        for line in tool("mypy", tmp_path / "use.py").stdout.splitlines()
        if ": error" in line
    ]
    assert lines == ["5", "6"]


def test_everything_public_has_a_docstring():
    for name in opscope.__all__:
        thing = getattr(opscope, name)
        members = (
            {key: each for key, each in vars(thing).items() if key[0] != "_"}
            if inspect.isclass(thing)
            else {}
        )
        for key, member in ({name: thing} | members).items():
            # nanobind begins a function's with its signature.
            text = member.__doc__ or ""
            assert (text.partition("\n")[2] if text.startswith(key + "(") else text).strip(), f"{name}.{key}"
