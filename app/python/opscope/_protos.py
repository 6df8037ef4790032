"""To and from the package onnx, which is imported only for to_proto()."""

from typing import Any

from opscope._errors import Error


def serialized(source: Any) -> bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source)
    if getattr(getattr(source, "DESCRIPTOR", None), "name", None) != "ModelProto":
        raise TypeError(f"a model is a path, bytes or an onnx.ModelProto, not {type(source).__name__}")
    try:
        return bytes(source.SerializeToString())
    except Exception as error:  # Its class differs among Protobuf's implementations.
        raise Error(
            f"the ModelProto cannot be serialized ({error}); past 2 GB, load it from its file, or with "
            "load_external_data=False and a folder"
        ) from None


def parsed(data: bytes) -> Any:
    try:
        import onnx
    except ImportError:
        raise Error("to_proto() needs the package onnx; to_bytes() does not") from None
    return onnx.ModelProto.FromString(data)
