#pragma once

#include <cstddef>
#include <span>

namespace opscope::host {

/// Zeroed memory that another process of this user can reach by its number. It goes when the last of them
/// lets go of it or ends. It is no file, so a full disk or a limit on the size of files does not touch it.
class SharedMemory {
public:
    static constexpr int noId = -1;

    static SharedMemory make(std::size_t size);
    static SharedMemory attach(int id);

    SharedMemory(const SharedMemory&) = delete;
    SharedMemory& operator=(const SharedMemory&) = delete;
    ~SharedMemory();

    /// If the system has refused, these are noId and empty.
    int id() const { return id_; }
    std::span<char> bytes() const { return bytes_; }

private:
    SharedMemory(int id, bool isNew);

    int id_ = noId;
    std::span<char> bytes_;
};

} // namespace opscope::host
