"""Starts the program `opscope` that comes with the package: as a command, for pictures and as the window."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NoReturn

from opscope._errors import Error, ModelWarning

PROGRAM = Path(__file__).absolute().parent / "bin/opscope"
SAMPLES = Path(__file__).absolute().parent / "share/opscope/samples"
ERROR_STATUS = 2


def main() -> NoReturn:
    # Python ignores this signal, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.execv(PROGRAM, ["opscope", *sys.argv[1:]])


def start(arguments: list[Any], *, apart: bool = False) -> subprocess.Popen[bytes]:
    # Packages with a Qt of their own, such as OpenCV, set these to plugins that fit no other.
    foreign = ("QT_PLUGIN_PATH", "QT_QPA_PLATFORM_PLUGIN_PATH")
    try:
        return subprocess.Popen(
            [PROGRAM, *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env={name: value for name, value in os.environ.items() if name not in foreign},
            start_new_session=apart,
        )
    except (OSError, ValueError) as error:
        raise Error(f"the program opscope could not be started: {error}") from None


def messages(said: bytes, kind: str) -> list[str]:
    parts = ("\n" + said.decode(errors="replace")).split("\nopscope: ")
    return [part.removeprefix(f"{kind}: ").rstrip() for part in parts if part.startswith(f"{kind}: ")]


def failure(said: bytes, status: int) -> Error:
    return Error("\n".join(messages(said, "error")) or f"the program opscope ended with status {status}")


def render(arguments: list[bytes], path: Path, flags: Mapping[str, object]) -> None:
    options = []
    for name, value in flags.items():
        for each in value if isinstance(value, list | tuple) else [value]:
            if each is not None and each is not False:
                options.append("--" + name.replace("_", "-") + ("" if each is True else f"={each}"))
    with start(["render", *arguments, *options, f"--output={path}"]) as process:
        try:
            _, said = process.communicate()
        finally:
            process.terminate()
    if process.returncode not in (0, 1):
        raise failure(said, process.returncode)
    # What it says of the model itself has been said when that was loaded and asked.
    about_model = arguments[0].decode(errors="replace") + ": "
    for warning in messages(said, "warning"):
        if not warning.startswith(about_model):
            warnings.warn(warning, ModelWarning, stacklevel=2)


def open_window(hand_over: Callable[[str], list[bytes]]) -> subprocess.Popen[bytes]:
    """`hand_over` gives the arguments, and may write the model into the folder that it is given."""
    folder = tempfile.mkdtemp(prefix="opscope-")
    try:
        arguments = hand_over(folder)
        is_copy = bool(os.listdir(folder))
        process = start(
            [*arguments, "--close-errors", *(["--temporary-copy"] if is_copy else [])], apart=True
        )
        assert process.stderr
        with process.stderr:
            said = process.stderr.read()
        if messages(said, "error"):
            raise failure(said, process.wait())
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    if not is_copy:
        os.rmdir(folder)
    threading.Thread(target=clear_away, args=(process, list(Path(folder).glob("*"))), daemon=True).start()
    return process


def clear_away(window: subprocess.Popen[bytes], copies: list[Path]) -> None:
    """A window that is closed removes its copy of the model. After a crash, its recovery needs that."""
    if window.wait() == -signal.SIGTERM and copies:
        for copy in copies:
            copy.unlink(missing_ok=True)
        if not any(copies[0].parent.iterdir()):
            copies[0].parent.rmdir()
