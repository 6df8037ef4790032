#include "core/edit/steps_file.h"

#include "core/base/input_file.h"
#include "core/base/text.h"
#include "core/base/text_file.h"
#include "core/graph/encoding.h"
#include "core/io/staged_files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <nlohmann/json.hpp>

namespace opscope {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr std::string_view stepsFormat = "opscope-steps";
constexpr std::string_view stepsKind = "a steps file";
constexpr std::size_t largestStepsFile = 64U << 20U;

/// In the order of Edit's alternatives.
constexpr std::array<std::string_view, std::variant_size_v<Edit>> stepNames{
    "sizes", "fold-shapes", "rename", "outputs", "bypass", "set", "weight", "rewrite", "opset", "inline"};

std::span<const std::string_view> wordsFor(Rename::Subject /*any*/) {
    static constexpr std::array<std::string_view, 3> words{"either", "value", "node"};
    return words;
}

std::span<const std::string_view> wordsFor(SetOutputs::Way /*any*/) {
    static constexpr std::array<std::string_view, 3> words{"replace", "add", "remove"};
    return words;
}

/// Calls `field` with the key and the member of each field, and whether a step must have it.
template <typename Kind>
void forEachField(Kind& edit, const auto& field) {
    if constexpr (std::is_same_v<Kind, SetSizes>) {
        field("dims", edit.sizes, false);
        field("inputs", edit.inputs, false);
    } else if constexpr (std::is_same_v<Kind, Rename>) {
        field("from", edit.from, true);
        field("to", edit.to, true);
        field("of", edit.subject, false);
        field("graph", edit.graph, false);
    } else if constexpr (std::is_same_v<Kind, SetOutputs>) {
        field("names", edit.names, true);
        field("way", edit.way, false);
    } else if constexpr (std::is_same_v<Kind, SetAttribute>) {
        field("query", edit.query, true);
        field("attribute", edit.name, true);
        field("value", edit.value, true);
    } else if constexpr (std::is_same_v<Kind, ReplaceWeight>) {
        field("name", edit.name, true);
        field("file", edit.file, true);
        field("graph", edit.graph, false);
    } else if constexpr (std::is_same_v<Kind, ApplyRule>) {
        field("title", edit.title, false);
        field("rule", edit.rule, true);
        field("at", edit.at, false);
        field("only", edit.options.only, false);
        field("once", edit.options.once, false);
        field("max_passes", edit.options.mostPasses, false);
        field("freeze_inputs", edit.options.freezesInputs, false);
    } else if constexpr (std::is_same_v<Kind, ConvertOpset>) {
        field("version", edit.version, true);
    } else if constexpr (!std::is_same_v<Kind, FoldShapes>) {
        field("query", edit.query, std::is_same_v<Kind, Bypass>);
    }
}

struct FieldWriter {
    const fs::path& folder;

    /// Names are bytes, and JSON's strings are not.
    Json operator()(const std::string& text) const {
        return validUtf8(text) == text ? Json(text)
                                       : Json(std::vector<unsigned char>(text.begin(), text.end()));
    }
    Json operator()(const std::optional<std::string>& text) const { return text ? (*this)(*text) : Json(); }
    Json operator()(const fs::path& file) const {
        const fs::path whole = fs::absolute(file).lexically_normal();
        std::error_code unresolved;
        const fs::path near = folder.empty() ? whole : fs::proximate(whole, folder, unresolved);
        return (*this)((unresolved ? whole : near).string());
    }
    Json operator()(const ValueType& type) const { return (*this)(spellValueType(type)); }
    Json operator()(NodeId node) const { return node ? Json(node.index) : Json(); }
    Json operator()(const std::vector<std::string>& names) const {
        Json list = Json::array();
        std::ranges::transform(names, std::back_inserter(list), *this);
        return list;
    }
    template <typename Mapped>
    Json operator()(const std::map<std::string, Mapped>& entries) const {
        Json list = Json::array();
        for (const auto& [name, value] : entries)
            list.push_back(Json::array({(*this)(name), (*this)(value)}));
        return list;
    }
    template <typename Plain>
        requires std::is_scalar_v<Plain>
    Json operator()(Plain value) const {
        if constexpr (std::is_enum_v<Plain>)
            return wordsFor(value)[static_cast<std::size_t>(value)];
        else
            return value;
    }
};

/// Throws for what does not fit.
struct FieldReader {
    const fs::path& folder;

    void operator()(const Json& json, std::string& text) const {
        if (json.is_array())
            std::ranges::copy(json.get<std::vector<unsigned char>>(), std::back_inserter(text));
        else
            text = json.get<std::string>();
    }
    void operator()(const Json& json, std::optional<std::string>& text) const {
        (*this)(json, text.emplace());
    }
    void operator()(const Json& json, fs::path& file) const { file = folder / textIn(json); }
    void operator()(const Json& json, ValueType& type) const {
        const Result<ValueType> parsed = parseValueType(textIn(json));
        if (!parsed)
            throw std::invalid_argument(parsed.error().message);
        type = *parsed;
    }
    void operator()(const Json& json, NodeId& node) const { node = NodeId(json.get<std::uint32_t>()); }
    void operator()(const Json& json, std::vector<std::string>& names) const {
        for (const Json& name : json.get<std::vector<Json>>())
            names.push_back(textIn(name));
    }
    template <typename Mapped>
    void operator()(const Json& json, std::map<std::string, Mapped>& entries) const {
        for (const Json& entry : json.get<std::vector<Json>>())
            (*this)(entry.at(1), entries[textIn(entry.at(0))]);
    }
    template <typename Plain>
        requires std::is_scalar_v<Plain>
    void operator()(const Json& json, Plain& value) const {
        if constexpr (std::is_enum_v<Plain>) {
            const auto word = std::ranges::find(wordsFor(value), json.get<std::string>());
            if (word == wordsFor(value).end())
                throw std::invalid_argument("it is no known word");
            value = static_cast<Plain>(word - wordsFor(value).begin());
        } else {
            if (json.is_number() && !json.is_number_unsigned())
                throw std::invalid_argument("it is no whole number from 0 up");
            value = json.get<Plain>();
        }
    }

