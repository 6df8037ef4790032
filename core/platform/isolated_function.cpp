#include "core/platform/isolated_function.h"

#include "core/platform/host.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

#include <poll.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace opscope {
namespace {

struct Header {
    std::uint64_t size = 0;
    /// 0 for an answer, else one more than the error's kind.
    std::uint64_t error = 0;
};

tl::unexpected<Error> unanswered(std::string message) {
    return tl::unexpected(Error{{std::move(message), {}}, Error::Kind::Unanswered});
}

/// Calls send or recv until all has gone through. False if the other end is gone.
template <typename Byte, typename Transfer>
bool transferAll(Byte* bytes, std::size_t size, const Transfer& transfer) {
    while (size > 0) {
        const ssize_t count = transfer(bytes, size);
        if (count < 0 && errno == EINTR)
            continue;
        if (count <= 0)
            return false;
        bytes += count;
        size -= static_cast<std::size_t>(count);
    }
    return true;
}

bool sendMessage(int socket, std::string_view text, std::optional<Error::Kind> error = {}) {
    const auto write = [&](const char* bytes, std::size_t size) {
        return send(socket, bytes, size, MSG_NOSIGNAL);
    };
    const Header header{text.size(), error ? static_cast<std::uint64_t>(*error) + 1 : 0};
    return transferAll(reinterpret_cast<const char*>(&header), sizeof header, write) &&
           transferAll(text.data(), text.size(), write);
}

/// Nothing if the other end is gone.
std::optional<Result<std::string>> receiveMessage(int socket) {
    const auto read = [&](char* bytes, std::size_t size) { return recv(socket, bytes, size, 0); };
    Header header;
    if (!transferAll(reinterpret_cast<char*>(&header), sizeof header, read))
        return std::nullopt;
    std::string text(header.size, '\0');
    if (!transferAll(text.data(), text.size(), read))
        return std::nullopt;
    if (header.error == 0)
        return Result<std::string>(std::move(text));
    return tl::unexpected(Error{{std::move(text), {}}, static_cast<Error::Kind>(header.error - 1)});
}

/// The parent's handlers, files and pipes are not the copy's business, and its crash needs no core file.
void detachFromParent(int keptFile) {
    host::dieWithParent();
    for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTERM})
        std::signal(signal, SIG_DFL);
    // Ctrl+C reaches both, and is for the parent to act on.
    std::signal(SIGINT, SIG_IGN);
    const rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
    constexpr int usualFileLimit = 1024;
    for (int file = 0; file < usualFileLimit; ++file) {
        if (file != keptFile)
            close(file);
    }
}

} // namespace

IsolatedFunction::IsolatedFunction(std::string name, Function function, Limits limits)
    : name_(std::move(name)), function_(std::move(function)), limits_(limits) {}

IsolatedFunction::~IsolatedFunction() {
    stop();
    if (shared_ != nullptr)
        munmap(shared_, sizeof(Shared) + limits_.trailBytes);
}

Result<std::string> IsolatedFunction::call(std::string_view request, const Watcher& watch) {
    crashedAt_.reset();
    if (watch && !watch(0))
        return cancelled();
    if (const Result<void> started = process_ < 0 ? start() : Result<void>(); !started)
        return errorOf(started);
    shared_->steps = 0;
    shared_->trailSize = 0;
    if (sendMessage(socket_, request)) {
        if (const Result<void> answered = awaitReply(watch); !answered) {
            stop();
            return errorOf(answered);
        }
        if (std::optional<Result<std::string>> reply = receiveMessage(socket_))
            return std::move(*reply);
    }
    const int status = stop();
    if (WIFSIGNALED(status) && (WTERMSIG(status) == SIGKILL || WTERMSIG(status) == SIGTERM))
        return unanswered(name_ + " was killed");
    crashedAt_ = shared_->steps.load();
    return failure(WIFSIGNALED(status) ? fmt::format("{} crashed ({})", name_, strsignal(WTERMSIG(status)))
                                       : name_ + " crashed");
}

void IsolatedFunction::addToTrail(std::string_view bytes) const {
    if (bytes.size() <= limits_.trailBytes - shared_->trailSize)
        shared_->trailSize += bytes.copy(shared_->trail() + shared_->trailSize, bytes.size());
}

std::string_view IsolatedFunction::trail() const {
    if (shared_ == nullptr)
        return {};
    return {shared_->trail(), std::min<std::size_t>(shared_->trailSize, limits_.trailBytes)};
}

Result<void> IsolatedFunction::start() {
    const auto refusal = [&](int error) {
        return unanswered(
            fmt::format("{} could not be started: {}", name_, std::generic_category().message(error)));
    };
    if (shared_ == nullptr) {
        void* memory = mmap(nullptr, sizeof(Shared) + limits_.trailBytes, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (memory == MAP_FAILED)
            return refusal(errno);
        shared_ = new (memory) Shared();
    }
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
        return refusal(errno);
    process_ = fork();
    if (process_ == 0) {
        close(ends[0]);
        serve(ends[1]);
    }
    const int error = errno;
    close(ends[1]);
    if (process_ < 0) {
        close(ends[0]);
        return refusal(error);
    }
    socket_ = ends[0];
    return {};
}

void IsolatedFunction::serve(int socket) const {
    const auto answer = [&](const std::string& request) -> Result<std::string> {
        try {
            return function_(request, shared_->steps);
        } catch (const std::bad_alloc&) {
            return unanswered(name_ + " ran out of memory");
        } catch (const std::exception& error) {
            return failure(error.what());
        }
    };
    // Whatever happens, the copy must not return into the parent's code.
    try {
        detachFromParent(socket);
        host::limitGrowth(limits_.bytes);
        while (const std::optional<Result<std::string>> request = receiveMessage(socket)) {
            const Result<std::string> reply = answer(request->value());
            if (reply)
                sendMessage(socket, *reply);
            else
                sendMessage(socket, reply.error().message, reply.error().kind);
        }
    } catch (...) {
        _exit(1);
    }
    _exit(0);
}

Result<void> IsolatedFunction::awaitReply(const Watcher& watch) const {
    // Adding up pauses, and not reading a clock, leaves out time in which both processes were suspended.
    constexpr std::chrono::milliseconds pause(20);
    std::chrono::milliseconds silence(0);
    pollfd reply{socket_, POLLIN, 0};
    for (std::uint64_t seen = 0; poll(&reply, 1, pause.count()) <= 0;) {
        const std::uint64_t steps = shared_->steps;
        if (watch && !watch(steps))
            return cancelled();
        silence = std::exchange(seen, steps) == steps ? silence + pause : pause;
        if (silence > limits_.forOneStep)
            return unanswered(name_ + " did not finish");
    }
    return {};
}

int IsolatedFunction::stop() {
    int status = 0;
    if (process_ < 0)
        return status;
    kill(process_, SIGKILL);
    while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
    }
    close(socket_);
    process_ = socket_ = -1;
    return status;
}

} // namespace opscope
