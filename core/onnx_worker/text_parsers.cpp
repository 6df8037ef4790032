#include "core/onnx_worker/text_parsers.h"

#include "core/onnx/structure.h"
#include "core/onnx_worker/one_line.h"

#include <fmt/format.h>
#include <google/protobuf/io/tokenizer.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>
#include <onnx/defs/parser.h>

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

} // namespace

Result<std::string> parseOnnxText(const std::string& text) {
    onnx::ModelProto model;
    // This parser throws on some numbers, and returns its other errors.
    try {
        if (const auto status = onnx::OnnxParser::Parse(model, text.c_str()); !status.IsOK())
            return failure(oneLine(status.ErrorMessage()));
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& error) {
        return failure(oneLine(error.what()));
    }
    return model.SerializeAsString();
}

Result<std::string> parseProtobufText(const std::string& text) {
    onnx::ModelProto model;
    FirstError error;
    google::protobuf::TextFormat::Parser parser;
    parser.RecordErrorsTo(&error);
    parser.SetRecursionLimit(messageNestingLimit);
    if (!parser.ParseFromString(text, &model))
        return failure(oneLine(error.message));
    return model.SerializeAsString();
}

Result<std::string> parseJson(const std::string& text) {
    onnx::ModelProto model;
    if (const auto status = google::protobuf::util::JsonStringToMessage(text, &model); !status.ok())
        return failure(oneLine(std::string(status.message())));
    return model.SerializeAsString();
}

} // namespace opscope
