#pragma once

#include "core/graph/model.h"

#include <QString>

namespace opscope::testing {

namespace fs = std::filesystem;

/// By name, from tests/data or the samples: "resnet50", "awkward/unnamed_nodes".
std::filesystem::path modelPath(const std::string& name);
QString modelFile(const std::string& name);

/// The project's own models that load, and where the shared folder is present its models too.
std::vector<std::filesystem::path> allModels();

std::filesystem::path sourceFile(const std::string& relative);

/// In a folder that is removed when the program ends.
std::filesystem::path scratchFile(const std::string& name);
QString scratchName(const std::string& name);

void writeFile(const std::filesystem::path& path, std::string_view bytes);
std::string readFile(const std::filesystem::path& path);

/// Throws if it does not load, which fails the test.
ModelPtr mustLoad(const std::filesystem::path& path);

} // namespace opscope::testing
