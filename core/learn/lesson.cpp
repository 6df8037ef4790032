#include "core/learn/lesson.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/base/text_file.h"
#include "core/query/parser.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

namespace opscope {
namespace {

struct Setting {
    std::string key;
    std::string value;
    std::size_t line = 0;
};

class LessonReader {
public:
    LessonReader(std::filesystem::path folder, std::string_view text)
        : folder_(std::move(folder)), rest_(text) {}

    Result<Lesson> read() {
        while (next() && trimmed(line_).empty()) {
        }
        if (trimmed(line_) != "---")
            return fault(number_, "a lesson begins with its settings between two lines of ---");
        Result<void> done =
            readSettings("---").and_then([&](const auto& settings) { return readHeader(settings); });
        while (done && next())
            done = readLine();
        if (done && lesson_.pages.empty())
            return fault(number_, "the lesson has no page; begin one with ## and its title");
        return done.map([&] { return std::move(lesson_); });
    }

private:
    static tl::unexpected<Error> fault(std::size_t line, const std::string& message) {
        return failure(fmt::format("line {}: {}", line, printable(message)));
    }

    bool next() {
        if (rest_.empty())
            return false;
        line_ = takeLine(rest_);
        ++number_;
        return true;
    }

    /// Up to the closing line. A line that begins with white space goes on with the value before it.
    Result<std::vector<Setting>> readSettings(std::string_view closing) {
        static const RE2 setting(R"(([A-Za-z][\w-]*)\s*:\s*(.*?)\s*)");
        const std::size_t opening = number_;
        std::vector<Setting> settings;
        while (next()) {
            Setting one{.line = number_};
            if (trimmed(line_) == closing)
                return settings;
            if (RE2::FullMatch(std::string(line_), setting, &one.key, &one.value))
                settings.push_back({asciiLower(one.key), one.value, one.line});
            else if (!settings.empty() && (line_.starts_with(' ') || line_.starts_with('\t')))
                settings.back().value += "\n" + std::string(trimmed(line_));
            else if (!trimmed(line_).empty())
                return fault(number_, "expected a name, a colon and a value");
        }
        return fault(opening, fmt::format("this is never closed by {}", closing));
    }

    Result<void> readHeader(const std::vector<Setting>& settings) {
        for (const auto& [key, value, line] : settings) {
            if (key == "opscope-lesson" && value != "1" && value != std::to_string(lessonFormatVersion))
                return fault(line,
                             fmt::format("the lesson has format version {}, and this Opscope reads up to {}",
                                         value, lessonFormatVersion));
            hasViews_ = hasViews_ || (key == "opscope-lesson" && value != "1");
            if (key == "title" || key == "summary") {
                (key == "title" ? lesson_.title : lesson_.summary) = value;
            } else if (key == "model" || key == "second-model") {
                const Result<std::filesystem::path> path = fileCalled(value, line);
                if (!path)
                    return errorOf(path);
                lesson_.models[key == "model" ? 0 : 1] = *path;
            } else if (key != "opscope-lesson") {
                return fault(line,
                             fmt::format("'{}' is none of title, summary, model and second-model", key));
            }
        }
        if (lesson_.title.empty() || lesson_.models[0].empty())
            return fault(number_, "a lesson needs a title and a model");
        if (hasViews_ && lesson_.models[1].empty())
            lesson_.models[1] = lesson_.models[0];
        return {};
    }

    Result<std::filesystem::path> fileCalled(const std::string& name, std::size_t line) const {
        std::filesystem::path path = fileOfLesson(folder_, name);
        if (std::error_code absent; !std::filesystem::is_regular_file(path, absent))
            return fault(line, fmt::format("the lesson's folder has no file '{}'", name));
        return path;
    }

