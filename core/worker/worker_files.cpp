#include "core/worker/worker_files.h"

#include "core/base/text.h"
#include "core/platform/host.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

/// Defined by cmake/WorkerFolder.cmake when a program is linked. It may be empty.
extern "C" const char* opscopeWorkerFolder();

namespace opscope {
namespace {

namespace fs = std::filesystem;

constexpr const char* folderVariable = "OPSCOPE_WORKER_DIR";

/// The folder that CMake knew comes last, so that a packaged program prefers the worker that came with it.
std::vector<fs::path> usualFolders() {
    std::vector<fs::path> folders;
    for (const fs::path& folder : {host::libraryFile().parent_path(), host::programFile().parent_path(),
                                   fs::path(opscopeWorkerFolder())}) {
        if (!folder.empty() && std::ranges::count(folders, folder) == 0)
            folders.push_back(folder);
    }
    return folders;
}

} // namespace

std::vector<fs::path> placesOf(const WorkerProgram& program) {
    if (!program.file.empty())
        return {program.file};
    if (const std::string chosen = host::environmentValue(folderVariable); !chosen.empty())
        return {fs::path(chosen) / program.name};
    static const std::vector<fs::path> folders = usualFolders();
    std::vector<fs::path> places;
    for (const fs::path& folder : folders)
        places.push_back(folder / program.name);
    return places;
}

Result<fs::path> findWorkerFile(const WorkerProgram& program) {
    if (!program.file.empty())
        return program.file;
    std::vector<std::string> searched;
    for (const fs::path& place : placesOf(program)) {
        if (std::error_code absent; fs::exists(place, absent))
            return place;
        searched.push_back(printable(place.parent_path().string()));
    }
    return failure(
        fmt::format("the worker {} was not found; it was looked for in {}. Put it there, or set {} to "
                    "the folder that holds it",
                    program.name, fmt::join(searched, ", "), folderVariable));
}

} // namespace opscope
