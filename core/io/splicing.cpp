#include "core/io/splicing.h"

#include "core/io/wire_format.h"
#include "core/onnx/structure.h"

#include <charconv>
#include <ostream>

namespace opscope {
namespace {

constexpr std::string_view markPrefix = "insert ";

void spliceMessage(std::string_view message, wire::Content content, std::span<const Insert> inserts,
                   FileContents& spliced) {
    std::size_t copied = 0;
    for (std::size_t offset = 0; offset < message.size();) {
        const std::optional<wire::Header> header = wire::readHeader(message.substr(offset));
        if (!header)
            break;
        const std::size_t start = offset;
        const std::string_view contents = message.substr(start + header->size, header->length);
        offset += header->size + header->length;

        FileContents inner;
        std::uint32_t number = header->number;
        const wire::Content child = wire::contentOf(content, number);
        if (content == wire::Content::Tensor && number == skippedDataField &&
            contents.starts_with(markPrefix)) {
            std::size_t index = inserts.size();
            std::from_chars(contents.data() + markPrefix.size(), contents.data() + contents.size(), index);
            if (index >= inserts.size())
                continue;
            number = inserts[index].fieldNumber;
            inner.add(inserts[index].span);
        } else if (child != wire::Content::Other && child != wire::Content::Data &&
                   contents.find(markPrefix) != std::string_view::npos) {
            spliceMessage(contents, child, inserts, inner);
        } else {
            continue;
        }
        spliced.add(std::string(message.substr(copied, start - copied)) +
                    wire::delimitedHeader(number, inner.size()));
        spliced.add(std::move(inner));
        copied = offset;
    }
    spliced.add(std::string(message.substr(copied)));
}

} // namespace

void FileContents::add(std::string bytes) {
    size_ += bytes.size();
    if (!bytes.empty())
        stretches_.emplace_back(std::move(bytes));
}

void FileContents::add(FileSpan span) {
    size_ += span.size;
    stretches_.emplace_back(std::move(span));
}

void FileContents::add(FileContents others) {
    size_ += others.size_;
    std::ranges::move(others.stretches_, std::back_inserter(stretches_));
}

Result<void> FileContents::write(std::ostream& file, const Control& control) const {
    constexpr std::uint64_t chunk = 4U << 20U;
    std::uint64_t written = 0;
    std::uint64_t reported = 0;
    const auto put = [&](const std::string& bytes) {
        file.write(bytes.data(), std::ssize(bytes));
        written += bytes.size();
        if (written - reported >= chunk) {
            reported = written;
            control.report("Writing the model", static_cast<double>(written) / static_cast<double>(size_));
        }
    };
    for (const auto& stretch : stretches_) {
        const auto* span = std::get_if<FileSpan>(&stretch);
        if (span == nullptr)
            put(std::get<std::string>(stretch));
        for (std::uint64_t done = 0; span != nullptr && done < span->size && file; done += chunk) {
            if (control.stopped())
                return cancelled();
            const Result<std::string> bytes =
                span->file->read(span->offset + done, std::min(chunk, span->size - done));
            if (!bytes)
                return errorOf(bytes);
            put(*bytes);
        }
    }
    return {};
}

std::string insertMark(std::size_t index) {
    return std::string(markPrefix) + std::to_string(index);
}

FileContents splice(std::string_view structure, std::span<const Insert> inserts) {
    FileContents spliced;
    spliceMessage(structure, wire::Content::Model, inserts, spliced);
    return spliced;
}

} // namespace opscope
