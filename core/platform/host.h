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

/// Makes the C library read and write numbers with a decimal point on this thread, whatever the locale.
void useDecimalPoint();

/// Whether this user may write to an existing file.
bool isWritable(const std::filesystem::path& path);

/// Says that a file or folder is in use. The system takes it back when the process ends, however it does.
class FileLock {
public:
    enum class Mode : std::uint8_t { ToUse, ToRemove };

    /// A lock to remove is not waited for, and is not given while another is held.
    FileLock(const std::filesystem::path& path, Mode mode);
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

    bool isHeld() const { return isHeld_; }

private:
    int file_;
    bool isHeld_ = false;
};

/// Waits until the file is on the disk. If that fails, errno says why.
bool syncFile(const std::filesystem::path& path);

} // namespace opscope::host
