#include "core/io/load_model.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/io/model_builder.h"
#include "core/io/shape_inference.h"
#include "core/io/skim.h"

#include <google/protobuf/io/coded_stream.h>
#include <onnx/common/version.h>
#include <onnx/defs/schema.h>

#include <thread>

namespace opscope {
namespace {

Result<void> parseStructure(const std::filesystem::path& path, onnx::ModelProto& proto,
                            const Control& control) {
    const Result<std::string> structure = skimModelFile(path, control);
    if (!structure)
        return errorOf(structure);
    google::protobuf::io::CodedInputStream stream(reinterpret_cast<const std::uint8_t*>(structure->data()),
                                                  static_cast<int>(structure->size()));
    stream.SetRecursionLimit(messageNestingLimit);
    if (!proto.ParseFromCodedStream(&stream))
        return failure("not an ONNX model, or a damaged one: its contents cannot be decoded");
    if (!proto.has_graph())
        return failure("not an ONNX model, or a truncated one: it holds no graph");
    return {};
}

Result<ModelPtr> load(const std::filesystem::path& path, const Control& control) {
    // The registry takes as long to build as a large file takes to parse.
    const std::jthread schemas(prepareSchemas);

    google::protobuf::Arena arena;
    auto& proto = *static_cast<onnx::ModelProto*>(onnx::ModelProto::default_instance().New(&arena));
    if (const Result<void> parsed = parseStructure(path, proto, control); !parsed)
        return errorOf(parsed);
    Result<BuiltModel> built = buildModel(proto, path, control);
    if (!built)
        return errorOf(built);
    if (const Result<void> inferred = inferShapes(proto, *built, control); !inferred)
        return errorOf(inferred);
    return std::make_shared<const Model>(std::move(built->model));
}

} // namespace

Result<ModelPtr> loadModel(const std::filesystem::path& path, const Control& control) {
    Result<ModelPtr> model = load(path, control);
    if (!model)
        model.error().message = printable(path.string()) + ": " + model.error().message;
    return model;
}

void prepareSchemas() {
    onnx::OpSchemaRegistry::Schema("Identity");
}

std::string onnxVersion() {
    return onnx::LAST_RELEASE_VERSION;
}

} // namespace opscope
