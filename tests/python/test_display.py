"""What a notebook shows, the window, and the manual's examples."""

import html
import os
import re
import shutil
import tempfile
import time
from pathlib import Path
from xml.etree import ElementTree

import nbclient
import nbformat
import numpy as np
import onnx
import opscope
import pytest
from IPython.core.formatters import DisplayFormatter
from support import BERT, RESNET, SOURCE, awkward, command_line


def shown(thing, kind):
    return DisplayFormatter().format(thing)[0][kind]


def words_in(svg):
    return " ".join(ElementTree.fromstring(svg).itertext())


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", None)
    return folder


def test_pictures_are_those_of_render(bert, tmp_path, temporary):
    def rendered(*flags):
        command_line("render", BERT, *flags, "-o", tmp_path / "expected.svg")
        return (tmp_path / "expected.svg").read_text()

    assert shown(bert, "image/svg+xml") == rendered("--overview")
    figure = rendered("-p", "gelu", "--match", 3, "--only-matches", "--dim", "seq=7")
    in_memory = opscope.load(onnx.load(BERT)).at({"seq": 7})
    assert words_in(shown(in_memory.match(pattern="gelu")[2], "image/svg+xml")) == words_in(figure)
    with pytest.warns(opscope.ModelWarning, match="hard to read"):
        bert.render(tmp_path / "own.svg", fold=["gelu", "attention"], dark=True, legend=False, fit="slide")
    assert (tmp_path / "own.svg").read_text() == rendered(
        "--fold", "gelu,attention", "--dark", "--fit", "slide"
    )
    with pytest.raises(opscope.Error, match="--no-such"):
        bert.render(tmp_path / "own.svg", no_such=1)
    assert not list(temporary.iterdir())


def test_a_picture_is_of_the_model_and_not_of_its_file(tmp_path):
    path = shutil.copy(awkward("gelu_near_misses"), tmp_path / "model.onnx")
    model = opscope.load(path)
    assert "renamed" in words_in(
        model.rename(model.nodes[0], "renamed").match("from id == '0'")[0]._repr_svg_()
    )
    shutil.copy(RESNET, path)
    assert "Erf" in words_in(model.match("find Erf")[0]._repr_svg_())


def test_ids_hold_in_a_model_whose_nodes_are_unsorted():
    proto = onnx.load(RESNET)
    proto.graph.node.reverse()
    words = words_in(opscope.load(proto).match("from id == '0' through none")[0]._repr_svg_())
    assert "Gemm" in words
    assert "Conv" not in words


def test_a_match_by_measurements_or_in_large_weights_is_drawn(resnet):
    match = resnet.run().model.match("find Gemm[v.run.absmax > 0]")[0]
    assert "Gemm" in words_in(match._repr_svg_())

    weight = onnx.numpy_helper.from_array(np.ones(70_000_000, np.float32), "w")
    graph = onnx.helper.make_graph([onnx.helper.make_node("Neg", ["w"], ["y"])], "g", [], [], [weight])
    [match] = opscope.load(onnx.helper.make_model(graph)).match("find Neg($w) where $w.value[5] == 1")
    assert "Neg" in words_in(match._repr_svg_())


def test_an_answer_is_a_table_and_the_page(resnet):
    page = shown(resnet.match("find Relu(Add($a, _))"), "text/html")
    assert "<b>6 matches</b>" in page
    assert page.partition("<iframe")[0].count("<tr>") == 1 + 6
    assert "<svg" in html.unescape(re.search('srcdoc="([^"]*)"', page)[1])
    assert "<iframe" not in shown(resnet.match("find Erf"), "text/html")


def test_a_diff_shows_its_regions(bert, tmp_path):
    diff = bert.diff(bert.opset(20).rewrite("fuse-gelu"))
    assert "Div, Erf, Add, Mul, Mul became Gelu" in shown(diff, "text/html")
    assert "12 × Div, Erf, Add, Mul, Mul became Gelu" in repr(diff)
    diff.render(tmp_path / "both.svg", unfold=True)
    assert {"Erf", "Gelu"} <= set(words_in((tmp_path / "both.svg").read_text()).split())


def test_names_stay_text(resnet):
    model = resnet.rename("/fc/Gemm", '"><script>alert(1)</script>')
    for thing in (
        model.match("find Gemm"),
        model.costs(by="node")[::-1],
        resnet.diff(model.bypass("find Relu")),
    ):
        page = shown(opscope.Table(thing) if type(thing) is list else thing, "text/html")
        assert "<script" not in page
        assert "<script>alert" not in html.unescape(page.partition("srcdoc=")[2])
    assert "&lt;script&gt;alert" in shown(model.match("find Gemm"), "text/html")


def test_a_table_is_cut_short_and_has_its_totals(bert):
    costs = bert.costs(dim={"batch": 1, "seq": 8})
    *_, total, footer = repr(costs).splitlines()
    assert total.split()[:2] == ["total", str(costs.parameters)]
    assert footer == "[28 rows, of which 20 are shown]"


def test_the_window_opens_on_a_model_in_memory(temporary, tmp_path):
    window = opscope.show(onnx.load(RESNET), "from Conv to Add")
    try:
        [copy] = temporary.glob("opscope-*/*")
        assert onnx.load(copy) == onnx.load(RESNET)
        assert b"--query=from Conv to Add" in Path(f"/proc/{window.pid}/cmdline").read_bytes()
        assert window.poll() is None
    finally:
        window.terminate()
    deadline = time.monotonic() + 60
    while list(temporary.glob("opscope-*")):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_window_that_cannot_open_is_an_error(resnet, temporary, monkeypatch):
    with pytest.raises(opscope.Error, match="column 6"):
        opscope.show(resnet, "from )")
    monkeypatch.setenv("QT_QPA_PLATFORM", "none-such")
    with pytest.raises(opscope.Error, match="cannot open a window"):
        opscope.show(RESNET.read_bytes())
    assert not list(temporary.glob("opscope-*"))


def test_the_manuals_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    windows = []
    monkeypatch.setattr(opscope, "show", lambda *given, show=opscope.show: windows.append(show(*given)))
    examples = re.findall("```python\n(.*?)```", (SOURCE / "docs/python.md").read_text(), re.DOTALL)
    assert len(examples) >= 5
    try:
        exec("\n".join(examples), {})
    finally:
        for window in windows:
            window.terminate()


def test_the_notebook_runs(tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", os.fspath(tmp_path))
    notebook = nbformat.read(SOURCE / "docs/example/tour.ipynb", as_version=4)
    nbformat.validate(notebook)
    nbclient.execute(notebook, cwd=tmp_path, timeout=300)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [
        output for output in outputs if output.output_type == "error" or output.get("name") == "stderr"
    ]
    kinds = [kind for output in outputs for kind in output.get("data", {})]
    assert kinds.count("image/svg+xml") >= 2
    assert kinds.count("text/html") >= 3
