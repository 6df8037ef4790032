#include "core/learn/tour.h"

#include "core/base/input_file.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/base/text_file.h"
#include "core/io/staged_files.h"
#include "core/learn/lesson.h"
#include "core/query/parser.h"
#include "core/query/printer.h"
#include "core/view/view_file.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

namespace opscope {
namespace {

namespace fs = std::filesystem;

std::string oneLine(std::string text) {
    RE2::GlobalReplace(&text, R"(\s+)", " ");
    return std::string(trimmed(text));
}

/// So that it reads as it was typed, and cannot begin a page or a block.
std::string asMarkdown(std::string line) {
    RE2::GlobalReplace(&line, R"(([\\`*_\[\]<>#|~&]|^[-+=]))", R"(\\\1)");
    return line;
}

std::string asPlainText(std::string_view markdown) {
    std::string text(trimmed(markdown));
    RE2::GlobalReplace(&text, R"(\\([[:punct:]]))", R"(\1)");
    RE2::GlobalReplace(&text, "\n+", "\n");
    return text;
}

std::string viewNameOf(std::size_t step) {
    return fmt::format("step-{}.opv", step + 1);
}

Result<std::string> pageTextOf(const TourStep& step, std::size_t place, const std::string& title) {
    std::string text =
        fmt::format("\n## {}\n\n```view\nfile: {}\n```\n", asMarkdown(title), viewNameOf(place));
    std::string lines = step.text;
    std::ranges::replace(lines, '\r', '\n');
    for (std::string_view rest = lines; !rest.empty();) {
        if (const std::string line(trimmed(takeLine(rest))); !line.empty())
            text += '\n' + asMarkdown(line) + '\n';
    }
    if (!step.isExercise)
        return text;
    const Result<Query> query = parseQuery(step.view.query);
    if (!query)
        return failure(
            fmt::format("step {} is an exercise, so it needs a whole query as its solution", place + 1));
    std::string solution(trimmed(printQuery(*query)));
    RE2::GlobalReplace(&solution, "\n", "\n  ");
    return text + "\n```exercise\nsolution: " + solution + "\n```\n";
}

Result<std::string> lessonTextOf(const Tour& tour, const fs::path& modelName) {
    const std::string heading = oneLine(tour.title);
    std::string text = fmt::format(
        "---\nopscope-lesson: {}\ntitle: {}\nsummary: A tour of {}\nmodel: {}\n---\n", lessonFormatVersion,
        heading.empty() ? "Tour" : heading, modelName.string(), modelName.string());
    // A learner's progress is stored by the pages' titles.
    std::set<std::string> titles;
    for (std::size_t place = 0; place < tour.steps.size(); ++place) {
        std::string title = oneLine(tour.steps[place].title);
        if (title.empty())
            title = fmt::format("Step {}", place + 1);
        while (!titles.insert(title).second)
            title += fmt::format(" ({})", place + 1);
        const Result<std::string> page = pageTextOf(tour.steps[place], place, title);
        if (!page)
            return errorOf(page);
        text += *page;
    }
    if (text.size() > limits::lessonBytes)
        return failure("the tour has more text than a lesson may have");
    return text;
}

/// Hands `take` one piece of a file after the other, until it returns false.
Result<void> readInPieces(const fs::path& path, const Control& control,
                          const std::function<bool(std::string_view)>& take) {
    Result<std::ifstream> in = openInputFile(path);
    if (!in)
        return failure(printable(path.string()) + ": " + in.error().message);
    std::error_code absent;
    const auto size = static_cast<double>(fs::file_size(path, absent));
    std::string piece(std::size_t{1} << 20U, '\0');
    for (double done = 0; *in; done += static_cast<double>(piece.size())) {
        if (control.stopped())
            return cancelled();
        control.report("Copying the model", done / std::max(size, 1.0));
        in->read(piece.data(), std::ssize(piece));
        if (!take({piece.data(), static_cast<std::size_t>(in->gcount())}))
            break;
    }
    return in->bad() ? failure(printable(path.string()) + " could not be read") : Result<void>();
}

Result<void> stageCopy(const fs::path& source, const fs::path& target, StagedFiles& files,
                       const Control& control) {
    std::error_code absent;
    if (fs::equivalent(source, target, absent))
        return {};
    if (!fs::exists(target, absent)) {
        return files.addFolder(target.parent_path()).and_then([&] {
            return files.add(target, [&](std::ostream& out) {
                return readInPieces(source, control,
                                    [&](std::string_view piece) { return !(out << piece).fail(); });
            });
        });
    }
    std::ifstream copy(target, std::ios::binary);
    bool isSame = fs::file_size(source, absent) == fs::file_size(target, absent);
    const auto compare = [&](std::string_view piece) {
        std::string there(piece.size(), '\0');
        copy.read(there.data(), std::ssize(there));
        return isSame = isSame && there == piece;
    };
    return readInPieces(source, control, compare).and_then([&]() -> Result<void> {
        if (isSame)
            return {};
        return failure(printable(target.string()) +
                       " is another model than the tour's; save the tour as a new one");
    });
}

Result<void> stageModelFiles(std::span<const fs::path> modelFiles, const fs::path& folder, StagedFiles& files,
                             const Control& control) {
    for (const fs::path& file : modelFiles) {
        const fs::path target =
            fileOfLesson(folder, file.lexically_relative(modelFiles.front().parent_path()));
        // A lesson shows the graph, which needs no weights.
        if (std::error_code absent;
            target.empty() || (file != modelFiles.front() && !fs::exists(file, absent)))
            continue;
        if (Result<void> staged = stageCopy(file, target, files, control); !staged)
            return staged;
    }
    return {};
}

} // namespace

fs::path newFolderFor(const Tour& tour, const fs::path& parent) {
    std::string words = asciiLower(tour.title);
    RE2::GlobalReplace(&words, R"([^\pL\pN]+)", "-");
    std::string name = "tour";
    RE2::PartialMatch(words, R"(([^-](?:.{0,38}[^-])?))", &name);
    fs::path folder = parent / name;
    std::error_code absent;
    for (int number = 2; fs::exists(folder, absent); ++number)
        folder = parent / fmt::format("{}-{}", name, number);
    return folder;
}

Result<void> saveTour(const Tour& tour, std::span<const fs::path> modelFiles, const fs::path& folder,
                      const Control& control) {
    if (tour.steps.empty())
        return failure("a tour needs at least one step");
    std::error_code absent;
    const bool isEmpty = !fs::exists(folder, absent) || fs::is_empty(folder, absent);
    const Result<Tour> earlier = isEmpty ? Tour() : readTour(folder);
    if (!earlier)
        return failure(printable(folder.string()) +
                       " holds something other than a tour, which would be lost");
    const fs::path modelName = modelFiles.front().filename();
    StagedFiles files({modelFiles.begin(), modelFiles.end()});
    Result<void> staged =
        files.addFolder(folder)
            .and_then([&] { return lessonTextOf(tour, modelName); })
            .and_then([&](const std::string& text) { return files.add(folder / "lesson.md", text); });
    for (std::size_t place = 0; staged && place < tour.steps.size(); ++place) {
        SavedView view = tour.steps[place].view;
        view.model = folder / modelName;
        staged = encodeView(view, folder).and_then([&](const std::string& text) {
            return files.add(folder / viewNameOf(place), text);
        });
    }
    for (std::size_t place = tour.steps.size(); place < earlier->steps.size(); ++place)
        files.removeOnCommit(folder / viewNameOf(place));
    return staged.and_then([&] { return stageModelFiles(modelFiles, folder, files, control); }).and_then([&] {
        return files.commit();
    });
}

Result<Tour> readTour(const fs::path& folder) {
    const Result<Lesson> lesson = readLesson(folder);
    if (!lesson)
        return errorOf(lesson);
    const auto noTour =
        failure(printable(folder.string()) +
                " is a lesson that was written or changed as text, so it cannot be edited as a tour");
    Tour tour{lesson->title};
    for (const LessonPage& page : lesson->pages) {
        if (page.view.empty())
            return noTour;
        Result<SavedView> view = readView(page.view);
        if (!view)
            return errorOf(view);
        view->model = lesson->models.front();
        tour.steps.push_back({asPlainText(page.title), asPlainText(page.markdown), std::move(*view),
                              page.exercise.has_value()});
    }
    const Result<std::string> written = readTextFile(folder / "lesson.md", limits::lessonBytes, "a lesson");
    const Result<std::string> again = lessonTextOf(tour, lesson->models.front().filename());
    if (!written || !again || *written != *again)
        return noTour;
    return tour;
}

SavedView withoutAnswer(SavedView view) {
    std::erase_if(view.pins, [&](const SavedView::Pin& pin) { return pin.query == view.query; });
    view.query.clear();
    view.queryTitle.clear();
    view.pick.reset();
    view.onlyMatches = false;
    return view;
}

} // namespace opscope
