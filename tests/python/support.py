"""Models, and other processes to compare with or to take risks in."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import opscope
from opscope._program import PROGRAM

SOURCE = Path(__file__).resolve().parents[2]
SHARED = Path(os.environ.get("OPSCOPE_SHARED_DIR", SOURCE.parent / "shared"))
DATA = SOURCE / "tests/data"
BERT = opscope.SAMPLES / "bert.onnx"
RESNET = opscope.SAMPLES / "resnet_small.onnx"


def awkward(name):
    return DATA / f"awkward/{name}.onnx"


def command_line(*arguments):
    done = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True, timeout=300)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def command_json(*arguments):
    return json.loads(command_line(*arguments, "--json"))


def ids(nodes):
    return [node.id for node in nodes]


def interpreter(code, status=0, **options):
    """Runs code in a Python of its own, with `BERT` and `DEEP` as paths, and gives what it prints."""
    paths = f"BERT, DEEP = {str(BERT)!r}, {str(awkward('deep_residual_chain'))!r}\n"
    command = [sys.executable, "-B", "-c", paths + textwrap.dedent(code)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, **options)
    assert (done.returncode, done.stderr) == (status, "")
    return done.stdout
