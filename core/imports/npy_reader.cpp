#include "core/base/phrases.h"
#include "core/base/text.h"
#include "core/graph/encoding.h"
#include "core/imports/tensor_formats.h"

#include <boost/nowide/utf/utf.hpp>
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <map>

namespace opscope {
namespace {

/// What NumPy calls a dtype.
struct NpyType {
    ElementType element = ElementType::Unknown;
    std::size_t width = 0;
    /// The bytes that the byte order applies to: a number, half a complex number, or a character.
    std::size_t wordWidth = 0;
    bool isBigEndian = false;
};

struct NpyHeader {
    NpyType type;
    std::vector<std::int64_t> shape;
    bool isFortranOrder = false;
    /// What follows the header.
    std::uint64_t dataBytes = 0;
};

constexpr const char* npyHeaderIsCutOff = "the file ends within its .npy header";

Result<NpyType> parseNpyType(const std::string& descriptor) {
    static const RE2 form(R"(([<>|=]?)([a-zA-Z])(\d{0,9})(?:\[\w+\])?)");
    static const std::map<char, std::string> numberKinds{
        {'i', "int"}, {'u', "uint"}, {'f', "float"}, {'c', "complex"}};
    static const std::map<char, std::string> refusedKinds{
        {'O', "pickled Python objects, which are never loaded"},
        {'V', "untyped bytes, as NumPy saves bfloat16 and float8; save it as float32 or as a TensorProto"},
        {'M', "dates (datetime64), for which ONNX has no type"},
        {'m', "durations (timedelta64), for which ONNX has no type"}};
    std::string order;
    char kind = 0;
    std::string digits;
    const bool isParsed = RE2::FullMatch(descriptor, form, &order, &kind, &digits);
    std::size_t size = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), size);
    if (isParsed && refusedKinds.contains(kind))
        return failure("the array holds " + refusedKinds.at(kind));
    if (size > 0 && (kind == 'U' || kind == 'S')) {
        const std::size_t character = kind == 'U' ? 4 : 1;
        return NpyType{ElementType::String, size * character, character, order == ">"};
    }
    if (kind == 'b' && size == 1)
        return NpyType{ElementType::Bool, 1, 1};
    if (size == 0 || !numberKinds.contains(kind))
        return failure(fmt::format("the array's type '{}' is unknown", printable(descriptor)));
    const std::string name = numberKinds.at(kind) + std::to_string(8 * size);
    const ElementType element = elementTypeNamed(name);
    if (element == ElementType::Unknown)
        return failure(fmt::format("the array holds {}, for which ONNX has no type", name));
    return NpyType{element, size, kind == 'c' ? size / 2 : size, order == ">"};
}

Result<std::vector<std::int64_t>> parseNpyShape(const std::string& sizes) {
    // Python 2 wrote an L after long integers.
    static const RE2 nextSize(R"(\s*(0|[1-9]\d*)L?\s*(?:,\s*|$))");
    std::vector<std::int64_t> shape;
    re2::StringPiece rest(sizes);
    for (std::int64_t size = 0; RE2::Consume(&rest, nextSize, &size);)
        shape.push_back(size);
    if (!trimmed({rest.data(), rest.size()}).empty())
        return failure(
            fmt::format("the .npy header's shape ({}) is no list of sizes", printable(sizes.substr(0, 100))));
    return shape;
}

