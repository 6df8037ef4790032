#include "app/console/interruption.h"

#include <atomic>
#include <csignal>
#include <thread>

#include <semaphore.h>

namespace opscope {
namespace {

std::atomic_int received = 0;
sem_t hasCome;

// A request to stop runs callbacks, which a signal handler must not. So a thread makes it.
extern "C" void noteSignal(int signal) {
    received = signal;
    sem_post(&hasCome);
}

std::stop_token awaitSignals() {
    std::stop_source interruption;
    sem_init(&hasCome, 0, 0);
    std::thread([interruption]() mutable {
        while (sem_wait(&hasCome) != 0) {
        }
        interruption.request_stop();
    }).detach();
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action{};
        sigaction(signal, nullptr, &action);
        // A signal that the caller ignores, as nohup does, stays ignored.
        if (action.sa_handler == SIG_IGN)
            continue;
        action.sa_handler = noteSignal;
        action.sa_flags = static_cast<int>(SA_RESTART | SA_RESETHAND);
        sigaction(signal, &action, nullptr);
    }
    return interruption.get_token();
}

} // namespace

Control interruptibleWriting() {
    static const std::stop_token stop = awaitSignals();
    return {stop, {}};
}

void endIfInterrupted() {
    if (received != 0)
        std::raise(received);
}

} // namespace opscope
