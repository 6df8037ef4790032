"""pip builds the package from the checkout. The compiler's cache makes that quick after the build for the tests."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from support import SOURCE

USE = """
import opscope
model = opscope.load(opscope.SAMPLES / "bert.onnx")
match = model.match(pattern="gelu")[0]
print(opscope.__file__, match.extract().verify()[:8], "<svg" in match._repr_svg_())
"""


def test_the_package_works_away_from_the_checkout(tmp_path):
    python, build = os.environ["OPSCOPE_BUILD_PYTHON"], Path(os.environ["OPSCOPE_BUILD_DIR"])
    # The cache knows a compilation by its flags, and by its paths from the build folder.
    wheel_build = build.with_name(build.name + "-wheel")
    cache = (build / "CMakeCache.txt").read_text()
    names = "CMAKE_CXX_FLAGS|CMAKE_C(?:XX)?_COMPILER|CMAKE_CXX_COMPILER_LAUNCHER|OPSCOPE_WARNINGS_AS_ERRORS"
    settings = [
        f"-Ccmake.define.{name}={value}" for name, value in re.findall(rf"^({names}):\w+=(.+)", cache, re.M)
    ]
    pip = [python, "-m", "pip", "install", "--no-index", "--prefix", tmp_path / "prefix", "--no-deps", SOURCE]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    try:
        subprocess.run([*pip, f"-Cbuild-dir={wheel_build}", *settings], env=environment, check=True)
    finally:
        shutil.rmtree(wheel_build, ignore_errors=True)

    [package] = tmp_path.glob("prefix/lib/*/site-packages/opscope")
    bare = {"PYTHONPATH": str(package.parent), "HOME": str(tmp_path)}

    def printed(*command):
        return subprocess.run(
            command, cwd=tmp_path, env=bare, capture_output=True, text=True, check=True
        ).stdout

    assert printed(python, "-c", USE) == f"{package}/__init__.py Verified True\n"
    sample = package / "share/opscope/samples/bert.onnx"
    assert printed(tmp_path / "prefix/bin/opscope", "match", sample, "-p", "gelu", "--count") == "12\n"
    assert {"_core.pyi", "py.typed"} <= {path.name for path in package.iterdir()}
