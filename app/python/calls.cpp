#include "app/python/calls.h"

#include "app/python/conversions.h"
#include "core/base/text.h"

#include <condition_variable>
#include <future>
#include <set>
#include <thread>

namespace opscope::python {
namespace {

/// The work that is under way. It may hold locks, which a forked copy could never open again.
class Jobs {
public:
    /// It is never destroyed, since a daemon thread may outlast the program's destructors.
    static Jobs*& instance() {
        static Jobs* jobs = new Jobs();
        return jobs;
    }

    void run(std::stop_source& stop, const std::function<void()>& work) {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [this] { return closings_ == 0; });
        running_.insert(&stop);
        lock.unlock();
        work();
        lock.lock();
        running_.erase(&stop);
        changed_.notify_all();
    }

    /// Returns once none is running, and lets none start before reopen().
    void close(bool stopsThem) {
        std::unique_lock lock(mutex_);
        ++closings_;
        if (stopsThem)
            std::ranges::for_each(running_, &std::stop_source::request_stop);
        changed_.wait(lock, [this] { return running_.empty(); });
    }

    void reopen() {
        const std::scoped_lock lock(mutex_);
        --closings_;
        changed_.notify_all();
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::set<std::stop_source*> running_;
    int closings_ = 0;
};

/// nb::gil_scoped_release would take the GIL back in a destructor, where enterPython() cannot help.
void withoutGil(const std::function<void()>& wait) {
    PyThreadState* state = PyEval_SaveThread();
    wait();
    enterPython([&] { PyEval_RestoreThread(state); });
}

/// Gives what a signal's handler has raised meanwhile, if anything.
std::optional<nb::python_error> awaitOrStop(const std::future<void>& done, std::stop_source& stop) {
    constexpr std::chrono::milliseconds pause(20);
    std::optional<nb::python_error> interruption;
    for (bool isDone = false; !isDone;) {
        withoutGil([&] { isDone = done.wait_for(pause) == std::future_status::ready; });
        if (!interruption && enterPython(PyErr_CheckSignals) != 0) {
            interruption.emplace();
            stop.request_stop();
        }
    }
    return interruption;
}

} // namespace

void watchForkAndExit() {
    // Python's hooks, unlike the system's, run before the pool of workers has locked itself for the fork.
    const auto before = [] { withoutGil([] { Jobs::instance()->close(false); }); };
    imported("os", "register_at_fork")(
        nb::arg("before") = nb::cpp_function(before),
        nb::arg("after_in_parent") = nb::cpp_function([] { Jobs::instance()->reopen(); }),
        nb::arg("after_in_child") = nb::cpp_function([] { Jobs::instance() = new Jobs(); }));
    Py_AtExit([] { Jobs::instance()->close(true); });
}

void sleepForGood() {
    for (;;)
        std::this_thread::sleep_for(std::chrono::hours(1));
}

nb::object imported(const char* module, const char* name) {
    return enterPython([&] { return nb::getattr(nb::module_::import_(module), name); });
}

void raiseError(const Error& error) {
    const char* advice = error.kind == Error::Kind::Unmeasured
                             ? "\nIn Python, ask the model that run(), diff() or measure() gives."
                             : "";
    const nb::object type = imported("opscope._errors", "Error");
    const nb::str message = textOf(error.message + advice);
    const nb::object raised =
        error.place ? call(type, message, error.place->line, error.place->column) : call(type, message);
    PyErr_SetObject(type.ptr(), raised.ptr());
    throw nb::python_error();
}

void raiseError(std::string message) {
    raiseError(failure(std::move(message)).value());
}

void requireFile(const std::filesystem::path& path) {
    if (std::error_code fault; std::filesystem::exists(path, fault) || fault)
        return;
    errno = ENOENT;
    PyErr_SetFromErrnoWithFilename(PyExc_FileNotFoundError, path.c_str());
    throw nb::python_error();
}

void warn(std::string_view message) {
    call(imported("warnings", "warn"), textOf(message), imported("opscope._errors", "ModelWarning"));
}

void warnOfAll(std::span<const std::string> warnings) {
    std::ranges::for_each(warnings, warn);
}

void warnOfAll(std::span<const Diagnostic> warnings, std::string_view query) {
    for (const Diagnostic& warning : warnings)
        warn(describe(warning, query));
}

void workAside(const std::function<void(const Control&)>& work) {
    std::stop_source stop;
    std::packaged_task<void()> task([&] { work({stop.get_token()}); });
    std::future<void> done = task.get_future();
    std::optional<nb::python_error> interruption;
    try {
        const std::jthread thread([&, jobs = Jobs::instance()] { jobs->run(stop, std::ref(task)); });
        if (std::optional<nb::python_error> raised = awaitOrStop(done, stop))
            interruption.emplace(std::move(*raised));
        else
            done.get();
    } catch (const std::bad_alloc&) {
        raiseError("there is not enough memory");
    } catch (const std::exception& error) {
        raiseError(error.what());
    }
    if (interruption)
        throw std::move(*interruption);
}

} // namespace opscope::python
