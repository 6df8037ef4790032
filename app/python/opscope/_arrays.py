"""Arrays cross to the library and back in the format of .npy files."""

import io
from typing import Any

from opscope._errors import Error


def read(file: io.BytesIO) -> Any:
    import numpy

    try:
        return numpy.load(file)
    except ValueError as error:
        raise Error(f"NumPy cannot hold the tensor: {error}") from None


def encode(array: Any) -> bytes:
    import numpy

    file = io.BytesIO()
    try:
        elements = numpy.asarray(array)
        # This is how the package onnx holds strings.
        if elements.dtype == object and all(isinstance(each, str | bytes) for each in elements.flat):
            elements = numpy.array(elements.tolist())
        numpy.save(file, elements, allow_pickle=False)
    except ValueError as error:
        raise TypeError(f"an array of numbers or strings is wanted: {error}") from None
    return file.getvalue()
