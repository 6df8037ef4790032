"""scikit-build-core, with the compiler, the tools and the libraries of the environment that pip runs in.

The package links that environment's ONNX and Qt, so the one that pip makes for a build would not do.
"""

import importlib
import os
import site
import sys
import sysconfig
from typing import Any

PACKAGES = sysconfig.get_path("purelib", vars={"base": sys.base_prefix})

site.addsitedir(PACKAGES)
os.environ["PYTHONPATH"] = PACKAGES
# The environment need not be activated.
for variable, folder in [("PATH", f"{sys.base_prefix}/bin"), ("CMAKE_PREFIX_PATH", sys.base_prefix)]:
    os.environ[variable] = os.pathsep.join(filter(None, [folder, os.environ.get(variable)]))

try:
    backend = importlib.import_module("scikit_build_core.build")
except ImportError:
    sys.exit(
        "Opscope is built in a conda environment made from its environment.yml; docs/python.md has the steps"
    )


def __getattr__(hook: str) -> Any:
    return getattr(backend, hook)
