#include "app/options/step_options.h"

#include "app/options/measure_options.h"
#include "app/options/query_options.h"
#include "core/base/text.h"
#include "core/edit/steps_file.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <charconv>

namespace opscope {
namespace {

using Flag = StepFlags::Flag;
using Edits = std::vector<Edit>;

Result<std::string> queryText(const std::string& text) {
    QueryInLibrary library = libraryPattern({});
    library.advice += fmt::format(" For all nodes of a type, write 'find {}'.", text);
    return resolveQuery(queryOrPattern(text, library)).map([](const GivenQuery& query) {
        return std::string(trimmed(query.source));
    });
}

QuerySource sourceOfRule(const Flag& flag) {
    const std::string& text = flag.values.front();
    if (flag.name == "--rewrite")
        return queryOrPattern(text, libraryPattern({}));
    if (flag.name == "--pattern")
        return libraryPattern(text);
    return flag.name == "--file" ? QuerySource(QueryInFile{text}) : QueryAsText{text};
}

Result<Edit> settingOf(const Flag& flag) {
    const std::string& setting = flag.values.at(1);
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos)
        return failure(fmt::format("--set takes a query and ATTRIBUTE=VALUE, as in alpha=0.1, not '{}'",
                                   printable(setting)));
    return queryText(flag.values.front()).map([&](const std::string& query) -> Edit {
        return SetAttribute{query, std::string(trimmed(setting.substr(0, equals))),
                            setting.substr(equals + 1)};
    });
}

Result<Edit> opsetOf(std::string_view text) {
    std::int64_t version = 0;
    const auto read = std::from_chars(text.data(), text.data() + text.size(), version);
    if (version < 1 || read.ptr != text.data() + text.size())
        return failure(fmt::format("--opset takes a whole number from 1 up, not '{}'", printable(text)));
    return ConvertOpset{version};
}

Edit outputsOf(const std::string& list) {
    SetOutputs edit;
    for (const std::string& name : CLI::detail::split(list, ',')) {
        if (!trimmed(name).empty())
            edit.names.emplace_back(trimmed(name));
    }
    return edit;
}

Result<Edit> editOf(const Flag& flag) {
    if (flag.values.empty())
        return flag.name == "--inline" ? Edit(InlineCalls()) : FoldShapes();
    const std::string& value = flag.values.front();
    if (flag.name == "--dim" || flag.name == "--input")
        return (flag.name == "--dim" ? SizeOptions{.sizes = {value}} : SizeOptions{.inputs = {value}})
            .given()
            .map([](const Given& given) -> Edit { return SetSizes{given.sizes, given.inputs}; });
    if (flag.name == "--rename")
        return splitAtLastEquals(value, flag.name, "OLD=NEW").map([](const auto& names) -> Edit {
            return Rename{names.first, names.second};
        });
    if (flag.name == "--outputs" || flag.name == "--add-output")
        return flag.name == "--outputs" ? outputsOf(value) : SetOutputs{{value}, SetOutputs::Way::Add};
    if (flag.name == "--bypass")
        return queryText(value).map([](const std::string& query) -> Edit { return Bypass{query}; });
    if (flag.name == "--weight")
        return splitNameAndFile(value, flag.name, namesFile).map([](const auto& parts) -> Edit {
            return ReplaceWeight{parts.first, parts.second};
        });
    if (flag.name == "--set")
        return settingOf(flag);
    return flag.name == "--opset" ? opsetOf(trimmed(value)) : Result<Edit>(resolveRule(sourceOfRule(flag)));
}

} // namespace

Result<std::pair<std::string, std::string>> splitAtLastEquals(const std::string& entry, std::string_view flag,
                                                              std::string_view form) {
    const std::size_t equals = entry.rfind('=');
    if (equals == std::string::npos)
        return failure(fmt::format("{} takes {}, not '{}'", flag, form, printable(entry)));
    return std::pair(entry.substr(0, equals), entry.substr(equals + 1));
}

Result<Edits> StepFlags::edits() const {
    Edits edits;
    bool followsSizes = false;
    for (const Flag& flag : given) {
        Result<Edits> more = flag.name == "--steps"
                                 ? readStepsFile(flag.values.front())
                                 : editOf(flag).map([](Edit edit) { return Edits{std::move(edit)}; });
        if (!more)
            return more;
        const bool isSize = flag.name == "--dim" || flag.name == "--input";
        if (std::exchange(followsSizes, isSize) && isSize) {
            for (const auto& [name, size] : std::get<SetSizes>(more->front()).sizes)
                std::get<SetSizes>(edits.back()).sizes[name] = size;
            for (const auto& [name, type] : std::get<SetSizes>(more->front()).inputs)
                std::get<SetSizes>(edits.back()).inputs[name] = type;
        } else {
            edits.insert(edits.end(), more->begin(), more->end());
        }
    }
    return edits;
}

std::optional<EditedModel> editAndReport(const ModelPtr& model, std::span<const Edit> edits,
                                         const EditOptions& options, Report& report) {
    EditOutcome outcome = editModel({model}, edits, options);
    report.warnOfAll(outcome.warnings);
    if (outcome.result)
        return std::move(*outcome.result);
    if (outcome.foundNothing) {
        report.status = ExitStatus::NothingFound;
        report.warn(outcome.result.error().message + ", so no model is written");
    } else {
        report.fail(outcome.result.error().message +
                    (outcome.neededOpset
                         ? fmt::format("; add --opset {} before the rule", *outcome.neededOpset)
                         : "") +
                    "\nNothing is written.");
    }
    return std::nullopt;
}

CLI::Option* addStepFlag(CLI::App& command, StepFlags& steps, const std::string& names,
                         const std::string& value, const std::string& help) {
    const std::string name = names.substr(names.rfind("--"));
    if (value.empty())
        return command.add_flag_callback(
                          names, [&steps, name] { steps.given.push_back({name, {}}); }, help)
            ->trigger_on_parse();
    const auto count = static_cast<int>(std::ranges::count(value, ' ')) + 1;
    return command
        .add_option(
            names,
            [&steps, name](const CLI::results_t& values) {
                steps.given.push_back({name, values});
                return true;
            },
            help)
        ->type_size(count)
        ->trigger_on_parse()
        ->option_text(value);
}

void addStepFlags(CLI::App& command, StepFlags& steps) {
    constexpr std::array<std::array<const char*, 3>, 13> flags{{
        {"--dim", "NAME=N", "Fix a free size of the inputs"},
        {"--input", "NAME=TYPE", "Fix or free an input's sizes, as in x=float32[batch,3,224,224]"},
        {"--fold-shapes", "", "Replace the shape arithmetic that the sizes decide by its result"},
        {"--rename", "OLD=NEW", "Rename a value or a node"},
        {"--outputs", "A,B", "Make these the outputs; what is no longer needed goes"},
        {"--add-output", "NAME", "Make a value an output too"},
        {"--bypass", "QUERY", "Take the matched nodes out; their readers get their first input"},
        {"--set", "QUERY ATTRIBUTE=VALUE", "Set an attribute on the matched nodes; None removes it"},
        {"--weight", "NAME=FILE", "Replace a constant by a .npy file of the same type and shape"},
        {"--rewrite", "RULE", "Apply a rule, given as text or by its name in the library"},
        {"--opset", "N", "Convert to that opset"},
        {"--inline", "", "Replace the calls of local functions by their bodies"},
        {"--steps", "FILE", "The steps of an .opsteps file"},
    }};
    for (const auto& [name, value, help] : flags)
        addStepFlag(command, steps, name, value, help)->group("Steps");
}

} // namespace opscope
