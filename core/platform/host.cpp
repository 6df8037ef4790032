#include "core/platform/host.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <fstream>

#include <dlfcn.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <unistd.h>

namespace opscope::host {
namespace {

rlimit addressSpaceLimit() {
    rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &limit);
    return limit;
}

void limitAddressSpace(std::uint64_t bytes) {
    const rlimit limit{bytes, addressSpaceLimit().rlim_max};
    setrlimit(RLIMIT_AS, &limit);
}

} // namespace

std::filesystem::path programFile() {
    std::error_code untold;
    return std::filesystem::read_symlink("/proc/self/exe", untold);
}

std::filesystem::path libraryFile() {
    // dladdr would give the path as it was loaded, which may be relative to an earlier working folder.
    const auto code = reinterpret_cast<std::uintptr_t>(&addressSpaceLimit);
    std::ifstream mappings("/proc/self/maps");
    // A line is "BEGIN-END", in hexadecimal, then some fields without a slash, then the path.
    for (std::string line; std::getline(mappings, line);) {
        char* dash = nullptr;
        const std::uintptr_t begin = std::strtoull(line.c_str(), &dash, 16);
        if (begin <= code && code < std::strtoull(dash + 1, nullptr, 16))
            return line.substr(std::min(line.find('/'), line.size()));
    }
    return {};
}

bool hasDisplay() {
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                               [](const char* name) {
                                   const char* value = std::getenv(name);
                                   return value != nullptr && *value != '\0';
                               });
}

bool readsFromTerminal() {
    return isatty(STDIN_FILENO) != 0;
}

std::string environmentValue(const char* name) {
    const char* value = secure_getenv(name);
    return value != nullptr ? value : "";
}

void aroundFork(void (*before)(), void (*inOriginal)(), void (*inCopy)()) {
    pthread_atfork(before, inOriginal, inCopy);
}

GrowthLimit::GrowthLimit(std::uint64_t bytes) : before_(addressSpaceLimit().rlim_cur) {
    if (std::uint64_t pages = 0; std::ifstream("/proc/self/statm") >> pages)
        limitAddressSpace(std::min(before_, pages * static_cast<std::uint64_t>(getpagesize()) + bytes));
}

GrowthLimit::~GrowthLimit() {
    limitAddressSpace(before_);
}

std::uint64_t physicalMemory() {
    return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * static_cast<std::uint64_t>(getpagesize());
}

void volunteerToBeKilled() {
    std::ofstream("/proc/self/oom_score_adj") << 1000;
}

Result<void*> symbolOfLibrary(const std::string& library, const char* symbol) {
    void* loaded = dlopen(library.c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* address = loaded != nullptr ? dlsym(loaded, symbol) : nullptr;
    if (address != nullptr)
        return address;
    const char* reason = dlerror();
    return failure(reason != nullptr ? reason : "the symbol is null");
}

Result<std::shared_ptr<const TemporaryFolder>> TemporaryFolder::make() {
    std::error_code fault;
    std::string name = (std::filesystem::temp_directory_path(fault) / "opscope-XXXXXX").string();
    if (!fault && mkdtemp(name.data()) == nullptr)
        fault.assign(errno, std::generic_category());
    if (fault)
        return failure("cannot make a temporary folder: " + fault.message());
    return std::make_shared<const TemporaryFolder>(name);
}

TemporaryFolder::TemporaryFolder(std::filesystem::path made) : path_(std::move(made)), maker_(getpid()) {}

TemporaryFolder::~TemporaryFolder() {
    if (std::error_code ignored; getpid() == maker_)
        std::filesystem::remove_all(path_, ignored);
}

void keepFreedMemory() {
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
}

void returnFreeMemory() {
    malloc_trim(0);
}

void surviveFileSizeLimit() {
    std::signal(SIGXFSZ, SIG_IGN);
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
