#pragma once

#include "core/base/result.h"

#include <array>
#include <filesystem>
#include <span>
#include <vector>

/// docs/lessons.md describes the format.
namespace opscope {

/// Version 2 adds views, and needs no second model.
constexpr int lessonFormatVersion = 2;

struct Exercise {
    /// A query that matches the wrong nodes, and what to tell someone whose answer matches the same.
    struct Mistake {
        std::string query;
        std::string advice;
    };

    std::string solution;
    /// What the editor holds at first.
    std::string start;
    std::vector<std::string> hints;
    std::vector<Mistake> mistakes;
};

struct LessonPage {
    std::string title;
    std::string markdown;
    std::optional<Exercise> exercise;
    /// The `.opv` file that the window turns to with the page, if any.
    std::filesystem::path view;
};

struct Lesson {
    std::string title;
    std::string summary;
    /// The first is shown. Answers are checked on both, so that one cannot just name the nodes. A
    /// tour has the same one twice.
    std::array<std::filesystem::path, 2> models;
    std::vector<LessonPage> pages;
};

struct LessonFolder {
    std::filesystem::path path;
    /// One that cannot be read is listed all the same, with the reason.
    Result<Lesson> lesson;
};

/// Reads `lesson.md` in that folder. An error names the line.
Result<Lesson> readLesson(const std::filesystem::path& folder);

/// The lessons in each of these folders, by name. A folder need not exist.
std::vector<LessonFolder> readLessons(std::span<const std::filesystem::path> folders);

/// Empty unless `name` is relative and stays within the folder.
std::filesystem::path fileOfLesson(const std::filesystem::path& folder, const std::filesystem::path& name);

} // namespace opscope
