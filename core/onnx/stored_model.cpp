#include "core/onnx/stored_model.h"

#include "core/onnx/model_source.h"
#include "core/onnx/training_info.h"

namespace opscope {

std::string_view structureOf(const Model& model) {
    return model.source->structure();
}

std::set<std::string> trainingNamesOf(const Model& model) {
    onnx::ModelProto copy;
    *copy.mutable_training_info() = partsOf(model).model->training_info();
    TensorReader tensors = model.source->tensors;
    return readTrainingInfo(copy, tensors).used;
}

} // namespace opscope
