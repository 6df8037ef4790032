#include "core/graph/tensor.h"

#include <algorithm>
#include <limits>

namespace opscope {
namespace {

constexpr std::uint64_t tooMany = std::numeric_limits<std::uint64_t>::max();
constexpr const char* tooShort = "the tensor holds fewer elements than its shape says";

Result<std::string> readBytes(const Tensor& tensor, std::uint64_t offset, std::uint64_t size) {
    if (const auto* source = std::get_if<std::shared_ptr<const ByteSource>>(&tensor.storage))
        return (*source)->read(offset, size);
    const auto& bytes = std::get<Tensor::Bytes>(tensor.storage);
    if (offset + size > bytes.size())
        return failure(tooShort);
    return bytes.substr(offset, size);
}

Result<std::vector<Scalar>> readNumbers(const Tensor& tensor, std::uint64_t first, std::uint64_t count) {
    const unsigned bits = elementBits(tensor.element);
    if (bits == 0 || tensor.element == ElementType::Complex64 || tensor.element == ElementType::Complex128)
        return failure("elements of this type cannot be read");
    if (first + count > tooMany / 128)
        return failure(tooShort);
    const std::uint64_t firstByte = first * bits / 8;
    const Result<std::string> bytes =
        readBytes(tensor, firstByte, ((first + count) * bits + 7) / 8 - firstByte);
    if (!bytes)
        return errorOf(bytes);

    std::vector<Scalar> elements;
    elements.reserve(count);
    for (std::uint64_t place = first; place < first + count; ++place) {
        const std::uint64_t at = place * bits / 8 - firstByte;
        std::uint64_t word = 0;
        for (unsigned byte = 0; byte * 8 < bits; ++byte)
            word |= std::uint64_t{static_cast<unsigned char>((*bytes)[at + byte])} << (8 * byte);
        if (bits < 8)
            word = (word >> (place * bits % 8)) & ((1U << bits) - 1);
        elements.push_back(decodeElement(tensor.element, word));
    }
    return elements;
}

Result<std::vector<Scalar>> readSparse(const Tensor& tensor, std::uint64_t first, std::uint64_t count) {
    const auto& sparse = std::get<Tensor::Sparse>(tensor.storage);
    const auto values = sparse.values->read(0, sparse.values->elementCount());
    const auto indices = sparse.indices->read(0, sparse.indices->elementCount());
    if (!values || !indices)
        return values ? indices : values;
    const std::size_t coordinates = sparse.indices->shape.size() == 2 ? tensor.shape.size() : 1;
    if (sparse.indices->element != ElementType::Int64 || indices->size() != values->size() * coordinates)
        return failure("the indices of the sparse tensor do not fit its values");

    std::vector<Scalar> elements(count, tensor.element == ElementType::String
                                            ? Scalar(std::string())
                                            : decodeElement(tensor.element, 0));
    std::vector<std::int64_t> index(coordinates);
    for (std::size_t entry = 0; entry < values->size(); ++entry) {
        for (std::size_t axis = 0; axis < coordinates; ++axis)
            index[axis] = std::get<std::int64_t>((*indices)[entry * coordinates + axis]);
        const Result<std::uint64_t> place = tensor.placeOf(index);
        if (!place)
            return errorOf(place);
        if (*place >= first && *place - first < count)
            elements[*place - first] = (*values)[entry];
    }
    return elements;
}

} // namespace

std::uint64_t Tensor::elementCount() const {
    if (std::ranges::any_of(shape, [](std::int64_t size) { return size <= 0; }))
        return 0;
    std::uint64_t count = 1;
    for (const std::int64_t size : shape) {
        if (count > tooMany / static_cast<std::uint64_t>(size))
            return tooMany;
        count *= static_cast<std::uint64_t>(size);
    }
    return count;
}

Result<std::uint64_t> Tensor::placeOf(std::span<const std::int64_t> index) const {
    std::uint64_t place = 0;
    for (std::size_t axis = 0; axis < index.size(); ++axis) {
        const std::uint64_t size =
            index.size() == 1 ? elementCount() : static_cast<std::uint64_t>(shape[axis]);
        if (static_cast<std::uint64_t>(index[axis]) >= size)
            return failure("an index of the sparse tensor lies outside its shape");
        place = place * size + static_cast<std::uint64_t>(index[axis]);
    }
    return place;
}

Result<std::vector<Scalar>> Tensor::read(std::uint64_t first, std::uint64_t count) const {
    if (const auto* absent = std::get_if<Absent>(&storage))
        return failure(absent->reason);
    if (first > elementCount() || count > elementCount() - first)
        return failure("the elements asked for lie outside the tensor");
    if (const auto* strings = std::get_if<Strings>(&storage)) {
        if (first + count > strings->size())
            return failure(tooShort);
        const std::span part = std::span(*strings).subspan(first, count);
        return std::vector<Scalar>(part.begin(), part.end());
    }
    return std::holds_alternative<Sparse>(storage) ? readSparse(*this, first, count)
                                                   : readNumbers(*this, first, count);
}

} // namespace opscope
