#include "core/onnx/stored_model.h"

#include "core/onnx/model_source.h"

namespace opscope {

std::string_view structureOf(const Model& model) {
    return model.source->structure;
}

} // namespace opscope
