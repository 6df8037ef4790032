#pragma once

#include "core/base/result.h"

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

/// This folder holds all that the program asks of Linux in particular. A port to another system starts here.
namespace opscope::host {

/// The running program's own file. Empty if the system does not tell.
std::filesystem::path programFile();

/// Likewise for the file that this code lies in: a shared object, or else the program.
std::filesystem::path libraryFile();

/// Whether there is anything to open a window on.
bool hasDisplay();

/// Whether standard input is a terminal.
bool readsFromTerminal();

/// Empty if it is not set, or if the program runs with more rights than its user has.
std::string environmentValue(const char* name);

/// Has these called whenever this program forks: first before, then after it in the original and in the copy.
void aroundFork(void (*before)(), void (*inOriginal)(), void (*inCopy)());

/// While it lives, allocations fail once this process has grown by `bytes`.
class GrowthLimit {
public:
    explicit GrowthLimit(std::uint64_t bytes);
    GrowthLimit(const GrowthLimit&) = delete;
    GrowthLimit& operator=(const GrowthLimit&) = delete;
    ~GrowthLimit();

private:
    std::uint64_t before_;
};

/// In bytes.
std::uint64_t physicalMemory();

/// Makes this process the one that the system ends when memory runs out.
void volunteerToBeKilled();

/// Loads a shared library for good, and gives the address of one of its symbols. The error is the system's.
Result<void*> symbolOfLibrary(const std::string& library, const char* symbol);

/// A new folder that only this user can enter. It is removed with all that it holds, though not by a forked
/// copy of the program.
class TemporaryFolder {
public:
    static Result<std::shared_ptr<const TemporaryFolder>> make();

    explicit TemporaryFolder(std::filesystem::path made);
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
    int maker_;
};

/// From now on freed memory is used again, however large. The system would clear each new page first.
void keepFreedMemory();

/// Gives the system back the memory that has been freed.
void returnFreeMemory();

/// Makes a write past the limit on file size fail, as on a full disk, instead of ending the program.
void surviveFileSizeLimit();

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
