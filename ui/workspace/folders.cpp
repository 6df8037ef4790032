#include "ui/workspace/folders.h"

#include "core/base/input_file.h"

#include <QCryptographicHash>

namespace opscope {

std::vector<std::filesystem::path> lessonFolders() {
    return {bundledFolder() / "lessons", ownPatternFolder().parent_path() / "lessons"};
}

std::filesystem::path recoveryFolder() {
    return ownPatternFolder().parent_path() / "recovery";
}

std::filesystem::path keptWorkFolder() {
    return ownPatternFolder().parent_path() / "kept";
}

std::filesystem::path lastingPathOf(const std::filesystem::path& model) {
    // The folder is resolved and the name is not: a link such as latest.onnx may lead elsewhere next time.
    std::error_code absent;
    return std::filesystem::weakly_canonical(model.parent_path(), absent) / model.filename();
}

std::string keyOfModel(const std::filesystem::path& model) {
    constexpr int digits = 32;
    const QByteArray path = QString::fromStdString(lastingPathOf(model).string()).toUtf8();
    return QCryptographicHash::hash(path, QCryptographicHash::Sha256).toHex().left(digits).toStdString();
}

bool belongsToLesson(const std::filesystem::path& model) {
    return std::ranges::any_of(lessonFolders(), [&](const auto& folder) { return liesUnder(model, folder); });
}

} // namespace opscope
