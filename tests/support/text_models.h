#pragma once

#include "core/infer/inference.h"
#include "tests/support/made_models.h"

#include <onnx/defs/parser.h>

namespace opscope::testing {

/// From ONNX's text form, without its header. It imports the domains local and com.microsoft too.
inline ModelWriter writerOfText(const std::string& text, int opset = 15) {
    ModelWriter model;
    model.proto().Clear();
    const std::string header = R"(<ir_version: 8, opset_import: ["": )" + std::to_string(opset) +
                               R"(, "local": 1, "com.microsoft": 1]>)";
    const auto status = onnx::OnnxParser::Parse(model.proto(), (header + text).c_str());
    if (!status.IsOK())
        throw std::runtime_error(status.ErrorMessage());
    return model;
}

inline ModelPtr modelOfText(const std::string& text, int opset = 15) {
    return writerOfText(text, opset).load();
}

/// Names that the model lacks are passed over.
inline ModelPtr atSizes(const ModelPtr& model, const DimensionSizes& sizes) {
    return must(modelGiven(model, {.sizes = sizes, .isLenient = true}));
}

} // namespace opscope::testing
