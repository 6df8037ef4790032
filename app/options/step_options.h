#pragma once

#include "app/console/console.h"
#include "core/operations/edit_model.h"

namespace CLI {
class App;
class Option;
} // namespace CLI

namespace opscope {

/// The flags that each give an edit, in the order in which they were given.
struct StepFlags {
    struct Flag {
        std::string name;
        std::vector<std::string> values;
    };

    /// Reads the files that they name, but for weights. Sizes that follow each other are one edit.
    Result<std::vector<Edit>> edits() const;

    std::vector<Flag> given;
};

/// `names` is as CLI11 takes it, and its last one is the flag's name. `value` has a word for each value.
CLI::Option* addStepFlag(CLI::App& command, StepFlags& steps, const std::string& names,
                         const std::string& value, const std::string& help);

void addStepFlags(CLI::App& command, StepFlags& steps);

/// Notes warnings and an error in `report`, with the flag that would help. After an error it gives nothing.
std::optional<EditedModel> editAndReport(const ModelPtr& model, std::span<const Edit> edits,
                                         const EditOptions& options, Report& report);

/// For "OLD=NEW" and the like. `form` is for the error.
Result<std::pair<std::string, std::string>> splitAtLastEquals(const std::string& entry, std::string_view flag,
                                                              std::string_view form);

} // namespace opscope
