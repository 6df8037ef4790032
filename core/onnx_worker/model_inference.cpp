#include "core/onnx_worker/model_inference.h"

#include "core/base/text.h"
#include "core/onnx/messages.h"
#include "core/onnx_worker/guarded_schemas.h"
#include "core/worker/trail.h"

#include <fmt/format.h>
#include <onnx/shape_inference/implementation.h>

#include <algorithm>
#include <set>

namespace opscope {
namespace {

class ModelInference {
public:
    ModelInference(const InferenceQuestion& question, onnx::ModelProto& model, Trail& trail)
        : question_(question), model_(model), trail_(trail) {
        addGraph(*model.mutable_graph());
    }

    InferenceFindings run() {
        const GuardedSchemas schemas([this](const std::string& type) { return beginNode(type); });
        try {
            onnx::shape_inference::InferShapes(model_, &schemas, onnx::ShapeInferenceOptions(false, 0, true));
            if (schemas.failureCount() > 0)
                addPart(findings_.warnings,
                        fmt::format("shape inference failed for {}, first for a {}: {}",
                                    counted(schemas.failureCount(), "node"), schemas.firstFailure().type,
                                    schemas.firstFailure().reason));
            findings_.mayHaveDroppedType = schemas.mayHaveDroppedType();
        } catch (const std::exception& error) {
            findings_.whyGivenUp = error.what();
        }
        for (const FollowedGraph& graph : graphs_) {
            for (const auto* infos :
                 {&graph.proto->input(), &graph.proto->value_info(), &graph.proto->output()}) {
                for (const onnx::ValueInfoProto& info : *infos)
                    addType(findings_.types, graph, info);
            }
        }
        return std::move(findings_);
    }

private:
    struct FollowedGraph {
        const onnx::GraphProto* proto;
        std::uint32_t index;
        /// ONNX appends what it finds to value_info. The entries from this one on are not on the trail yet.
        int nextForTrail;
    };

    /// The graphs in functions are left out, since ONNX infers in a copy of them for each call.
    void addGraph(onnx::GraphProto& graph) {
        graphs_.push_back({&graph, indexInName(graph.name()), graph.value_info_size()});
        for (onnx::NodeProto& node : *graph.mutable_node())
            forEachBody(node, [&](onnx::GraphProto& body) { addGraph(body); });
    }

    void addType(std::string& list, const FollowedGraph& graph, const onnx::ValueInfoProto& info) {
        const std::uint32_t value = indexInName(info.name());
        if (value >= question_.graphOfValue.size() || question_.graphOfValue[value] != graph.index)
            return;
        if (info.SerializeToString(&serialized_))
            addPart(list, serialized_);
    }

    void extendTrail(FollowedGraph& graph) {
        for (; graph.nextForTrail < graph.proto->value_info_size(); ++graph.nextForTrail) {
            entry_.clear();
            addType(entry_, graph, graph.proto->value_info(graph.nextForTrail));
            trail_.add(entry_);
        }
    }

    /// False if the node is to be passed over.
    bool beginNode(const std::string& type) {
        // ONNX does not say which graph it is in, so each node looks at the main graph and one other.
        extendTrail(graphs_.front());
        extendTrail(graphs_[trail_.steps() % graphs_.size()]);
        const bool isFatal = std::ranges::count(question_.fatalSteps, trail_.step()) > 0;
        if (isFatal && fatalTypes_.insert(type).second)
            addPart(findings_.warnings,
                    fmt::format("shape inference crashed on a damaged {}, and went on without it", type));
        return !isFatal;
    }

    const InferenceQuestion& question_;
    onnx::ModelProto& model_;
    Trail& trail_;
    std::vector<FollowedGraph> graphs_;
    std::set<std::string> fatalTypes_;
    InferenceFindings findings_;
    /// Buffers that are kept, to spare two allocations for each value.
    std::string serialized_;
    std::string entry_;
};

} // namespace

Result<std::string> inferModel(const InferenceQuestion& question, Trail& trail) {
    google::protobuf::Arena arena;
    auto& model = newMessage<onnx::ModelProto>(arena);
    if (!parseStructure(question.model, model))
        return failure("the model is too large or nested too deeply for shape inference");
    return ModelInference(question, model, trail).run().encode();
}

} // namespace opscope
