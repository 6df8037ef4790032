#include "core/onnx/text_forms.h"

#include "core/base/text.h"
#include "core/base/text_file.h"
#include "core/check/model_check.h"
#include "core/io/load_model.h"
#include "core/io/skim.h"
#include "core/platform/host.h"
#include "core/platform/isolated_function.h"

#include <fmt/format.h>
#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>
#include <onnx/defs/parser.h>

#include <map>

namespace opscope {
namespace {

struct FirstError final : google::protobuf::io::ErrorCollector {
#if GOOGLE_PROTOBUF_VERSION >= 4022000
    void RecordError(int line, int column, absl::string_view what) override {
        note(line, column, std::string(what));
    }
#else
    void AddError(int line, int column, const std::string& what) override { note(line, column, what); }
#endif

    void note(int line, int column, const std::string& what) {
        if (message.empty())
            message = fmt::format("line {}, column {}: {}", line + 1, column + 1, what);
    }

    std::string message;
};

Result<void> parseOnnxText(const std::string& text, onnx::ModelProto& model) {
    const auto status = onnx::OnnxParser::Parse(model, text.c_str());
    return status.IsOK() ? Result<void>() : failure(status.ErrorMessage());
}

Result<void> parseProtobufText(const std::string& text, onnx::ModelProto& model) {
    FirstError error;
    google::protobuf::TextFormat::Parser parser;
    parser.RecordErrorsTo(&error);
    parser.SetRecursionLimit(messageNestingLimit);
    return parser.ParseFromString(text, &model) ? Result<void>() : failure(error.message);
}

Result<void> parseJson(const std::string& text, onnx::ModelProto& model) {
    const auto status = google::protobuf::util::JsonStringToMessage(text, &model);
    return status.ok() ? Result<void>() : failure(std::string(status.message()));
}

struct TextForm {
    const char* name;
    Result<void> (*parse)(const std::string&, onnx::ModelProto&);
};

const TextForm* formOf(const std::filesystem::path& path) {
    constexpr TextForm onnxText{"ONNX's text syntax", parseOnnxText};
    constexpr TextForm protobufText{"Protobuf's text format", parseProtobufText};
    constexpr TextForm json{"JSON", parseJson};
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

    // ONNX's parser recurses without a limit. The registry must not be half built when the process is copied.
    prepareSchemas();
    const auto parse = [&](const std::string&, IsolatedFunction::Steps&) {
        // ONNX's parser follows the locale, which Qt or a program around the library may have set.
        host::useDecimalPoint();
        onnx::ModelProto model;
        return form.parse(*text, model).map([&] { return model.SerializeAsString(); });
    };
    const auto watch = [&](std::uint64_t) {
        control.report("Reading the file", 0);
        return !control.stopped();
    };
    constexpr IsolatedFunction::Limits generous{std::chrono::minutes(5), 16 * limits::textModelBytes};
    Result<std::string> structure = IsolatedFunction("the parser", parse, generous).call({}, watch);
    if (!structure && structure.error().kind == Error::Kind::Unanswered)
        return failure(structure.error().message);
    if (!structure && !control.stopped())
        return failure(fmt::format("ONNX {} cannot read it as a model in {}: {}", onnxVersion(), form.name,
                                   oneLine(structure.error().message)));
    return structure;
}

} // namespace opscope
