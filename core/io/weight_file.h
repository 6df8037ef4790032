#pragma once

#include "core/onnx/data_file.h"

namespace opscope {

/// The file is opened anew for each read: mapping it would raise SIGBUS once an exporter overwrites it.
/// Reading is an error once the file has changed.
std::shared_ptr<const DataFile> openWeightFile(const std::filesystem::path& path);

/// A file that is in memory. Its path is empty.
std::shared_ptr<const DataFile> fileOfBytes(std::string bytes);

} // namespace opscope
