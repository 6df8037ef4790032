#pragma once

#include "core/base/control.h"
#include "core/operations/with_warnings.h"

#include <nanobind/nanobind.h>

#include <algorithm>
#include <cxxabi.h>
#include <filesystem>
#include <span>

/// Calls across the border: from Python into long work, and back into Python.
namespace opscope::python {

namespace nb = nanobind;

/// Makes a fork wait for the work that is under way, and the interpreter's end stop it.
void watchForkAndExit();

[[noreturn]] void sleepForGood();

/// While it shuts down, Python ends a daemon thread by unwinding its stack, which would abort the process.
template <typename Enter>
auto enterPython(const Enter& enter) {
    try {
        return enter();
    } catch (const abi::__forced_unwind&) {
        sleepForGood();
    }
}

template <typename... Arguments>
nb::object call(nb::handle callable, Arguments&&... arguments) {
    return enterPython([&] { return callable(std::forward<Arguments>(arguments)...); });
}

nb::object imported(const char* module, const char* name);

/// These raise opscope.Error.
[[noreturn]] void raiseError(const Error& error);
[[noreturn]] void raiseError(std::string message);
/// Raises FileNotFoundError if there is nothing at `path`.
void requireFile(const std::filesystem::path& path);

void warn(std::string_view message);
void warnOfAll(std::span<const std::string> warnings);
/// `query` is the text that their ranges point into.
void warnOfAll(std::span<const Diagnostic> warnings, std::string_view query = {});

/// Does `work` on another thread, while this one lets go of the GIL and watches for Ctrl+C. The work must not
/// touch a Python object.
void workAside(const std::function<void(const Control&)>& work);

template <typename Work>
auto aside(const Work& work) {
    std::optional<std::invoke_result_t<Work, const Control&>> outcome;
    workAside([&](const Control& control) { outcome.emplace(work(control)); });
    return std::move(*outcome);
}

template <typename T, typename Fault>
T valueOrRaise(tl::expected<T, Fault> result) {
    if (!result)
        raiseError(result.error());
    if constexpr (!std::is_void_v<T>)
        return std::move(*result);
}

template <typename T>
T valueOrRaise(WithWarnings<T> outcome, std::string_view query = {}) {
    warnOfAll(outcome.warnings, query);
    return valueOrRaise(std::move(outcome.result));
}

/// For work that gives a Result, with or without warnings.
template <typename Work>
auto await(const Work& work) {
    return valueOrRaise(aside(work));
}

} // namespace opscope::python
