#include "core/edit/edit.h"

#include "core/base/text.h"
#include "core/query/parser.h"

#include <nlohmann/json.hpp>

namespace opscope {

Result<Edited> applyEdit(const ModelPtr& model, const Edit& edit, const Control& control) {
    if (edit.options.only && edit.options.only.index >= model->nodes.size())
        return failure("the edit is about a node that this model does not have");
    return parseQuery(edit.rule)
        .and_then([&](const Query& rule) { return rewrite(model, rule, edit.options, control); })
        .map([&](Rewritten result) {
            Correspondence correspondence = Correspondence::byOrigins(model, result.model, result.origins);
            return Edited{std::move(result), std::move(correspondence)};
        });
}

std::string encodeEdit(const Edit& edit) {
    const RewriteOptions& options = edit.options;
    return nlohmann::json{{"rule", validUtf8(edit.rule)},
                          {"once", options.once},
                          {"only", options.only ? nlohmann::json(options.only.index) : nlohmann::json()},
                          {"max_passes", options.mostPasses},
                          {"freeze_inputs", options.freezesInputs}}
        .dump();
}

Result<Edit> decodeEdit(std::string_view json) {
    try {
        const auto stored = nlohmann::json::parse(json);
        Edit edit{stored.at("rule").get<std::string>(), {}};
        RewriteOptions& options = edit.options;
        options.once = stored.value("once", options.once);
        options.mostPasses = stored.value("max_passes", options.mostPasses);
        options.freezesInputs = stored.value("freeze_inputs", options.freezesInputs);
        if (const auto only = stored.find("only"); only != stored.end() && !only->is_null())
            options.only = NodeId(only->get<std::uint32_t>());
        return edit;
    } catch (const nlohmann::json::exception& error) {
        return failure("it is not a stored edit: " + printable(error.what()));
    }
}

} // namespace opscope
