#include "core/edit/edit.h"

#include "core/base/phrases.h"
#include "core/base/text.h"
#include "core/edit/changes.h"
#include "core/graph/encoding.h"
#include "core/graph/nesting.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

namespace opscope {
namespace {

/// Without its comments, and cut short.
std::string briefQuery(const std::string& query) {
    constexpr std::size_t longest = 100;
    std::string brief;
    std::istringstream lines(query);
    for (std::string line; std::getline(lines, line);) {
        if (const std::string_view text = trimmed(line); !text.empty() && !text.starts_with('#'))
            brief.append(brief.empty() ? "" : " ").append(text);
    }
    // A question about a few nodes is told by their names.
    for (const std::string_view start : {"from name in {", "from outputs[0].name in {"}) {
        if (constexpr std::string_view end = "} through none";
            brief.starts_with(start) && brief.ends_with(end))
            brief = brief.substr(start.size(), brief.size() - start.size() - end.size());
    }
    std::size_t length = std::min(brief.size(), longest);
    while (length < brief.size() && (static_cast<unsigned char>(brief[length]) & 0xC0U) == 0x80U)
        ++length;
    return brief.substr(0, length) + (length < brief.size() ? "…" : "");
}

struct Describer {
    std::string operator()(const SetSizes& edit) const {
        std::vector<std::string> parts;
        for (const auto& [name, size] : edit.sizes)
            parts.push_back(fmt::format("{} = {}", name, size));
        for (const auto& [name, type] : edit.inputs)
            parts.push_back(fmt::format("{} = {}", name, spellValueType(type)));
        return fmt::format("Set {}", fmt::join(parts, ", "));
    }
    std::string operator()(const FoldShapes& /*edit*/) const { return "Fold the shape arithmetic"; }
    std::string operator()(const Rename& edit) const {
        return fmt::format("Rename '{}' to '{}'", edit.from, edit.to);
    }
    std::string operator()(const SetOutputs& edit) const {
        constexpr std::array starts{"Set the outputs to ", "Add the output ", "Remove the output "};
        return starts.at(static_cast<std::size_t>(edit.way)) + quotedList(edit.names);
    }
    std::string operator()(const Bypass& edit) const { return "Bypass " + briefQuery(edit.query); }
    std::string operator()(const SetAttribute& edit) const {
        return fmt::format("Set {} = {} on {}", edit.name, edit.value, briefQuery(edit.query));
    }
    std::string operator()(const ReplaceWeight& edit) const {
        return fmt::format("Replace '{}' by {}", edit.name,
                           edit.tensor ? "an array" : edit.file.filename().string());
    }
    std::string operator()(const ApplyRule& edit) const {
        return (edit.title.empty() ? "Rewrite " + briefQuery(edit.rule) : edit.title) +
               (edit.at.empty() ? "" : " at " + briefQuery(edit.at));
    }
    std::string operator()(const ConvertOpset& edit) const {
        return fmt::format("Convert to opset {}", edit.version);
    }
    std::string operator()(const InlineCalls& edit) const {
        return edit.query.empty() ? "Inline all functions" : "Inline " + briefQuery(edit.query);
    }
};

} // namespace

Result<Edited> applyEdit(const ModelPtr& model, const Edit& edit, const Control& control) {
    const ModelPtr stored = modelAsStored(model);
    return requireNoCycle(*stored)
        .and_then(
            [&] { return std::visit([&](const auto& kind) { return make(stored, kind, control); }, edit); })
        .map([&](Edited edited) {
            // A rule says itself where it has been applied.
            if (!std::holds_alternative<ApplyRule>(edited.edit))
                edited.edit = edit;
            return edited;
        });
}

std::string describeEdit(const Edit& edit) {
    return printable(std::visit(Describer(), edit));
}

std::string queryOf(const Edit& edit) {
    return std::visit(
        [](const auto& kind) {
            if constexpr (requires { kind.query; })
                return kind.query;
            else if constexpr (requires { kind.rule; })
                return kind.rule;
            else
                return std::string();
        },
        edit);
}

} // namespace opscope
