#include "core/infer/type_oracle.h"

#include "core/infer/guarded_schemas.h"
#include "core/io/load_model.h"
#include "core/onnx/model_source.h"
#include "core/onnx/proto_conversion.h"

namespace opscope {
namespace {

/// An answer travels as the outputs of a graph.
Result<std::string> encodedAnswer(TypeOracle::Method method, const std::string& question) {
    static GuardedSchemas schemas;
    schemas.forgetFailures();
    onnx::ModelProto probe;
    if (!parseStructure(question, probe))
        return failure("its types or attributes are nested too deeply");
    return method(probe, schemas).map([](const std::vector<onnx::TypeProto>& types) {
        onnx::GraphProto answer;
        for (const onnx::TypeProto& type : types)
            *answer.add_output()->mutable_type() = type;
        return answer.SerializeAsString();
    });
}

std::vector<ValueType> decoded(const std::string& bytes, int outputCount) {
    onnx::GraphProto answer;
    std::vector<ValueType> types;
    if (parseStructure(bytes, answer)) {
        for (const onnx::ValueInfoProto& output : answer.output())
            types.push_back(convertType(output.type()));
    }
    types.resize(static_cast<std::size_t>(outputCount));
    return types;
}

} // namespace

TypeOracle::TypeOracle(Method method)
    : function_("ONNX",
                [method](const std::string& question, IsolatedFunction::Steps&) {
                    return encodedAnswer(method, question);
                },
                {}) {
    prepareSchemas();
}

TypeOracle::Types TypeOracle::ask(const onnx::ModelProto& probe) {
    std::string question = probe.SerializeAsString();
    if (const auto known = answers_.find(question); known != answers_.end())
        return known->second;
    Types answer = function_.call(question).map(
        [&](const std::string& bytes) { return decoded(bytes, probe.graph().node(0).output_size()); });
    if (answer || answer.error().kind != Error::Kind::Unanswered)
        answers_.emplace(std::move(question), answer);
    return answer;
}

} // namespace opscope
