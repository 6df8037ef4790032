#include "core/platform/program_folders.h"

namespace opscope {

std::filesystem::path bundledFolder(const std::filesystem::path& program) {
    return program.parent_path().parent_path() / "share/opscope";
}

std::filesystem::path ownPatternFolder() {
    // The XDG specification has a relative path ignored.
    const std::filesystem::path chosen = host::environmentValue("XDG_DATA_HOME");
    const std::filesystem::path home = std::filesystem::path("/") / host::environmentValue("HOME");
    return (chosen.is_absolute() ? chosen : home / ".local/share").lexically_normal() / "opscope/patterns";
}

std::vector<std::filesystem::path> patternFolders(const std::filesystem::path& program) {
    return {bundledFolder(program) / "patterns", ownPatternFolder()};
}

} // namespace opscope
