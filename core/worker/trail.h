#pragma once

#include "core/platform/shared_memory.h"

#include <atomic>
#include <cstdint>
#include <string_view>

namespace opscope {

/// What a worker has done so far on a request: a count of steps, and bytes that it has found. The trail lies
/// in shared memory, so the caller can read it even if the worker crashes or hangs. Where the system has no
/// such memory to give, the caller sees nothing, and the request is answered all the same.
class Trail {
public:
    /// For the caller.
    static Trail withRoomFor(std::size_t bytes);
    /// For the worker.
    static Trail attach(int id);

    int id() const { return memory_.id(); }

    /// Counts a step, which also shows that the worker is alive. Gives the count.
    std::uint64_t step() { return ++counts_.steps; }
    /// Adds all of `bytes`, or nothing if there is no room.
    void add(std::string_view bytes);
    void clear();

    std::uint64_t steps() const { return counts_.steps; }
    std::string_view bytes() const;

private:
    /// These start the shared memory, and the bytes follow.
    struct Counts {
        std::atomic<std::uint64_t> steps;
        std::atomic<std::size_t> size;
    };

    template <typename Open>
    explicit Trail(const Open& open);

    host::SharedMemory memory_;
    Counts unshared_{};
    Counts& counts_;
    std::span<char> room_;
};

} // namespace opscope