/// `fields` is a Python dictionary.
Result<NpyHeader> parseNpyHeader(const std::string& fields, std::uint64_t dataBytes) {
    static const RE2 structuredType(R"(['"]descr['"]\s*:\s*[\[({])");
    static const RE2 typeField(R"(['"]descr['"]\s*:\s*['"]([^'"]{0,40})['"])");
    static const RE2 orderField(R"(['"]fortran_order['"]\s*:\s*(True|False))");
    static const RE2 shapeField(R"(['"]shape['"]\s*:\s*\(([^)]*)\))");
    if (RE2::PartialMatch(fields, structuredType))
        return failure("the array has a structured type, with fields; save each field as an array");
    std::string descriptor;
    std::string order;
    std::string sizes;
    if (!RE2::PartialMatch(fields, typeField, &descriptor) ||
        !RE2::PartialMatch(fields, orderField, &order) || !RE2::PartialMatch(fields, shapeField, &sizes))
        return failure("the .npy header is damaged: it must give 'descr', 'fortran_order' and 'shape'");
    const Result<NpyType> type = parseNpyType(descriptor);
    if (!type)
        return errorOf(type);
    return parseNpyShape(sizes).map([&](std::vector<std::int64_t>&& shape) {
        return NpyHeader{*type, std::move(shape), order == "True", dataBytes};
    });
}

Result<NpyHeader> readNpyHeader(const TensorStream& stream, const Control& control) {
    constexpr std::uint32_t longestHeader = 1U << 20U;
    std::uint64_t left = stream.size;
    const auto take = [&](std::uint64_t count) -> Result<std::string> {
        if (count > left)
            return failure(npyHeaderIsCutOff);
        left -= count;
        return stream.take(count, control);
    };
    const Result<std::string> start = take(npyMagic.size() + 2);
    if (!start)
        return errorOf(start);
    if (!start->starts_with(npyMagic))
        return failure("this is not an .npy file");
    const unsigned version = static_cast<unsigned char>((*start)[npyMagic.size()]);
    if (version < 1 || version > 3)
        return failure(fmt::format("the .npy format has the versions 1 to 3, and this is {}", version));
    const Result<std::string> lengthBytes = take(version == 1 ? 2 : 4);
    if (!lengthBytes)
        return errorOf(lengthBytes);
    std::uint32_t length = 0;
    std::memcpy(&length, lengthBytes->data(), lengthBytes->size());
    if (length > longestHeader)
        return failure("the .npy header is damaged: it claims a length of " + sizeText(length));
    return take(length).and_then([&](const std::string& fields) { return parseNpyHeader(fields, left); });
}

/// From an order in which the first axis runs fastest.
Result<std::string> inRowMajorOrder(std::string bytes, const NpyHeader& header, const Control& control) {
    struct Axis {
        std::size_t size = 0;
        std::size_t stride = 0;
        std::size_t place = 0;
    };
    std::vector<Axis> axes;
    std::size_t stride = header.type.width;
    for (const std::int64_t size : header.shape) {
        if (size > 1) {
            axes.push_back({static_cast<std::size_t>(size), stride});
            stride *= axes.back().size;
        }
    }
    if (axes.size() < 2)
        return bytes;
    std::ranges::reverse(axes);
    std::string ordered;
    ordered.reserve(bytes.size());
    for (std::size_t source = 0; ordered.size() < bytes.size();) {
        if (control.stopped())
            return cancelled();
        ordered.append(bytes, source, header.type.width);
        for (Axis& axis : axes) {
            source += axis.stride;
            if (++axis.place < axis.size)
                break;
            source -= axis.size * axis.stride;
            axis.place = 0;
        }
    }
    return ordered;
}

Result<Tensor::Strings> npyStrings(std::string_view bytes, const NpyType& type) {
    namespace utf = boost::nowide::utf;
    Tensor::Strings strings;
    strings.reserve(bytes.size() / type.width);
    for (; !bytes.empty(); bytes.remove_prefix(type.width)) {
        // Zeros fill what the string leaves of its place.
        const std::string_view used = bytes.substr(0, bytes.find_last_not_of('\0', type.width - 1) + 1);
        std::string& text = strings.emplace_back(type.wordWidth == 1 ? used : "");
        for (std::size_t place = 0; type.wordWidth > 1 && place < used.size(); place += type.wordWidth) {
            utf::code_point point = 0;
            std::memcpy(&point, bytes.data() + place, sizeof point);
            if (!utf::is_valid_codepoint(point))
                return failure(fmt::format("a string holds U+{:X}, which is no character", point));
            utf::utf_traits<char>::encode(point, std::back_inserter(text));
        }
    }
    return strings;
}

} // namespace

Result<Tensor> readNpy(const TensorStream& stream, FeedBudget& budget, const Control& control) {
    const Result<NpyHeader> header = readNpyHeader(stream, control);
    if (!header)
        return errorOf(header);
    const NpyType& type = header->type;
    Tensor tensor{type.element, header->shape, {}};
    const std::uint64_t count = tensor.elementCount();
    if (header->dataBytes / type.width != count || header->dataBytes % type.width != 0)
        return failure(fmt::format("the file is {} than its header says: it has {} for {} of {}",
                                   header->dataBytes / type.width < count ? "shorter" : "longer",
                                   counted(header->dataBytes, "byte"), counted(count, "element"),
                                   counted(type.width, "byte")));
    const bool isText = type.element == ElementType::String;
    constexpr std::uint64_t largestRead = 16U << 20U;
    if (stream.leaveOnDisk && header->dataBytes > largestRead && !isText && !header->isFortranOrder &&
        !type.isBigEndian && type.element != ElementType::Bool) {
        tensor.storage = stream.leaveOnDisk(header->dataBytes);
        return tensor;
    }
    Result<std::string> bytes =
        budget.spend(header->dataBytes)
            .and_then([&] { return budget.spend(isText ? count * sizeof(std::string) : 0); })
            .and_then([&] { return stream.take(header->dataBytes, control); });
    if (bytes && header->isFortranOrder)
        bytes = inRowMajorOrder(std::move(*bytes), *header, control);
    if (!bytes)
        return errorOf(bytes);
    for (std::size_t word = 0; type.isBigEndian && word < bytes->size(); word += type.wordWidth)
        std::ranges::reverse(std::span(*bytes).subspan(word, type.wordWidth));
    if (type.element == ElementType::Bool)
        std::ranges::replace_if(*bytes, [](char byte) { return byte != 0; }, '\1');
    if (!isText) {
        tensor.storage = std::move(*bytes);
        return tensor;
    }
    return npyStrings(*bytes, type).map([&](Tensor::Strings&& strings) {
        tensor.storage = std::move(strings);
        return std::move(tensor);
    });
}

} // namespace opscope
