#include "core/platform/host.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <clocale>
#include <csignal>
#include <cstdlib>
#include <fstream>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace opscope::host {

std::filesystem::path programFile() {
    return std::filesystem::read_symlink("/proc/self/exe");
}

bool hasDisplay() {
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                               [](const char* name) {
                                   const char* value = std::getenv(name);
                                   return value != nullptr && *value != '\0';
                               });
}

void dieWithParent() {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

void limitGrowth(std::uint64_t bytes) {
    std::uint64_t pages = 0;
    rlimit limit{};
    if (std::ifstream("/proc/self/statm") >> pages && getrlimit(RLIMIT_AS, &limit) == 0) {
        limit.rlim_cur =
            std::min<rlim_t>(limit.rlim_cur, pages * static_cast<std::uint64_t>(getpagesize()) + bytes);
        setrlimit(RLIMIT_AS, &limit);
    }
}

void surviveFileSizeLimit() {
    std::signal(SIGXFSZ, SIG_IGN);
}

void useDecimalPoint() {
    static const locale_t plain = newlocale(LC_ALL_MASK, "C", nullptr);
    uselocale(plain);
}

bool isWritable(const std::filesystem::path& path) {
    return access(path.c_str(), W_OK) == 0;
}

FileLock::FileLock(const std::filesystem::path& path, Mode mode)
    : file_(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK)) {
    do {
        isHeld_ = flock(file_, mode == Mode::ToUse ? LOCK_SH : LOCK_EX | LOCK_NB) == 0;
    } while (!isHeld_ && errno == EINTR);
}

FileLock::~FileLock() {
    if (file_ >= 0)
        close(file_);
}

bool syncFile(const std::filesystem::path& path) {
    const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    const bool isSynced = fdatasync(file) == 0;
    close(file);
    return isSynced;
}

} // namespace opscope::host
