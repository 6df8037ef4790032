#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace opscope {

/// Numbered as in ONNX's TensorProto.DataType.
enum class ElementType : std::uint8_t {
    Unknown,
    Float32,
    UInt8,
    Int8,
    UInt16,
    Int16,
    Int32,
    Int64,
    String,
    Bool,
    Float16,
    Float64,
    UInt32,
    UInt64,
    Complex64,
    Complex128,
    BFloat16,
    Float8E4M3FN,
    Float8E4M3FNUZ,
    Float8E5M2,
    Float8E5M2FNUZ,
    UInt4,
    Int4,
    Float4E2M1,
    Float8E8M0,
    UInt2,
    Int2,
};

/// One element of a tensor. Booleans are the integers 0 and 1.
using Scalar = std::variant<std::int64_t, double, std::string>;

/// Unknown for a number that ONNX had not given out when this was written.
ElementType elementTypeFromOnnx(int number);

/// As NumPy and ml_dtypes spell it; empty for Unknown.
std::string_view elementTypeName(ElementType type);

/// 0 for strings and Unknown.
unsigned elementBits(ElementType type);

/// The number that the low elementBits(type) bits of `bits` stand for. Not for complex types.
Scalar decodeElement(ElementType type, std::uint64_t bits);

} // namespace opscope
