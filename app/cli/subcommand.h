#pragma once

#include "app/console/console.h"

#include <CLI/CLI.hpp>

namespace opscope {

/// A subcommand joins the program by defining one of these as a constant in its own file. That works because
/// the files are linked into the program itself; a static library would drop them.
class Subcommand {
public:
    struct Description {
        /// --help and the man page list subcommands by rising place, and then by name.
        int place = 0;
        const char* name = "";
        const char* summary = "";
        /// One command line, for the program's own --help.
        const char* typicalUse = "";
        /// What ends the subcommand's --help.
        const char* examples = "";
    };

    /// Runs it with the arguments that have been parsed. `program` is argv[0].
    using Runner = std::function<ExitStatus(char* program)>;

    /// `run` takes the arguments, and after them argv[0] if it starts Qt.
    template <typename Arguments, typename Run>
    Subcommand(const Description& description, void (*addOptions)(CLI::App&, Arguments&), Run run)
        : description_(description), addOptions_([=](CLI::App& command) -> Runner {
              const auto arguments = std::make_shared<Arguments>();
              addOptions(command, *arguments);
              if constexpr (std::is_invocable_v<Run, Arguments, char*>)
                  return [=](char* program) { return run(*arguments, program); };
              else
                  return [=](char* /*program*/) { return run(*arguments); };
          }) {
        enlist();
    }
    Subcommand(const Subcommand&) = delete;
    Subcommand& operator=(const Subcommand&) = delete;

    /// In the order of --help.
    static std::span<const Subcommand* const> all();

    const Description& description() const { return description_; }
    Runner addTo(CLI::App& program) const;

private:
    void enlist() const;

    Description description_;
    std::function<Runner(CLI::App&)> addOptions_;
};

} // namespace opscope
