#include "core/io/text_forms.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/base/text_file.h"
#include "core/onnx/version.h"
#include "core/onnx/worker_tasks.h"

#include <fmt/format.h>

#include <map>

namespace opscope {
namespace {

struct TextForm {
    const char* name;
    OnnxTask parser;
};

const TextForm* formOf(const std::filesystem::path& path) {
    constexpr TextForm onnxText{"ONNX's text syntax", OnnxTask::ParseOnnxText};
    constexpr TextForm protobufText{"Protobuf's text format", OnnxTask::ParseProtobufText};
    constexpr TextForm json{"JSON", OnnxTask::ParseJson};
    static const std::map<std::string, TextForm> byEnding{
        {".onnxtxt", onnxText},   {".onnxtext", onnxText},  {".textproto", protobufText},
        {".txtpb", protobufText}, {".pbtxt", protobufText}, {".prototxt", protobufText},
        {".json", json},          {".onnxjson", json}};
    const auto found = byEnding.find(asciiLower(path.extension().string()));
    return found == byEnding.end() ? nullptr : &found->second;
}

} // namespace

bool hasTextEnding(const std::filesystem::path& path) {
    return formOf(path) != nullptr;
}

Result<std::string> readTextModel(const std::filesystem::path& path, const Control& control) {
    const TextForm& form = *formOf(path);
    const Result<std::string> text = readTextFile(path, limits::textModelBytes, "a model as text");
    if (!text)
        return errorOf(text);
    if (trimmed(*text).empty())
        return failure("the file is empty");

    WorkerReply structure = askOnnx(form.parser,
                                    {.subject = "the parser",
                                     .bytes = *text,
                                     .limits = {std::chrono::minutes(5), 16 * limits::textModelBytes},
                                     .whileWaiting = [&] { control.report("Reading the file", 0); }},
                                    control);
    if (structure)
        return std::move(*structure);
    // ONNX's parser recurses without a limit, so a crash is the text's fault too.
    const WorkerFault& fault = structure.error();
    if (fault.kind != WorkerFault::Kind::Invalid && fault.kind != WorkerFault::Kind::Crashed)
        return tl::unexpected(fault.asError());
    return failure(
        fmt::format("ONNX {} cannot read it as a model in {}: {}", onnxVersion(), form.name, fault.message));
}

} // namespace opscope
