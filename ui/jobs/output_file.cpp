#include "ui/jobs/output_file.h"

#include "core/base/text.h"

#include <QDir>
#include <QFileInfo>
#include <QSaveFile>

namespace opscope {

Result<void> writeOutputFile(const QString& path, const QByteArray& bytes,
                             const std::filesystem::path& sourceModel) {
    const auto refusal = [&](const QString& cause) {
        return failure(printable(("cannot write " + path + ": " + cause).toStdString()));
    };
    const QFileInfo target(path);
    if (std::error_code absent; std::filesystem::equivalent(target.filesystemFilePath(), sourceModel, absent))
        return refusal("it is the model itself");
    if (!target.dir().exists())
        return refusal("no such directory, " + target.dir().path());
    if (target.isDir())
        return refusal("it is a directory");
    QSaveFile file(path);
    // Qt 6.4's commit() would put a file in place whose buffered end did not fit on the disk.
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size() || !file.flush() ||
        !file.commit())
        return refusal(file.errorString());
    return {};
}

} // namespace opscope
