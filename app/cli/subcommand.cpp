#include "app/cli/subcommand.h"

#include <algorithm>

namespace opscope {
namespace {

// In a function, so that it exists before the first subcommand whatever the order of the files.
std::vector<const Subcommand*>& enlistedSubcommands() {
    static std::vector<const Subcommand*> subcommands;
    return subcommands;
}

} // namespace

std::span<const Subcommand* const> Subcommand::all() {
    return enlistedSubcommands();
}

Subcommand::Runner Subcommand::addTo(CLI::App& program) const {
    return addOptions_(
        *program.add_subcommand(description_.name, description_.summary)->footer(description_.examples));
}

void Subcommand::enlist() const {
    enlistedSubcommands().push_back(this);
    std::ranges::sort(enlistedSubcommands(), {}, [](const Subcommand* subcommand) {
        return std::pair(subcommand->description_.place, std::string_view(subcommand->description_.name));
    });
}

} // namespace opscope
