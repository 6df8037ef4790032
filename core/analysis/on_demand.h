#pragma once

#include "core/base/control.h"
#include "core/base/result.h"

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>

namespace opscope {

/// A result that the first thread to ask for it makes, and that all threads then share.
template <typename T>
class OnDemand {
public:
    using Shared = std::shared_ptr<const T>;

    /// Null until it has been made. It takes no lock, so the UI thread and the matchers' loops may call it.
    const Shared& ifReady() const { return isReady_.load(std::memory_order_acquire) ? value_ : nothing; }

    /// `make` gives a Result<T>, and runs on the calling thread. Others who ask meanwhile wait until they are
    /// cancelled, or take over if it fails. Neither an error nor a result that `isFinal` rejects is kept.
    template <typename Make>
    Result<Shared> get(const Control& control, const Make& make, bool (*isFinal)(const T&) = nullptr) {
        if (const Shared& ready = ifReady())
            return ready;
        std::unique_lock lock(mutex_);
        turnEnded_.wait(lock, control.stop, [this] { return !isBeingMade_; });
        if (const Shared& ready = ifReady())
            return ready;
        if (control.stopped())
            return cancelled();
        isBeingMade_ = true;
        lock.unlock();

        const Turn turn(*this);
        Result<T> made = make();
        if (!made)
            return errorOf(made);
        Shared shared = std::make_shared<const T>(std::move(*made));
        if (isFinal == nullptr || isFinal(*shared)) {
            value_ = shared;
            isReady_.store(true, std::memory_order_release);
        }
        return shared;
    }

private:
    /// Wakes those who wait when the maker is done, even if it throws.
    class Turn {
    public:
        explicit Turn(OnDemand& owner) : owner_(owner) {}
        Turn(const Turn&) = delete;
        Turn& operator=(const Turn&) = delete;
        ~Turn() {
            const std::scoped_lock lock(owner_.mutex_);
            owner_.isBeingMade_ = false;
            owner_.turnEnded_.notify_all();
        }

    private:
        OnDemand& owner_;
    };

    static inline const Shared nothing;

    std::mutex mutex_;
    std::condition_variable_any turnEnded_;
    bool isBeingMade_ = false;
    /// `value_` is written once, before this is set.
    std::atomic_bool isReady_ = false;
    Shared value_;
};

} // namespace opscope
