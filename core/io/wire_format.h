#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// As much of a serialized ModelProto as it takes to find the data of its tensors.
namespace opscope::wire {

enum class Content : std::uint8_t {
    Model,
    Graph,
    Function,
    Training,
    Node,
    Attribute,
    SparseTensor,
    Tensor,
    Data,
    Other
};

Content contentOf(Content parent, std::uint32_t field);

/// Whether Protobuf, on meeting this field again in one message, adds to the same tensor.
bool isPartOfOneTensor(Content parent, std::uint32_t field);

/// What stands before a field's contents. A varint counts as part of it.
struct Header {
    std::uint32_t number = 0;
    std::uint64_t size = 0;
    /// Of the contents.
    std::uint64_t length = 0;
};

constexpr std::uint64_t longestHeader = 15;

std::optional<Header> readHeader(std::string_view bytes);
std::string delimitedHeader(std::uint32_t field, std::uint64_t length);

} // namespace opscope::wire
