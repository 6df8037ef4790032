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
        # A .npy file has no word for bfloat16, float8 or int4.
        if elements.dtype.type.__module__.startswith("ml_dtypes"):
            import onnx

            return bytes(onnx.numpy_helper.from_array(elements).SerializeToString())
        # This is how the package onnx holds strings.
        if elements.dtype == object:
            if not all(isinstance(each, str | bytes) for each in elements.flat):
                raise ValueError("this holds other objects")
            elements = numpy.array(elements.tolist())
        numpy.save(file, elements, allow_pickle=False)
    except ImportError:
        raise Error(f"an array of {elements.dtype} needs the package onnx") from None
    except ValueError as error:
        raise TypeError(f"an array of numbers or strings is wanted: {error}") from None
    return file.getvalue()
