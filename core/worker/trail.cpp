#include "core/worker/trail.h"

#include <algorithm>

namespace opscope {

template <typename Open>
Trail::Trail(const Open& open)
    : memory_(open()),
      counts_(memory_.bytes().size() < sizeof(Counts) ? unshared_
                                                      : *reinterpret_cast<Counts*>(memory_.bytes().data())),
      room_(memory_.bytes().subspan(std::min(sizeof(Counts), memory_.bytes().size()))) {}

Trail Trail::withRoomFor(std::size_t bytes) {
    return Trail([&] { return host::SharedMemory::make(sizeof(Counts) + bytes); });
}

Trail Trail::attach(int id) {
    return Trail([&] { return host::SharedMemory::attach(id); });
}

void Trail::add(std::string_view bytes) {
    const std::size_t used = counts_.size;
    if (used + bytes.size() <= room_.size())
        counts_.size = used + bytes.copy(room_.data() + used, bytes.size());
}

void Trail::clear() {
    counts_.steps = 0;
    counts_.size = 0;
}

std::string_view Trail::bytes() const {
    return {room_.data(), std::min<std::size_t>(counts_.size, room_.size())};
}

} // namespace opscope
