#pragma once

#include "core/base/result.h"

#include <QByteArray>
#include <QString>

#include <filesystem>

namespace opscope {

/// Writes all of `bytes` or leaves the file as it was. It refuses to write over `sourceModel`, under whatever
/// name.
Result<void> writeOutputFile(const QString& path, const QByteArray& bytes,
                             const std::filesystem::path& sourceModel = {});

} // namespace opscope
