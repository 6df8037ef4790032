#pragma once

#include "core/base/control.h"
#include "core/view/saved_view.h"

/// A tour is a row of views of one model, each with a few lines. It is stored as a lesson.
namespace opscope {

struct TourStep {
    /// These two are plain text.
    std::string title;
    std::string text;
    SavedView view;
    /// The view's query is the solution, which the learner does not see.
    bool isExercise = false;

    bool operator==(const TourStep&) const = default;
};

struct Tour {
    std::string title;
    std::vector<TourStep> steps;

    bool operator==(const Tour&) const = default;
};

/// A folder in `parent` that does not exist yet, named after the title.
std::filesystem::path newFolderFor(const Tour& tour, const std::filesystem::path& parent);

/// Writes `lesson.md`, a view for each step and a copy of the model, all or none. `modelFiles` are the model
/// and its external data. It replaces only what an earlier save of a tour has written, and never a model.
Result<void> saveTour(const Tour& tour, std::span<const std::filesystem::path> modelFiles,
                      const std::filesystem::path& folder, const Control& control = {});

/// It refuses a lesson that has more than a tour can hold, since saving it again would lose that.
Result<Tour> readTour(const std::filesystem::path& folder);

/// As the learner first sees an exercise.
SavedView withoutAnswer(SavedView view);

} // namespace opscope
