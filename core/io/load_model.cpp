#include "core/io/load_model.h"

#include "core/base/input_file.h"
#include "core/base/text.h"
#include "core/infer/inference.h"
#include "core/io/assembly.h"
#include "core/io/derive_model.h"
#include "core/io/direct_copy.h"
#include "core/io/foreign_formats.h"
#include "core/io/skim.h"
#include "core/io/text_forms.h"
#include "core/onnx/model_builder.h"
#include "core/onnx/model_source.h"

#include "core/base/limits.h"
#include "core/io/weight_file.h"
#include "core/onnx/signatures.h"
#include "core/onnx/worker_tasks.h"
#include "core/worker/pool.h"
#include <sstream>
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

/// A user of the library sees only failed and cancelled.
Error asFinalError(Error error) {
    if (error.kind == Error::Kind::Unanswered)
        error.kind = Error::Kind::Failed;
    return error;
}

Result<ModelPtr> completed(Model model, const std::shared_ptr<ModelSource>& source, const Control& control) {
    if (model.nodes.size() > limits::nodes)
        return tooManyNodes();
    if (nestingOf(model) > limits::bodyNesting)
        return nestedTooDeeply();
    model.standardTypes = standardOperatorTypes();
    model.source = source;
    if (const Result<void> inferred = inferShapes(model, control); !inferred)
        return errorOf(inferred);
    return std::make_shared<const Model>(std::move(model));
}

Result<ModelPtr> build(onnx::ModelProto& proto, const std::filesystem::path& path,
                       const std::shared_ptr<ModelSource>& source, const Control& control) {
    return buildModel(proto, path, source->tensors, control).and_then([&](Model&& model) {
        return completed(std::move(model), source, control);
    });
}

std::string structureFor(const Blueprint& blueprint) {
    google::protobuf::Arena arena;
    auto& proto = newMessage<onnx::ModelProto>(arena);
    assemble(blueprint, proto).value();
    return proto.SerializeAsString();
}

Result<ModelPtr> fromStructure(Result<std::string> structure, const std::filesystem::path& path,
                               TensorReader tensors, const Control& control) {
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

Error aboutFile(Error error, const std::string& name, const std::optional<std::string>& foreignFormat) {
    // Where the worker is at fault, the file's format is beside the point.
    if (error.kind != Error::Kind::Unanswered)
        error.message = foreignFormat.value_or(error.message);
    error.message = name + ": " + error.message;
    return asFinalError(std::move(error));
}

} // namespace

Result<ModelPtr> loadModel(const std::filesystem::path& path, const Control& control) {
    // ONNX's registry takes as long to build as a large file takes to parse, so the two go side by side.
    const std::jthread schemas(standardOperatorTypes);

    // The reader notes the file's state first, so that a change during skimming shows later.
    TensorReader tensors(path, openWeightFile);
    Result<std::ifstream> file = openInputFile(path);
    if (!file)
        return errorOf(locatedAt(path, std::move(file)));
    const bool isText = hasTextEnding(path);
    Result<std::string> structure = isText ? readTextModel(path, control) : skimModel(*file, control);
    return fromStructure(std::move(structure), path, std::move(tensors), control).map_error([&](Error error) {
        return aboutFile(std::move(error), printable(path.string()), foreignFormatOf(*file, isText));
    });
}

Result<ModelPtr> loadModelFromMemory(std::string bytes, const std::filesystem::path& folder,
                                     const Control& control) {
    const std::jthread schemas(standardOperatorTypes);
    std::istringstream file(std::move(bytes));
    Result<std::string> structure = skimModel(file, control);
    const std::optional<std::string> foreignFormat = foreignFormatOf(file, false);
    return fromStructure(std::move(structure), "model.onnx",
                         {fileOfBytes(std::move(file).str()), folder, openWeightFile}, control)
        .map_error([&](Error error) { return aboutFile(std::move(error), "the bytes", foreignFormat); });
}

Result<DerivedModel> deriveModel(const Blueprint& blueprint, const Control& control) {
    const ModelSource& from = *blueprint.source->source;
    const ModelPtr& original = from.original ? from.original : blueprint.source;
    if (auto copy = copyDirectly(blueprint)) {
        const auto source = std::make_shared<ModelSource>([blueprint] { return structureFor(blueprint); },
                                                          from.tensors.forDerivedModel(), original);
        return completed(std::move(copy->first), source, control)
            .map_error(asFinalError)
            .map([&](ModelPtr model) { return DerivedModel{std::move(model), std::move(copy->second)}; });
    }
    google::protobuf::Arena arena;
    auto& proto = newMessage<onnx::ModelProto>(arena);
    Result<Assembled> assembled = assemble(blueprint, proto);
    if (!assembled)
        return errorOf(assembled);
    const auto source =
        std::make_shared<ModelSource>(proto.SerializeAsString(), std::move(assembled->tensors), original);
    return build(proto, blueprint.source->path, source, control)
        .map_error(asFinalError)
        .map([&](ModelPtr model) { return DerivedModel{std::move(model), std::move(assembled->origins)}; });
}

void prepareSchemas() {
    // One after the other, so that a window which is starting meanwhile keeps a core.
    buildSchemaRegistry();
    startWorkerEarly(onnxWorker());
}

} // namespace opscope
