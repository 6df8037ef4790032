#include "core/transform/target_operators.h"

#include "core/base/text.h"
#include "core/graph/nesting.h"
#include "core/match/predicate.h"
#include "core/onnx/version.h"

#include <fmt/format.h>

#include <algorithm>

namespace opscope {
namespace {

const Operator* usedOperator(const Model& model, const TypeName& name) {
    for (const auto& op : model.operators) {
        if (hasType(*op, {&name, 1}))
            return op.get();
    }
    return nullptr;
}

Result<TargetOperator> resolveStandard(const Model& model, GraphId graph, const StandardOperator& standard) {
    const std::int64_t opset = opsetIn(model, graph, standard.domain).value_or(standard.since);
    if (opset < standard.since)
        return failure(fmt::format("{} needs opset {}, which is newer than the model's opset {}",
                                   standard.type, standard.since, opset));
    return TargetOperator{standard.domain, standard.type, opset,
                          signatureOf(standard.domain, standard.type, opset),
                          opset <= newestKnownOpset(standard.domain)};
}

} // namespace

Result<TargetOperator> resolveOperator(const Model& model, GraphId graph, const TypeName& name) {
    const Operator* used = usedOperator(model, name);
    if (const std::optional<StandardOperator> standard = findStandardOperator(name.domain, name.type))
        return resolveStandard(model, graph, *standard);
    std::string domain = used != nullptr ? used->domain : name.domain.value_or("");
    if (domain == "ai.onnx")
        domain.clear();
    const std::int64_t opset = opsetIn(model, graph, domain).value_or(1);
    const int newest = newestKnownOpset(domain);
    if (used != nullptr || opset > newest)
        return TargetOperator{domain, used != nullptr ? used->type : name.type, opset, {}};
    return failure(fmt::format(
        "ONNX {} has no operator {} up to opset {}, so it is misspelt (the nearest is {}), "
        "lacks its domain::, or needs a newer opset than the model's opset {}",
        onnxVersion(), printable(name.type), newest, nearestName(name.type, model.standardTypes), opset));
}

} // namespace opscope
