#include "core/platform/child_process.h"

#include <array>
#include <cerrno>
#include <csignal>
#include <future>
#include <system_error>
#include <tuple>

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace opscope::host {
namespace {

constexpr int firstFreeFile = STDERR_FILENO + 1;

/// A terminal sends these to parent and child alike, and they are for the parent to act on.
constexpr std::array terminalSignals{SIGINT, SIGQUIT, SIGHUP};

void requireSuccess(bool succeeded) {
    if (!succeeded)
        throw std::system_error(errno, std::generic_category());
}

void closeFile(int& file) {
    if (file >= 0)
        close(std::exchange(file, -1));
}

/// If this program has closed a standard stream, no socket may take its number: it would get what is printed.
void connectPair(int& ours, int& theirs) {
    std::array<int, 2> ends{};
    requireSuccess(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0);
    ours = fcntl(ends[0], F_DUPFD_CLOEXEC, firstFreeFile);
    theirs = fcntl(ends[1], F_DUPFD_CLOEXEC, firstFreeFile);
    for (int& end : ends)
        closeFile(end);
    requireSuccess(ours >= 0 && theirs >= 0);
}

void closeOtherFiles(posix_spawn_file_actions_t& actions) {
#if __GLIBC_PREREQ(2, 34)
    posix_spawn_file_actions_addclosefrom_np(&actions, firstFreeFile);
#else
    std::error_code unlisted;
    for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", unlisted)) {
        if (const int file = std::stoi(entry.path().filename()); file >= firstFreeFile)
            posix_spawn_file_actions_addclose(&actions, file);
    }
#endif
}

/// A thread that is started meanwhile gets none of the program's signals.
class BlockedSignals {
public:
    BlockedSignals() {
        sigset_t all;
        sigfillset(&all);
        pthread_sigmask(SIG_SETMASK, &all, &before_);
    }
    BlockedSignals(const BlockedSignals&) = delete;
    BlockedSignals& operator=(const BlockedSignals&) = delete;
    ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

private:
    sigset_t before_{};
};

/// Calls read or write until all has gone through. False if the other end is gone.
template <typename Byte, typename Transfer>
bool transferAll(const Transfer& transfer, int file, Byte* bytes, std::size_t size) {
    while (size > 0) {
        const ssize_t count = transfer(file, bytes, size);
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0)
            return false;
        bytes += count;
        size -= static_cast<std::size_t>(count);
    }
    return true;
}

} // namespace

/// What posix_spawn needs, and the child's ends of the sockets.
class ChildProcess::Launch {
public:
    Launch() {
        posix_spawn_file_actions_init(&actions_);
        posix_spawnattr_init(&attributes_);
    }
    Launch(const Launch&) = delete;
    Launch& operator=(const Launch&) = delete;
    ~Launch() {
        posix_spawnattr_destroy(&attributes_);
        posix_spawn_file_actions_destroy(&actions_);
        closeFile(connection_);
        closeFile(errors_);
    }

