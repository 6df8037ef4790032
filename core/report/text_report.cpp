#include "core/report/text_report.h"

#include "core/base/text.h"
#include "core/graph/display.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace opscope {
namespace {

std::string valuesText(const Model& model, std::string_view heading, std::span<const ValueId> values) {
    std::string text = fmt::format("\n{}\n", heading);
    for (const ValueId id : values) {
        const std::string type = typeText(model[id].type);
        text += fmt::format("  {}  {}\n", printable(model[id].name), type.empty() ? "(type unknown)" : type);
    }
    return text;
}

template <typename Word>
std::string joinedPath(const Path& path, const Word& wordFor) {
    constexpr std::size_t keptAtEachEnd = 5;
    std::vector<std::string> words;
    for (std::size_t place = 0; place < path.size(); ++place) {
        if (place == keptAtEachEnd && path.size() > 2 * keptAtEachEnd + 1) {
            words.push_back(fmt::format("({} more)", path.size() - 2 * keptAtEachEnd));
            place = path.size() - keptAtEachEnd;
        }
        words.push_back(printable(wordFor(path[place])));
    }
    return fmt::format("{}", fmt::join(words, " → "));
}

} // namespace

std::string infoText(const Model& model) {
    std::vector<std::string> opsets;
    for (const auto& [domain, version] : model.opsets)
        opsets.push_back(fmt::format("{} {}", domain.empty() ? "ai.onnx" : printable(domain), version));
    std::string text = fmt::format("{}\n  IR version {}; opsets: {}\n", printable(model.path.string()),
                                   model.irVersion, fmt::join(opsets, ", "));
    if (!model.producer.empty())
        text += fmt::format("  written by {}\n", printable(model.producer));
    text += "  " + counted(model.mainGraph().nodes.size(), "node");
    if (model.nodes.size() > model.mainGraph().nodes.size())
        text += fmt::format(" in the main graph, {} with bodies and functions",
                            groupedDigits(std::to_string(model.nodes.size())));
    text += '\n';
    text += valuesText(model, "Inputs", model.mainGraph().inputs);
    text += valuesText(model, "Outputs", model.mainGraph().outputs);
    text += "\nOperators\n";
    for (const auto& [type, count] : typeCounts(model))
        text += fmt::format("  {:>6}  {}\n", count, printable(type));
    return text;
}

std::string walkText(const Walk& walk, const BigCount& pathCount, std::span<const Path> paths) {
    const Model& model = walk.model();
    std::string text =
        fmt::format("{}: {}, {} path{}\n", printable(model.path.string()),
                    counted(walk.opset().size(), "operator"), pathCount.digits(), pathCount == 1 ? "" : "s");
    std::size_t idWidth = 0;
    std::size_t typeWidth = 0;
    std::size_t rolesWidth = 0;
    for (const NodeId id : walk.opset()) {
        idWidth = std::max(idWidth, model.idText(id).size());
        typeWidth = std::max(typeWidth, model[id].type().size());
        rolesWidth = std::max(rolesWidth, rolesText(walk.roles(id)).size());
    }
    text += walk.opset().empty() ? "" : "\n";
    for (const NodeId id : walk.opset()) {
        text += fmt::format("  {:>{}}  {:{}}  {:{}}  {}\n", printable(model.idText(id)), idWidth,
                            printable(model[id].type()), typeWidth, rolesText(walk.roles(id)), rolesWidth,
                            printable(model[id].name));
    }
    if (!paths.empty())
        text += pathCount == paths.size()
                    ? "\nPaths\n"
                    : fmt::format("\nThe first {} (--paths N for more)\n", counted(paths.size(), "path"));
    const auto typeAndId = [&](NodeId id) {
        return fmt::format("{} {}", model[id].type(), model.idText(id));
    };
    for (std::size_t place = 0; place < paths.size(); ++place)
        text += fmt::format("  {:>3}. {}\n", place + 1, joinedPath(paths[place], typeAndId));
    return text;
}

std::string rolesText(Roles roles) {
    std::vector<std::string_view> words;
    for (const auto& [held, word] : {std::pair<bool, std::string_view>(bool{roles.start}, "start"),
                                     {bool{roles.relay}, "relay"},
                                     {bool{roles.end}, "end"}}) {
        if (held)
            words.push_back(word);
    }
    return fmt::format("{}", fmt::join(words, ", "));
}

std::string pathText(const Model& model, const Path& path) {
    return joinedPath(path, [&](NodeId id) { return model[id].type(); });
}

} // namespace opscope
