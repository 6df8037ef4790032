"""Threads, forks, signals, the interpreter's end and other packages. Each risk is taken in a process of its own."""

import importlib.util
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import opscope
import pytest
from opscope import _core
from support import BERT, ids, interpreter

# It runs until it is stopped.
ENDLESS = """
    import os, signal, threading, time
    import onnx.parser, opscope
    endless = opscope.load(onnx.parser.parse_model('''
        <ir_version: 8, opset_import: ["": 17]> g (float[1] x) => (float[1] y) <int64 n = {9000000000000}, bool go = {1}> {
            y = Loop(n, go, x) <body = b (int64 i, bool c, float[1] v) => (bool d, float[1] w) { d = Identity(c) w = Neg(v) }>
        }'''))

    def workers():
        tasks = f"/proc/{os.getpid()}/task"
        return [pid for task in os.listdir(tasks) for pid in children_of(f"{tasks}/{task}")]

    def children_of(task):
        try:
            return open(f"{task}/children").read().split()
        except OSError:
            return []

    def await_runtime():
        while not any(open(f"/proc/{pid}/comm").read().strip() == "opscope-run" for pid in workers()):
            time.sleep(0.01)
"""


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


def test_threads_share_one_model():
    def ask(model):
        engine = opscope.SearchableGraph(model)
        return (
            [ids(path) for path in model.match("from Softmax to Add")],
            sorted(ids(engine.opset_matching(lambda x: x.cost.parameters, lambda x, y: y.fan_out == 1))),
            model.costs(),
            model.check(),
            model.match(pattern="gelu")[0].extract().to_bytes(),
        )

    expected, shared = ask(opscope.load(BERT)), opscope.load(BERT)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(ask, [shared] * 16)) == [expected] * 16


def test_a_long_call_lets_other_threads_run_and_stops_on_ctrl_c():
    code = """
    threading.Thread(target=lambda: (await_runtime(), os.kill(os.getpid(), signal.SIGINT))).start()
    try:
        endless.run(timeout=100000)
    except KeyboardInterrupt:
        print(len(endless.match("find Loop")), [open(f"/proc/{pid}/comm").read() for pid in workers()].count("opscope-run\\n"))
    """
    assert interpreter(ENDLESS + code) == "1 0\n"


@pytest.mark.parametrize(
    ("ending", "status"), [("pass", 0), ("os._exit(0)", 0), ("os.kill(os.getpid(), 9)", -signal.SIGKILL)]
)
def test_no_worker_outlives_the_interpreter(ending, status):
    code = f"""
    endless.to_bytes()
    threading.Thread(target=lambda: endless.run(timeout=100000), daemon=True).start()
    await_runtime()
    print(*workers(), flush=True)
    {ending}
    """
    workers = interpreter(ENDLESS + code, status).split()
    assert len(workers) == 2
    deadline = time.monotonic() + 60
    while any(map(is_running, workers)):
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("attempt", range(4))
def test_daemon_threads_may_be_busy_at_the_end(attempt):
    interpreter(f"""
        import threading, time, opscope
        engine = opscope.SearchableGraph(BERT)

        def forever(work):
            while True:
                work()

        for work in [lambda: opscope.load(BERT).check(), lambda: engine.opset_matching(lambda x: time.sleep(0), min)]:
            threading.Thread(target=forever, args=[work], daemon=True).start()
        time.sleep({0.02 + 0.07 * attempt})
    """)


def test_a_fork_works_whatever_other_threads_are_doing():
    printed = interpreter("""
        import os, sys, threading, opscope
        model = opscope.load(BERT)
        optimized = opscope.load(opscope.SAMPLES / "resnet_small.onnx").diff(optimized=True).b
        expected = model.to_bytes(), model.costs(), optimized.to_bytes()
        forking = True

        def churn():
            global model
            while forking:
                model = opscope.load(BERT)
                model.costs(), model.to_bytes()

        thread = threading.Thread(target=churn)
        thread.start()
        for _ in range(8):
            if os.fork() == 0:
                is_same = (model.to_bytes(), model.costs(), optimized.to_bytes()) == expected
                del optimized
                sys.exit(0 if is_same else 1)
            print(os.wait()[1], end="", flush=True)
        forking = False
        thread.join()
        print("", optimized.to_bytes() == expected[2])
    """)
    assert printed == "00000000 True\n"


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize(
    ("other", "use"),
    [
        ("onnx", "onnx.checker.check_model(onnx.shape_inference.infer_shapes(onnx.load(BERT)))"),
        ("onnxruntime", "onnxruntime.InferenceSession(BERT)"),
        ("torch", "assert torch.ones(2).sum() == 2"),
        ("PySide6.QtWidgets", "application = PySide6.QtWidgets.QApplication()"),
    ],
    ids=lambda text: text[:11],
)
def test_it_imports_beside_other_packages(other, use, is_first):
    if not importlib.util.find_spec(other.partition(".")[0]):
        pytest.skip(f"{other} is not installed")
    imports = f"import opscope, {other}" if is_first else f"import {other}, opscope"
    code = f"{imports}\n{use}\nmatch = opscope.load(BERT).match(pattern='gelu')[0]\n"
    assert (
        interpreter(code + "print(match.extract().verify()[:8], '<svg' in match._repr_svg_())")
        == "Verified True\n"
    )


def test_it_needs_no_other_package_and_no_qt():
    printed = interpreter("""
        import sys
        sys.modules.update(dict.fromkeys(["onnx", "onnxruntime", "torch", "PySide6", "numpy"]))
        import opscope
        cut = opscope.load(BERT).match(pattern="gelu")[0].extract()
        print(len(opscope.load(cut.to_bytes()).match(pattern="gelu")))
        try:
            cut.to_proto()
        except opscope.Error as error:
            print(error)
    """)
    assert printed == "1\nto_proto() needs the package onnx; to_bytes() does not\n"
    libraries = subprocess.run(["ldd", _core.__file__], capture_output=True, text=True, check=True).stdout
    assert "libonnx" in libraries
    assert "libQt" not in libraries
