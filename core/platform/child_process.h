#pragma once

#include "core/base/result.h"

#include <chrono>
#include <filesystem>
#include <mutex>
#include <string_view>
#include <thread>

namespace opscope::host {

/// Another program, whose standard input and output are a connection to this one. It gets none of this
/// program's other files, nor its signal handlers or mask. Use an object from one thread at a time.
class ChildProcess {
public:
    enum class Connection : std::uint8_t {
        Open,
        Closed,
        /// The child ended without reading all that it was sent.
        ClosedUnread,
    };

    /// The error is the system's reason.
    static Result<std::unique_ptr<ChildProcess>> start(const std::filesystem::path& program);

    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    /// Waits `longestWait` at most. Then it sends what it can from the front of `unsent`, and appends to
    /// `received` what has come.
    Connection exchange(std::string_view& unsent, std::string& received,
                        std::chrono::milliseconds longestWait);

    /// The last that it has written to its standard error since the previous call.
    std::string takeErrorText();

    /// Kills it if it still runs, and waits for its end. Gives the signal that ended it, or 0 if it exited or
    /// another part of this program has collected its status.
    int stop();

    /// In a forked copy of this program, lets go of a child that belongs to the original.
    static void disown(std::unique_ptr<ChildProcess> child);

private:
    class Launch;

    ChildProcess() = default;

    void awaitEnd();
    void readErrorText();
    void closeFiles();

    int connection_ = -1;
    int errors_ = -1;
    std::string errorText_;
    /// Starts the child and lasts as long as it, because Linux takes the end of the starting *thread* for the
    /// death of the parent.
    std::thread keeper_;

    std::mutex mutex_;
    /// 0 once the child has ended, since its number may then go to another process.
    int process_ = 0;
    int signal_ = 0;
};

/// The child's side of a ChildProcess.
class ParentConnection {
public:
    /// Takes over standard input and output, so that nothing else is printed there. From here on this process
    /// is killed when its parent ends, leaves Ctrl+C to the parent, and writes no core file.
    ParentConnection();

    /// These are false once the parent is gone.
    bool read(char* bytes, std::size_t size) const;
    bool write(std::string_view bytes) const;

    /// Whether something comes within that time.
    bool awaitInput(std::chrono::milliseconds longestWait) const;

private:
    int input_;
    int output_;
};

} // namespace opscope::host
