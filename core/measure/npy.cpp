#include "core/measure/npy.h"

#include "core/base/phrases.h"
#include "core/base/text.h"
#include "core/elements/element_reader.h"
#include "core/graph/encoding.h"
#include "core/io/save_model.h"
#include "core/platform/host.h"

#include <fmt/format.h>

#include <bit>
#include <sstream>

namespace opscope {
namespace {

using enum ElementType;

template <typename Number>
void append(std::string& bytes, Number number) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

std::string headerOf(const std::string& descriptor, const Tensor& tensor) {
    std::string shape;
    for (const std::int64_t size : tensor.shape)
        shape += fmt::format("{}, ", std::max<std::int64_t>(size, 0));
    std::string fields =
        fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", descriptor, shape);
    // Version 2 differs only in the room for this length. The data starts at a multiple of 64.
    const bool isLong = fields.size() > 60'000;
    fields.append(63 - ((isLong ? 12 : 10) + fields.size()) % 64, ' ').append("\n");
    std::string header = std::string("\x93NUMPY") + (isLong ? '\2' : '\1') + '\0';
    if (isLong)
        append(header, static_cast<std::uint32_t>(fields.size()));
    else
        append(header, static_cast<std::uint16_t>(fields.size()));
    return header + fields;
}

/// For valid UTF-8.
std::string utf32(std::string_view text) {
    std::string bytes;
    for (std::size_t place = 0; place < text.size();) {
        const auto lead = static_cast<unsigned char>(text[place++]);
        const int length = std::countl_one(lead);
        std::uint32_t point = lead & (0x7fU >> length);
        for (int more = 1; more < length; ++more)
            point = point << 6U | (static_cast<unsigned char>(text[place++]) & 0x3fU);
        append(bytes, point);
    }
    return bytes;
}

/// Calls `write` with the first element and the length of each piece, until it fails.
Result<void> forEachPiece(const Tensor& tensor, const Control& control,
                          const std::function<Result<void>(std::uint64_t, std::uint64_t)>& write) {
    const std::uint64_t count = tensor.elementCount();
    for (std::uint64_t first = 0; first < count; first += ElementReader::chunk) {
        if (control.stopped())
            return cancelled();
        control.report("Writing the tensor", static_cast<double>(first) / static_cast<double>(count));
        if (Result<void> written = write(first, std::min(ElementReader::chunk, count - first)); !written)
            return written;
    }
    return {};
}

Result<void> writeStrings(std::ostream& out, const Tensor& tensor, const Control& control) {
    const auto* sparse = std::get_if<Tensor::Sparse>(&tensor.storage);
    bool isUnicode = true;
    std::size_t mostBytes = 1;
    std::size_t mostLetters = 1;
    if (const auto* strings =
            std::get_if<Tensor::Strings>(&(sparse != nullptr ? *sparse->values : tensor).storage)) {
        for (const std::string& text : *strings) {
            isUnicode = isUnicode && validUtf8(text) == text;
            mostBytes = std::max(mostBytes, text.size());
            mostLetters = isUnicode ? std::max(mostLetters, utf32(text).size() / 4) : 0;
        }
    }
    out << headerOf(isUnicode ? fmt::format("<U{}", mostLetters) : fmt::format("|S{}", mostBytes), tensor);
    return forEachPiece(tensor, control, [&](std::uint64_t first, std::uint64_t count) {
        return tensor.read(first, count).map([&](const std::vector<Scalar>& piece) {
            for (const Scalar& element : piece) {
                const auto& text = std::get<std::string>(element);
                std::string padded = isUnicode ? utf32(text) : text;
                padded.resize(isUnicode ? 4 * mostLetters : mostBytes);
                out << padded;
            }
        });
    });
}

Result<void> writeNumbers(std::ostream& out, const Tensor& tensor, const Control& control) {
    const ElementType type = npyElementType(tensor.element);
    // NumPy's letter for a kind is the first of its name: bool, complex, float, int, uint.
    const unsigned width = elementBits(type) / 8;
    out << headerOf(fmt::format("{}{}{}", width == 1 ? '|' : '<', elementTypeName(type).front(), width),
                    tensor);
    ElementReader reader(tensor, control);
    return forEachPiece(tensor, control, [&](std::uint64_t first, std::uint64_t count) -> Result<void> {
        // The staged file reports the cause.
        if (!out)
            return {};
        if (type == tensor.element)
            return reader.bytes(first, count).map([&](const std::string& bytes) { out << bytes; });
        return reader.numbers(first, count).map([&](const std::vector<double>& numbers) {
            std::string bytes;
            for (const double number : numbers) {
                if (type == Float32)
                    append(bytes, static_cast<float>(number));
                else
                    append(bytes, static_cast<std::int8_t>(number));
            }
            out << bytes;
        });
    });
}

Result<void> writeNpy(std::ostream& out, const Tensor& tensor, const Control& control) {
    return tensor.element == String ? writeStrings(out, tensor, control) : writeNumbers(out, tensor, control);
}

/// At least. A sparse tensor of a few bytes may stand for more than the disk holds.
Result<std::uint64_t> npyBytesOf(const Tensor& tensor) {
    if (const auto* absent = std::get_if<Tensor::Absent>(&tensor.storage))
        return failure(absent->reason);
    if (tensor.element == Unknown)
        return failure("the tensor's element type is unknown");
    return byteCount(tensor.element == String ? Int32 : npyElementType(tensor.element),
                     tensor.elementCount());
}

} // namespace

ElementType npyElementType(ElementType type) {
    if (type == Int4 || type == Int2)
        return Int8;
    if (type == UInt4 || type == UInt2)
        return UInt8;
    return isFloating(type) && type != Float16 && type != Float64 ? Float32 : type;
}

Result<Tensor> narrowedFromNpy(Tensor tensor, ElementType wanted) {
    if (tensor.element == wanted || npyElementType(wanted) != tensor.element)
        return tensor;
    return convertedTensor(tensor, wanted);
}

Result<std::string> encodeNpy(const Tensor& tensor, const Control& control) {
    const Result<std::uint64_t> needed = npyBytesOf(tensor);
    if (!needed)
        return errorOf(needed);
    if (*needed > host::physicalMemory() / 3)
        return failure(
            fmt::format("the tensor takes {}, which is too much for the memory", sizeText(*needed)));
    std::ostringstream out;
    out.exceptions(std::ios::badbit);
    return writeNpy(out, tensor, control).map([&] { return std::move(out).str(); });
}

Result<void> saveNpy(const Model& model, const Tensor& tensor, const std::filesystem::path& path,
                     const Control& control) {
    const Result<std::uint64_t> needed = npyBytesOf(tensor);
    if (!needed)
        return errorOf(needed);
    std::error_code unknown;
    const std::uintmax_t room =
        std::filesystem::space(std::filesystem::absolute(path).parent_path(), unknown).available;
    if (!unknown && *needed > room)
        return failure(fmt::format("cannot write {}: it takes {}, and the disk has {} left",
                                   printable(path.string()), sizeText(*needed), sizeText(room)));
    StagedFiles files(filesOf(model));
    const Result<void> staged =
        files.add(path, [&](std::ostream& out) { return writeNpy(out, tensor, control); });
    return staged ? files.commit() : staged;
}

} // namespace opscope
