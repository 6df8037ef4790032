#include "core/io/skim.h"

#include "core/base/input_file.h"
#include "core/base/text.h"
#include "core/io/wire_format.h"

#include <fmt/format.h>

#include "core/base/limits.h"
#include "core/onnx/structure.h"
#include <algorithm>
#include <array>
#include <bit>

namespace opscope {
namespace {

using wire::Content;

/// Smaller fields are kept: shape inference reads them, and boxes show them.
constexpr std::uint64_t largeField = 1024;
constexpr std::uint64_t largestStructure = std::numeric_limits<int>::max();

void appendDelimited(std::string& out, std::uint32_t field, std::string_view contents) {
    out.append(wire::delimitedHeader(field, contents.size())).append(contents);
}

class Skimmer {
public:
    Skimmer(std::istream& file, std::uint64_t size, const Control& control)
        : file_(file), size_(size), control_(control) {}

    /// Up to `size` bytes, valid until the next call.
    std::string_view peek(std::uint64_t offset, std::uint64_t size) {
        size = std::min(size, size_ - offset);
        if (offset < windowStart_ || offset + size > windowStart_ + window_.size()) {
            constexpr std::uint64_t windowSize = 1U << 15U;
            window_.resize(std::max(size, windowSize));
            file_.clear();
            file_.seekg(static_cast<std::streamoff>(offset));
            file_.read(window_.data(), static_cast<std::streamsize>(window_.size()));
            window_.resize(static_cast<std::size_t>(file_.gcount()));
            windowStart_ = offset;
            control_.report("Reading the file", static_cast<double>(offset) / static_cast<double>(size_));
        }
        return std::string_view(window_).substr(offset - windowStart_, size);
    }

    Result<std::string> skim(Content content, const std::uint64_t start, std::uint64_t end, int depth) {
        if (depth > messageNestingLimit)
            return nestedTooDeeply();
        std::string out;
        // Growing the main graph by steps would copy it several times. Room that is not used costs no memory.
        if (constexpr std::uint64_t usualGraph = 16U << 20U; depth <= 1)
            out.reserve(std::min(end - start, usualGraph));
        std::vector<std::uint32_t> tensorParts;
        for (std::uint64_t offset = start; offset < end;) {
            if (control_.stopped())
                return cancelled();
            const Result<SkippedData> field = readField(offset, end, depth == 0);
            if (!field)
                return errorOf(field);
            const auto number = static_cast<std::uint32_t>(field->fieldNumber);
            const Content kind = contentOf(content, number);
            if (kind == Content::Node && ++nodesSeen_ > limits::nodes)
                return tooManyNodes();
            if (kind == Content::Tensor && ++tensorsSeen_ > limits::tensors)
                return failure("the model is past the limit of " + counted(limits::tensors, "tensor"));
            if (wire::isPartOfOneTensor(content, number)) {
                // All data fields of a tensor count as one.
                const std::uint32_t part = kind == Content::Data ? 0 : number;
                if (std::ranges::count(tensorParts, part) > 0)
                    return whole(start, end);
                tensorParts.push_back(part);
            }
            const Content child = field->end - field->offset > largeField ? kind : Content::Other;
            if (child == Content::Data) {
                const auto record = std::bit_cast<std::array<char, sizeof(SkippedData)>>(*field);
                appendDelimited(out, skippedDataField, {record.data(), record.size()});
            } else if (child != Content::Other) {
                Result<std::string> inner = skim(child, field->offset, field->end, depth + 1);
                if (!inner)
                    return inner;
                if (out.size() + inner->size() + wire::longestHeader > largestStructure)
                    return tooLarge();
                appendDelimited(out, number, *inner);
            } else if (out.size() + (field->end - offset) <= largestStructure) {
                out += peek(offset, field->end - offset);
            } else {
                return tooLarge();
            }
            offset = field->end;
        }
        return out;
    }

private:
    static tl::unexpected<Error> tooLarge() {
        return failure(
            "not an ONNX model, or one with over 2 GB besides the weights that are stored in one piece");
    }

    Result<std::string> whole(std::uint64_t start, std::uint64_t end) {
        if (end - start > largestStructure)
            return tooLarge();
        return std::string(peek(start, end - start));
    }

    Result<SkippedData> readField(std::uint64_t offset, std::uint64_t end, bool topLevel) {
        const std::optional<wire::Header> header =
            wire::readHeader(peek(offset, std::min(wire::longestHeader, end - offset)));
        const std::uint64_t contents = offset + (header ? header->size : 0);
        if (header && header->length <= end - contents)
            return SkippedData{header->number, offset, contents, contents + header->length};

        // Writers put ir_version first.
        if (!peek(0, 1).starts_with('\x08'))
            return failure("not an ONNX model");
        if (topLevel && header) {
            return failure(fmt::format("the file is truncated: it ends after {}, and {} more are announced",
                                       counted(size_, "byte"),
                                       groupedDigits(header->length - (end - contents))));
        }
        return failure(
            fmt::format("not an ONNX model, or a truncated or damaged one: byte {} makes no sense", offset));
    }

    std::istream& file_;
    std::uint64_t size_;
    const Control& control_;
    std::string window_;
    std::uint64_t windowStart_ = 0;
    /// Less those in bodies small enough to be copied whole.
    std::size_t nodesSeen_ = 0;
    std::size_t tensorsSeen_ = 0;
};

} // namespace

tl::unexpected<Error> tooManyNodes() {
    return failure("the model is past the limit of " + counted(limits::nodes, "node"));
}

tl::unexpected<Error> nestedTooDeeply() {
    return failure(fmt::format("its bodies are nested more than {} deep", limits::bodyNesting));
}

Result<std::string> skimModel(std::istream& file, const Control& control) {
    return nonEmptySizeOf(file).and_then(
        [&](std::uint64_t size) { return Skimmer(file, size, control).skim(Content::Model, 0, size, 0); });
}

} // namespace opscope
