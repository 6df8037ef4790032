#pragma once

#include <cstdint>
#include <filesystem>

/// All that the program asks of Linux in particular. A port to another system starts here.
namespace opscope::host {

/// The running program's own file.
std::filesystem::path programFile();

/// Whether there is anything to open a window on.
bool hasDisplay();

/// Has this process killed when the thread that started it ends, however that happens.
void dieWithParent();

/// Makes allocations fail once this process has grown by `bytes`.
void limitGrowth(std::uint64_t bytes);

/// Makes a write past the limit on file size fail, as on a full disk, instead of ending the program.
void surviveFileSizeLimit();

/// Waits until the file is on the disk. If that fails, errno says why.
bool syncFile(const std::filesystem::path& path);

} // namespace opscope::host