    std::string textIn(const Json& json) const {
        std::string text;
        (*this)(json, text);
        return text;
    }
};

template <std::size_t... Index>
Edit blankEdit(std::size_t index, std::index_sequence<Index...> /*all*/) {
    return std::array{Edit(std::in_place_index<Index>)...}.at(index);
}

Result<Edit> decodeStep(const Json& step, const fs::path& folder) {
    const auto name = std::ranges::find(
        stepNames, step.contains("step") && step["step"].is_string() ? step["step"].get<std::string>() : "");
    if (name == stepNames.end())
        return failure(fmt::format("its \"step\" is none of {}", fmt::join(stepNames, ", ")));
    Edit edit = blankEdit(static_cast<std::size_t>(name - stepNames.begin()),
                          std::make_index_sequence<stepNames.size()>());
    std::string fault;
    std::set<std::string> keys{"step"};
    const auto readField = [&](const char* key, auto& member, bool isNeeded) {
        keys.insert(key);
        try {
            if (step.contains(key) && !step[key].is_null())
                FieldReader{folder}(step[key], member);
            else if (isNeeded)
                fault = fmt::format("it lacks \"{}\"", key);
        } catch (const std::exception& error) {
            fault = fmt::format("its \"{}\" cannot be read: {}", key, printable(error.what()));
        }
    };
    std::visit([&](auto& kind) { forEachField(kind, readField); }, edit);
    // Passing over a misspelt key would make another edit than the one that is meant.
    for (const auto& entry : step.items()) {
        if (!keys.contains(entry.key()))
            return failure(fmt::format("it has the unknown key \"{}\"", printable(entry.key())));
    }
    if (!fault.empty())
        return failure(fault);
    return edit;
}

} // namespace

std::string encodeSteps(std::span<const Edit> edits, const fs::path& folder) {
    Json steps = Json::array();
    for (Edit edit : edits) {
        Json step{{"step", stepNames.at(edit.index())}};
        const auto writeField = [&](const char* key, const auto& member, bool isNeeded) {
            const Json value = FieldWriter{folder}(member);
            const bool isBlank =
                value.empty() || value == false ||
                (value.is_string() && value.get<std::string>().empty() && std::string_view(key) != "graph");
            if (isNeeded || !isBlank)
                step[key] = value;
        };
        std::visit([&](auto& kind) { forEachField(kind, writeField); }, edit);
        steps.push_back(std::move(step));
    }
    return Json{{"format", stepsFormat}, {"version", stepsFileVersion}, {"steps", std::move(steps)}}.dump(2) +
           '\n';
}

Result<std::vector<Edit>> decodeSteps(std::string_view bytes, const fs::path& folder) {
    const Result<std::string> text = cleanText(bytes, stepsKind);
    if (!text)
        return errorOf(text);
    Json file;
    try {
        file = Json::parse(*text, [](int depth, Json::parse_event_t, Json&) {
            if (constexpr int deepest = 16; depth > deepest)
                throw std::invalid_argument("it is nested too deeply");
            return true;
        });
    } catch (const std::exception& error) {
        return failure("this is no steps file, or a damaged one: " + printable(error.what()));
    }
    if (!file.is_object() || file["format"] != stepsFormat || !file["steps"].is_array() ||
        !file["version"].is_number_unsigned())
        return failure("this is no steps file: it needs its \"format\", a whole number as \"version\", and a "
                       "list of \"steps\"");
    if (file["version"] != stepsFileVersion)
        return failure(fmt::format("its format has version {}, and this Opscope reads version {}",
                                   file["version"].dump(), stepsFileVersion));
    std::vector<Edit> edits;
    for (const Json& step : file["steps"]) {
        Result<Edit> edit = prefixed(fmt::format("step {}: ", edits.size() + 1), decodeStep(step, folder));
        if (!edit)
            return errorOf(edit);
        edits.push_back(std::move(*edit));
    }
    return edits;
}

Result<std::vector<Edit>> readStepsFile(const fs::path& path) {
    return locatedAt(path,
                     readTextFile(path, largestStepsFile, stepsKind).and_then([&](const std::string& text) {
                         return decodeSteps(text, fs::absolute(path).parent_path());
                     }));
}

Result<void> saveStepsFile(std::span<const Edit> edits, const fs::path& path) {
    for (const Edit& edit : edits) {
        if (const auto* weight = std::get_if<ReplaceWeight>(&edit); weight != nullptr && weight->tensor)
            return failure(
                fmt::format("a steps file cannot hold the array for '{}'; give that step a .npy file",
                            printable(weight->name)));
    }
    return saveFile(path, encodeSteps(edits, fs::absolute(path).parent_path()));
}

} // namespace opscope
