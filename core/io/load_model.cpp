#include "core/io/load_model.h"

#include "core/base/text.h"
#include "core/infer/shape_inference.h"
#include "core/io/derive_model.h"
#include "core/io/foreign_formats.h"
#include "core/io/skim.h"
#include "core/onnx/assembly.h"
#include "core/onnx/model_builder.h"
#include "core/onnx/model_source.h"
#include "core/onnx/text_forms.h"

#include <onnx/common/version.h>
#include <onnx/defs/schema.h>

#include <thread>

namespace opscope {
namespace {

int nestingOf(const Model& model) {
    // A body comes after the graph that holds it.
    std::vector<int> depths;
    for (const Graph& graph : model.graphs)
        depths.push_back(graph.owner ? depths[model[graph.owner].graph.index] + 1 : 0);
    return std::ranges::max(depths);
}

Result<ModelPtr> build(onnx::ModelProto& proto, const std::filesystem::path& path,
                       const std::shared_ptr<ModelSource>& source, const Control& control) {
    Result<BuiltModel> built = buildModel(proto, path, source->tensors, control);
    if (!built)
        return errorOf(built);
    if (built->model.nodes.size() > limits::nodes)
        return tooManyNodes();
    if (nestingOf(built->model) > limits::bodyNesting)
        return nestedTooDeeply();
    // Inference copies the process, in which no other thread may be halfway through building the registry.
    prepareSchemas();
    if (const Result<void> inferred = inferShapes(proto, *built, control); !inferred)
        return errorOf(inferred);
    built->model.source = source;
    return std::make_shared<const Model>(std::move(built->model));
}

Result<ModelPtr> load(const std::filesystem::path& path, const Control& control) {
    // The registry takes as long to build as a large file takes to parse.
    const std::jthread schemas(prepareSchemas);

    // The reader notes the file's state first, so that a change during skimming shows later.
    TensorReader tensors(path);
    Result<std::string> structure =
        hasTextEnding(path) ? readTextModel(path, control) : skimModelFile(path, control);
    if (!structure)
        return errorOf(structure);
    google::protobuf::Arena arena;
    auto& proto = newMessage<onnx::ModelProto>(arena);
    if (!parseStructure(*structure, proto))
        return failure("not an ONNX model, or a damaged one: its contents cannot be decoded");
    if (!proto.has_graph())
        return failure("not an ONNX model, or a truncated one: it holds no graph");
    return build(proto, path, std::make_shared<ModelSource>(std::move(*structure), std::move(tensors)),
                 control);
}

} // namespace

Result<ModelPtr> loadModel(const std::filesystem::path& path, const Control& control) {
    Result<ModelPtr> model = load(path, control);
    if (!model)
        model.error().message =
            printable(path.string()) + ": " + foreignFormatOf(path).value_or(model.error().message);
    return model;
}

Result<DerivedModel> deriveModel(const Blueprint& blueprint, const Control& control) {
    google::protobuf::Arena arena;
    auto& proto = newMessage<onnx::ModelProto>(arena);
    Result<std::vector<NodeId>> origins = assemble(blueprint, proto);
    if (!origins)
        return errorOf(origins);
    const ModelSource& from = *blueprint.source->source;
    const auto source =
        std::make_shared<ModelSource>(proto.SerializeAsString(), from.tensors.forDerivedModel(),
                                      from.original ? from.original : blueprint.source);
    return build(proto, blueprint.source->path, source, control).map([&](ModelPtr model) {
        return DerivedModel{std::move(model), std::move(*origins)};
    });
}

void prepareSchemas() {
    onnx::OpSchemaRegistry::Schema("Identity");
}

std::string onnxVersion() {
    return onnx::LAST_RELEASE_VERSION;
}

} // namespace opscope
