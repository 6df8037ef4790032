#pragma once

#include "core/base/result.h"
#include "core/graph/element_type.h"

#include <memory>
#include <span>
#include <vector>

namespace opscope {

/// Elements that stay on disk, laid out as ONNX's raw_data: little-endian, small types packed.
class ByteSource {
public:
    virtual ~ByteSource() = default;
    /// Exactly `size` bytes, or an error. Called from any thread.
    virtual Result<std::string> read(std::uint64_t offset, std::uint64_t size) const = 0;
};

/// A constant's type and shape, and the way to its elements.
struct Tensor {
    struct Absent {
        std::string reason;
        /// The external file that should have held the elements, as the model names it.
        std::string location;
    };
    struct Sparse {
        std::shared_ptr<const Tensor> values;
        /// Positions in the dense tensor, either flat or one row of coordinates per value.
        std::shared_ptr<const Tensor> indices;
    };
    using Bytes = std::string;
    using Strings = std::vector<std::string>;

    ElementType element = ElementType::Unknown;
    std::vector<std::int64_t> shape;
    std::variant<Absent, Bytes, Strings, std::shared_ptr<const ByteSource>, Sparse> storage;

    /// The product of the shape, or the largest number there is if that overflows.
    std::uint64_t elementCount() const;

    /// The place in row-major order of a sparse entry, given as its coordinates or as that one number.
    Result<std::uint64_t> placeOf(std::span<const std::int64_t> index) const;

    /// Elements in row-major order. This may read from disk.
    Result<std::vector<Scalar>> read(std::uint64_t first, std::uint64_t count) const;
};

} // namespace opscope
