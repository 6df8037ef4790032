#include "core/io/wire_format.h"

#include <google/protobuf/io/coded_stream.h>

#include <algorithm>
#include <array>

namespace opscope::wire {
namespace {

using google::protobuf::io::CodedInputStream;
using google::protobuf::io::CodedOutputStream;

enum class WireType : std::uint8_t { Varint = 0, Fixed64 = 1, Delimited = 2, Fixed32 = 5 };

struct Nesting {
    Content parent;
    std::uint32_t field;
    Content child;
};

/// The fields of onnx.proto that lead to tensor data.
constexpr auto nestings = [] {
    using enum Content;
    return std::to_array<Nesting>({
        {Model, 20, Training},
        {Training, 1, Graph},
        {Training, 2, Graph},
        {Function, 11, Attribute},
        {Attribute, 23, SparseTensor},
        {Model, 7, Graph},
        {Model, 25, Function},
        {Graph, 1, Node},
        {Graph, 5, Tensor},
        {Graph, 15, SparseTensor},
        {Function, 7, Node},
        {Node, 5, Attribute},
        {Attribute, 5, Tensor},
        {Attribute, 6, Graph},
        {Attribute, 10, Tensor},
        {Attribute, 11, Graph},
        {Attribute, 22, SparseTensor},
        {SparseTensor, 1, Tensor},
        {SparseTensor, 2, Tensor},
        {Tensor, 4, Data},
        {Tensor, 5, Data},
        {Tensor, 7, Data},
        {Tensor, 9, Data},
        {Tensor, 10, Data},
        {Tensor, 11, Data},
    });
}();

} // namespace

Content contentOf(Content parent, std::uint32_t field) {
    const auto* found = std::ranges::find_if(
        nestings, [&](const Nesting& nesting) { return nesting.parent == parent && nesting.field == field; });
    return found == nestings.end() ? Content::Other : found->child;
}

bool isPartOfOneTensor(Content parent, std::uint32_t field) {
    return parent == Content::Attribute ? field == 5 || field == 22
                                        : (parent == Content::SparseTensor || parent == Content::Tensor) &&
                                              contentOf(parent, field) != Content::Other;
}

std::optional<Header> readHeader(std::string_view bytes) {
    CodedInputStream stream(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                            static_cast<int>(std::min<std::uint64_t>(bytes.size(), longestHeader)));
    const std::uint32_t tag = stream.ReadTag();
    std::uint64_t length = 0;
    bool valid = tag >> 3U != 0;
    switch (static_cast<WireType>(tag & 7U)) {
    case WireType::Varint:
        valid = valid && stream.ReadVarint64(&length);
        length = 0;
        break;
    case WireType::Delimited: valid = valid && stream.ReadVarint64(&length); break;
    case WireType::Fixed64: length = 8; break;
    case WireType::Fixed32: length = 4; break;
    default: valid = false;
    }
    if (!valid)
        return std::nullopt;
    return Header{tag >> 3U, static_cast<std::uint64_t>(stream.CurrentPosition()), length};
}

std::string delimitedHeader(std::uint32_t field, std::uint64_t length) {
    std::array<std::uint8_t, longestHeader> header{};
    std::uint8_t* end = CodedOutputStream::WriteTagToArray(field << 3U | 2U, header.data());
    return {header.data(), CodedOutputStream::WriteVarint64ToArray(length, end)};
}

} // namespace opscope::wire
