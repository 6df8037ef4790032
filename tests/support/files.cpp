#include "tests/support/files.h"

#include "core/io/load_model.h"

#include <QTemporaryDir>

#include <fstream>
#include <map>
#include <sstream>

namespace opscope::testing {

fs::path sourceFile(const std::string& relative) {
    return fs::path(OPSCOPE_SOURCE_DIR) / relative;
}

fs::path modelPath(const std::string& name) {
    const fs::path sample = sourceFile("resources/samples/" + name + ".onnx");
    return fs::exists(sample) ? sample : sourceFile("tests/data/" + name + ".onnx");
}

QString modelFile(const std::string& name) {
    return QString::fromStdString(modelPath(name).string());
}

std::vector<fs::path> allModels() {
    std::map<fs::path, fs::path> byName;
    for (const fs::path& folder :
         {sourceFile("resources/samples"), sourceFile("tests/data"), fs::path(OPSCOPE_SHARED_DIR)}) {
        if (!fs::exists(folder))
            continue;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
            if (entry.path().extension() == ".onnx" && entry.path().stem() != "lfs_pointer")
                byName.try_emplace(entry.path().filename(), entry.path());
        }
    }
    std::vector<fs::path> paths;
    for (const auto& entry : byName)
        paths.push_back(entry.second);
    return paths;
}

fs::path scratchFile(const std::string& name) {
    static const QTemporaryDir folder;
    return fs::path(folder.path().toStdString()) / name;
}

QString scratchName(const std::string& name) {
    return QString::fromStdString(scratchFile(name).string());
}

void writeFile(const fs::path& path, std::string_view bytes) {
    fs::create_directories(path.parent_path());
    std::ofstream(path, std::ios::binary) << bytes;
}

std::string readFile(const fs::path& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

ModelPtr mustLoad(const fs::path& path) {
    const Result<ModelPtr> model = loadModel(path);
    if (!model)
        throw std::runtime_error(model.error().message);
    return *model;
}

} // namespace opscope::testing
