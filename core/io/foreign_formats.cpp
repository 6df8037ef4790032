#include "core/io/foreign_formats.h"

#include "core/base/text.h"
#include "core/base/text_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <istream>

namespace opscope {
namespace {

using namespace std::string_view_literals;

struct Marking {
    std::size_t offset;
    std::string_view magic;
    /// Found somewhere in the first bytes as well.
    std::string_view mark;
    std::string_view what;
};

constexpr std::string_view zip = "PK\x03\x04";
constexpr std::string_view checkpoint = "a PyTorch checkpoint; torch.onnx.export makes a model from one";

/// The first that fits counts.
constexpr auto markings = std::to_array<Marking>({
    {0, zip, ".pkl", checkpoint},
    {0, zip, "/byteorder", checkpoint},
    {0, zip, "keras_version", "a Keras model; export it to ONNX first"},
    {0, zip, ".npy", "an archive of NumPy arrays"},
    {0, zip, "", "a ZIP archive, as PyTorch checkpoints are too; if it holds a model, unpack it first"},
    {0, "\x80\x02\x8a\x0a\x6c\xfc\x9c\x46", "", checkpoint},
    {0, "\x80\x02", "", "a Python pickle, such as a PyTorch checkpoint"},
    {0, "\x80\x03", "", "a Python pickle, such as a PyTorch checkpoint"},
    {0, "\x80\x04", "", "a Python pickle, such as a PyTorch checkpoint"},
    {0, "\x80\x05", "", "a Python pickle, such as a PyTorch checkpoint"},
    {4, "\0\0\0\0{"sv, "", "a safetensors file, which holds weights and no graph"},
    {4, "TFL3", "", "a TensorFlow Lite (TFLite) model; convert it to ONNX first"},
    {4, "ORTM", "", "in ONNX Runtime's own .ort format; open the .onnx file that it was made from"},
    {0, "GGUF", "", "a GGUF file, which holds weights and no graph"},
    {0, "\x89HDF", "", "an HDF5 file, such as a Keras model"},
    {0, "\x93NUMPY", "", "a NumPy array"},
    {0, "\x1f\x8b", "", "a gzip archive; unpack it first"},
    {257, "ustar", "", "a tar archive; unpack it first"},
});

bool holds(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

std::optional<std::string_view> kindOfText(std::string_view text, bool isNamedAsText) {
    if (text.starts_with('<') && (holds(text, "<!doctype html") || holds(text, "<html")))
        return "a web page (HTML); download the file itself, and not the page that shows it";
    if (isNamedAsText || !(holds(text, "ir_version") || holds(text, "irversion")))
        return std::nullopt;
    if (text.starts_with('<'))
        return "a model in ONNX's text syntax, which needs a name that ends in .onnxtxt";
    if (text.starts_with('{'))
        return "a model in JSON, which needs a name that ends in .json";
    return "a model in Protobuf's text format, which needs a name that ends in .textproto";
}

} // namespace

std::optional<std::string> foreignFormatOf(std::istream& file, bool isNamedAsText) {
    std::string head(4096, '\0');
    file.clear();
    head.resize(static_cast<std::size_t>(file.seekg(0).read(head.data(), std::ssize(head)).gcount()));

    const auto* found = std::ranges::find_if(markings, [&](const Marking& marking) {
        return head.size() > marking.offset &&
               std::string_view(head).substr(marking.offset).starts_with(marking.magic) &&
               holds(head, marking.mark);
    });
    const std::string text = asciiLower(trimmed(cleanText(head, {}).value_or("")));
    if (text.starts_with("version https://git-lfs"))
        return "this is a Git LFS pointer, not the model itself; "
               "run 'git lfs install' and 'git lfs pull' in its repository to fetch the model";
    const std::optional<std::string_view> what =
        found != markings.end() ? found->what : kindOfText(text, isNamedAsText);
    if (!what)
        return std::nullopt;
    return fmt::format("not an ONNX model: it appears to be {}", *what);
}

} // namespace opscope