    void prepare(ChildProcess& child) {
        connectPair(child.connection_, connection_);
        connectPair(child.errors_, errors_);
        posix_spawn_file_actions_adddup2(&actions_, connection_, STDIN_FILENO);
        posix_spawn_file_actions_adddup2(&actions_, connection_, STDOUT_FILENO);
        posix_spawn_file_actions_adddup2(&actions_, errors_, STDERR_FILENO);
        closeOtherFiles(actions_);

        sigset_t signals;
        sigfillset(&signals);
        posix_spawnattr_setsigdefault(&attributes_, &signals);
        // Held back until ParentConnection has them ignored.
        sigemptyset(&signals);
        for (const int signal : terminalSignals)
            sigaddset(&signals, signal);
        posix_spawnattr_setsigmask(&attributes_, &signals);
        posix_spawnattr_setflags(&attributes_, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    }

    /// Gives 0 or the number of an error.
    int spawn(const char* program, int& process) const {
        const std::array<char*, 2> arguments{const_cast<char*>(program), nullptr};
        return posix_spawn(&process, program, &actions_, &attributes_, arguments.data(), environ);
    }

private:
    posix_spawn_file_actions_t actions_{};
    posix_spawnattr_t attributes_{};
    int connection_ = -1;
    int errors_ = -1;
};

Result<std::unique_ptr<ChildProcess>> ChildProcess::start(const std::filesystem::path& program) {
    std::unique_ptr<ChildProcess> child(new ChildProcess());
    try {
        Launch launch;
        launch.prepare(*child);
        std::promise<int> promise;
        std::future<int> spawned = promise.get_future();
        const BlockedSignals blocked;
        child->keeper_ = std::thread([&, self = child.get(), outcome = std::move(promise)]() mutable {
            int process = 0;
            const int error = launch.spawn(program.c_str(), process);
            self->process_ = error == 0 ? process : 0;
            outcome.set_value(error);
            if (error == 0)
                self->awaitEnd();
        });
        if (const int error = spawned.get(); error != 0)
            return failure(std::generic_category().message(error));
    } catch (const std::system_error& error) {
        return failure(error.code().message());
    }
    return child;
}

ChildProcess::~ChildProcess() {
    stop();
    closeFiles();
}

void ChildProcess::awaitEnd() {
    // WNOWAIT keeps the child's number taken until stop() can no longer use it. Where SIGCHLD is ignored, or
    // the program waits for any child, this fails as the child ends.
    siginfo_t ending{};
    const auto id = static_cast<id_t>(process_);
    int outcome = 0;
    do {
        outcome = waitid(P_PID, id, &ending, WEXITED | WNOWAIT);
    } while (outcome != 0 && errno == EINTR);

    const std::scoped_lock lock(mutex_);
    process_ = 0;
    if (outcome == 0) {
        signal_ = ending.si_code == CLD_EXITED ? 0 : ending.si_status;
        waitid(P_PID, id, &ending, WEXITED | WNOHANG);
    }
    // A copy of the child's end may live on in another process, and would keep exchange() waiting.
    shutdown(connection_, SHUT_RDWR);
}

ChildProcess::Connection ChildProcess::exchange(std::string_view& unsent, std::string& received,
                                                std::chrono::milliseconds longestWait) {
    const auto events = static_cast<short>(unsent.empty() ? POLLIN : POLLIN | POLLOUT);
    std::array<pollfd, 2> files{{{connection_, events, 0}, {errors_, POLLIN, 0}}};
    if (poll(files.data(), files.size(), static_cast<int>(longestWait.count())) <= 0)
        return Connection::Open;
    if (files[1].revents != 0)
        readErrorText();
    if (!unsent.empty()) {
        const ssize_t sent = send(connection_, unsent.data(), unsent.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent > 0)
            unsent.remove_prefix(static_cast<std::size_t>(sent));
    }
    std::array<char, 1U << 16U> buffer;
    const ssize_t count = recv(connection_, buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (count > 0)
        received.append(buffer.data(), static_cast<std::size_t>(count));
    if (count > 0 || (count < 0 && (errno == EAGAIN || errno == EINTR)))
        return Connection::Open;
    return !unsent.empty() || (count < 0 && errno == ECONNRESET) ? Connection::ClosedUnread
                                                                 : Connection::Closed;
}

void ChildProcess::readErrorText() {
    constexpr std::size_t longest = 300;
    std::array<char, 1U << 16U> buffer;
    const ssize_t count = recv(errors_, buffer.data(), buffer.size(), MSG_DONTWAIT);
    if (count == 0)
        closeFile(errors_);
    if (count > 0)
        errorText_.append(buffer.data(), static_cast<std::size_t>(count));
    if (errorText_.size() > longest)
        errorText_.erase(0, errorText_.size() - longest);
}

std::string ChildProcess::takeErrorText() {
    readErrorText();
    return std::exchange(errorText_, {});
}

int ChildProcess::stop() {
    if (const std::scoped_lock lock(mutex_); process_ > 0)
        kill(process_, SIGKILL);
    if (keeper_.joinable())
        keeper_.join();
    return signal_;
}

void ChildProcess::disown(std::unique_ptr<ChildProcess> child) {
    child->closeFiles();
    // Its thread does not exist here, so it cannot be destroyed.
    std::ignore = child.release();
}

void ChildProcess::closeFiles() {
    closeFile(connection_);
    closeFile(errors_);
}

ParentConnection::ParentConnection() : input_(dup(STDIN_FILENO)), output_(dup(STDOUT_FILENO)) {
    // If the parent has ended before this, the first write fails.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    for (const int signal : terminalSignals)
        std::signal(signal, SIG_IGN);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, nullptr);
    const rlimit noCore{};
    setrlimit(RLIMIT_CORE, &noCore);
    // A child that is kept for long must not keep a disk from being unmounted.
    std::error_code harmless;
    std::filesystem::current_path("/", harmless);
}

bool ParentConnection::read(char* bytes, std::size_t size) const {
    return transferAll(::read, input_, bytes, size);
}

bool ParentConnection::write(std::string_view bytes) const {
    return transferAll(::write, output_, bytes.data(), bytes.size());
}

bool ParentConnection::awaitInput(std::chrono::milliseconds longestWait) const {
    pollfd input{input_, POLLIN, 0};
    return poll(&input, 1, static_cast<int>(longestWait.count())) > 0;
}

} // namespace opscope::host
