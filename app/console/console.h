#pragma once

#include "app/options/size_options.h"

#include <span>

namespace opscope {

/// These mean what grep's exit statuses do.
enum class ExitStatus : std::uint8_t { Done = 0, NothingFound = 1, Error = 2 };

/// What a command has to say about one model, held back so that models can be worked on out of order.
struct Report {
    ExitStatus status = ExitStatus::Done;
    std::string output;
    std::string messages;

    void warn(std::string_view message);
    void warnOfAll(std::span<const std::string> warnings);
    /// `query` is the text that their ranges point into.
    void warnOfAll(std::span<const Diagnostic> warnings, std::string_view query = {});
    Report& fail(std::string_view message);
    /// Loads a model at the given sizes, and notes why that failed or else its warnings, of all kinds or of
    /// one. Null on failure.
    ModelPtr load(const std::string& path, const SizeOptions& sizes,
                  std::optional<ModelWarning::Kind> onlyOf = {});

    /// Prints it. The status is an error too if standard output cannot be written.
    ExitStatus print() const;
};

} // namespace opscope
