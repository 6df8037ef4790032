#include "core/platform/shared_memory.h"

#include <cstdint>

#include <sys/shm.h>
#include <sys/stat.h>

namespace opscope::host {

SharedMemory SharedMemory::make(std::size_t size) {
    return {shmget(IPC_PRIVATE, size, IPC_CREAT | SHM_NORESERVE | S_IRUSR | S_IWUSR), true};
}

SharedMemory SharedMemory::attach(int id) {
    return {id, false};
}

SharedMemory::SharedMemory(int id, bool isNew) {
    if (id == noId)
        return;
    void* address = shmat(id, nullptr, 0);
    // Linux still lets others attach it, and frees it even if this process is killed.
    if (isNew)
        shmctl(id, IPC_RMID, nullptr);
    if (reinterpret_cast<std::intptr_t>(address) == -1)
        return;
    shmid_ds status{};
    shmctl(id, IPC_STAT, &status);
    id_ = id;
    bytes_ = {static_cast<char*>(address), status.shm_segsz};
}

SharedMemory::~SharedMemory() {
    if (id_ != noId)
        shmdt(bytes_.data());
}

} // namespace opscope::host
