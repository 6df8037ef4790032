#pragma once

#include "core/onnx/tensor_reader.h"

#include "core/graph/attribute_binding.h"
#include "core/onnx/messages.h"
#include <functional>
#include <mutex>
#include <set>

namespace opscope {

/// A model's messages, taken apart so that copying one of them copies no nodes and no weights.
struct SourceParts {
    struct Contents {
        /// The lists that were taken out of a graph or function.
        const onnx::GraphProto* lists = nullptr;
        /// The value that each entry of a list speaks of, if any.
        std::vector<ValueId> inputs, outputs, declarations, weights, sparseWeights;
    };
    struct OfValue {
        const onnx::ValueInfoProto* declaration = nullptr;
        const onnx::TensorProto* weight = nullptr;
        const onnx::SparseTensorProto* sparseWeight = nullptr;
    };

    google::protobuf::Arena arena;
    /// With a hollow graph, and without functions.
    const onnx::ModelProto* model = nullptr;
    /// By graph index: each function, hollow.
    std::map<GraphId, const onnx::FunctionProto*> functions;
    std::vector<Contents> graphs;
    /// By node index, with hollow bodies.
    std::vector<const onnx::NodeProto*> nodes;
    std::vector<OfValue> values;
};

struct ModelSource {
    /// `serialize` gives the structure, and is called when that is first needed.
    ModelSource(std::function<std::string()> serialize, TensorReader reader, ModelPtr loaded = {})
        : tensors(std::move(reader)), original(std::move(loaded)), serialize_(std::move(serialize)) {}
    ModelSource(std::string skimmed, TensorReader reader, ModelPtr loaded = {})
        : tensors(std::move(reader)), original(std::move(loaded)), structure_(std::move(skimmed)) {}

    /// See structure.h.
    const std::string& structure() const;

    /// Knows the files as they were when the model was opened.
    TensorReader tensors;
    /// For a derived model, the one that was loaded.
    ModelPtr original;

    /// Made when first asked for: most models are only looked at.
    mutable std::once_flag takenApart;
    mutable SourceParts parts;
    /// All that ONNX's checker has against the model, once it has given a verdict.
    mutable std::mutex checking;
    mutable std::optional<std::set<std::string>> complaints;

private:
    mutable std::once_flag serialized_;
    mutable std::function<std::string()> serialize_;
    mutable std::string structure_;
};

const SourceParts& partsOf(const Model& model);

/// The message that a bound attribute was read from. It needs to have an attribute.
onnx::AttributeProto protoOf(const Model& model, const BoundAttribute& bound);

} // namespace opscope