    Result<void> readView(const std::vector<Setting>& settings) {
        if (settings.size() != 1 || settings.front().key != "file" || !lesson_.pages.back().view.empty())
            return fault(number_, "a page can have one view, whose one setting is file");
        return fileCalled(settings.front().value, settings.front().line)
            .map([&](const std::filesystem::path& path) { lesson_.pages.back().view = path; });
    }

    Result<void> readLine() {
        const std::string_view bare = trimmed(line_);
        if (!isInCode_ && line_.starts_with("## ")) {
            lesson_.pages.push_back({std::string(trimmed(line_.substr(2)))});
            return {};
        }
        if (lesson_.pages.empty() && bare.empty())
            return {};
        if (lesson_.pages.empty())
            lesson_.pages.push_back({lesson_.title});
        const auto opens = [&](std::string_view block) {
            return !isInCode_ && bare.starts_with("```") && equalIgnoringCase(trimmed(bare.substr(3)), block);
        };
        if (hasViews_ && opens("view"))
            return readSettings("```").and_then([&](const auto& settings) { return readView(settings); });
        if (opens("exercise"))
            return readSettings("```").and_then([&](const auto& settings) { return readExercise(settings); });
        isInCode_ = isInCode_ != bare.starts_with("```");
        lesson_.pages.back().markdown.append(line_) += '\n';
        return {};
    }

    Result<void> readExercise(const std::vector<Setting>& settings) {
        if (lesson_.pages.back().exercise)
            return fault(number_, "a page can have only one exercise");
        if (lesson_.models[1].empty())
            return fault(number_, "an exercise needs the setting second-model at the top of the lesson");
        Exercise exercise;
        for (const auto& [key, value, line] : settings) {
            if (const Result<Query> query = parseQuery(value);
                !query && (key == "solution" || key == "mistake"))
                return fault(line, query.error().message);
            if (key == "solution" || key == "start")
                (key == "solution" ? exercise.solution : exercise.start) = value;
            else if (key == "hint")
                exercise.hints.push_back(value);
            else if (key == "mistake")
                exercise.mistakes.push_back({value});
            else if (key == "advice" && !exercise.mistakes.empty())
                exercise.mistakes.back().advice = value;
            else
                return fault(
                    line, fmt::format("'{}' is none of solution, start, hint, mistake and a mistake's advice",
                                      key));
        }
        if (exercise.solution.empty())
            return fault(number_, "the exercise has no solution");
        lesson_.pages.back().exercise = std::move(exercise);
        return {};
    }

    std::filesystem::path folder_;
    std::string_view rest_;
    std::string_view line_;
    std::size_t number_ = 0;
    bool isInCode_ = false;
    bool hasViews_ = false;
    Lesson lesson_;
};

} // namespace

std::filesystem::path fileOfLesson(const std::filesystem::path& folder, const std::filesystem::path& name) {
    const bool leaves = name.has_root_path() || std::find(name.begin(), name.end(), "..") != name.end();
    return leaves ? std::filesystem::path() : folder / name;
}

Result<Lesson> readLesson(const std::filesystem::path& folder) {
    const std::filesystem::path path = folder / "lesson.md";
    return readTextFile(path, limits::lessonBytes, "a lesson")
        .and_then([&](const std::string& text) { return LessonReader(folder, text).read(); })
        .map_error([&](Error error) {
            error.message = printable(path.string()) + ": " + error.message;
            return error;
        });
}

std::vector<LessonFolder> readLessons(std::span<const std::filesystem::path> folders) {
    std::vector<LessonFolder> lessons;
    for (const std::filesystem::path& folder : folders) {
        std::vector<std::filesystem::path> paths;
        std::error_code absent;
        for (const std::filesystem::directory_entry& entry :
             std::filesystem::directory_iterator(folder, absent)) {
            if (std::filesystem::exists(entry.path() / "lesson.md", absent))
                paths.push_back(entry.path());
        }
        std::ranges::sort(paths);
        for (const std::filesystem::path& path : paths)
            lessons.push_back({path, readLesson(path)});
    }
    return lessons;
}

} // namespace opscope
