#include "app/cli/window_command.h"

#include "core/io/load_model.h"
#include "core/platform/host.h"
#include "ui/files/supplied_models.h"
#include "ui/render/strings.h"
#include "ui/render/typography.h"
#include "ui/run/measure_session.h"
#include "ui/shell/shell.h"
#include "ui/workspace/appearance.h"

#include <CLI/CLI.hpp>
#include <QApplication>
#include <QFileInfo>

#include <thread>

namespace opscope {
namespace {

Result<void> checkFiles(const QStringList& files) {
    const auto countOf = [&](const char* ending) {
        return std::ranges::count_if(
            files, [&](const QString& file) { return file.endsWith(ending, Qt::CaseInsensitive); });
    };
    if (countOf(".opq") > 1 || countOf(".part") > 1)
        return failure("the window takes any number of models, but one query and one partition file");
    if (files.size() > 1 && !files.front().contains('.') && !QFileInfo::exists(files.front()))
        return failure("there is no file '" + printable(files.front().toStdString()) +
                       "'; if it is meant as a subcommand, --help lists those");
    return {};
}

/// Qt aborts if it cannot reach the display that is named. What it has said before tells why.
void exitOnFatalMessage(QtMsgType type, const QMessageLogContext& /*context*/, const QString& message) {
    if (type != QtFatalMsg) {
        if (type != QtInfoMsg)
            std::fprintf(stderr, "opscope: warning: %s\n", printable(message.toStdString()).c_str());
        return;
    }
    QStringList settings;
    for (const char* name : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        if (!qEnvironmentVariableIsEmpty(name))
            settings << name + ('=' + qEnvironmentVariable(name));
    }
    Report()
        .fail("cannot open a window on the display (" + printable(settings.join(", ").toStdString()) +
              "); the subcommands need none (see --help)")
        .print();
    std::_Exit(static_cast<int>(ExitStatus::Error));
}

/// Removes a model that was written just to be shown, but nothing that the user has saved beside it.
class TemporaryCopy {
public:
    explicit TemporaryCopy(const std::filesystem::path& model)
        : folder_(model.parent_path()), exists_(folder_.filename().string().starts_with("opscope-")) {
        if (std::error_code unlisted; exists_)
            files_.assign(std::filesystem::directory_iterator(folder_, unlisted), {});
    }
    TemporaryCopy(const TemporaryCopy&) = delete;
    TemporaryCopy& operator=(const TemporaryCopy&) = delete;
    ~TemporaryCopy() {
        std::error_code ignored;
        for (const std::filesystem::path& file : files_)
            std::filesystem::remove(file, ignored);
        if (exists_)
            std::filesystem::remove(folder_, ignored);
    }

    bool exists() const { return exists_; }

private:
    std::filesystem::path folder_;
    bool exists_;
    std::vector<std::filesystem::path> files_;
};

void measureAsTold(Shell& window, Document& document, MeasureOptions wanted) {
    auto& session = document.part<MeasureSession>();
    wanted.run.runtime.patience = session.options().runtime.patience;
    session.changeOptions([&](RunOptions& run) { run = wanted.run; });
    if (wanted.isEmpty())
        return;
    window.docks().bringUp(wanted.compares() ? "compareDock" : "runDock");
    session.measure(std::move(wanted));
}

} // namespace

void addWindowOptions(CLI::App& program, WindowOptions& options) {
    program.add_option("FILE", options.files,
                       "What to open in the window: ONNX models and .opv views, each in a tab, an .opq "
                       "query, a .part file, an .opsteps file");
    addQueryOptions(program, options.query);
    addSizeOptions(program, options.sizes);
    addMeasureOptions(program, options.measures);
    program.add_flag("--close-errors", options.closesErrors)->group("");
    program.add_flag("--temporary-copy", options.isTemporary)->group("");
}

ExitStatus runWindow(const WindowOptions& options, char* program) {
    QStringList files;
    for (const std::string& file : options.files)
        files.push_back(toQt(file));
    const Result<GivenQuery> query = options.query.given() ? resolveQuery(options.query) : GivenQuery();
    if (const Result<void> usable = query ? checkFiles(files) : errorOf(query); !usable)
        return Report().fail(usable.error().message).print();
    const Result<Given> given = options.sizes.given();
    const Result<MeasureOptions> measures = given ? options.measures.options() : errorOf(given);
    if (!measures)
        return Report().fail(measures.error().message).print();
    if (!host::hasDisplay())
        return Report()
            .fail("there is no display to open a window on; the subcommands need none (see --help)")
            .print();

    const std::jthread schemas(prepareSchemas);
    int count = 1;
    const QtMessageHandler usual = qInstallMessageHandler(exitOnFatalMessage);
    const QApplication application(count, &program);
    qInstallMessageHandler(usual);
    if (const Result<void> hasFont = requireFont(); !hasFont)
        return Report().fail(hasFont.error().message).print();
    prepareApplication();
    const TemporaryCopy copy(options.isTemporary && files.size() == 1 ? options.files.front() : "");
    Workspace workspace({});
    Shell& window = makeWindow(workspace, allFeatures());
    const auto whenOpen = [&](Document& document) {
        if (given->changesTypes() && hasModel(document))
            document.revisions.give(*given);
        if (hasModel(document))
            measureAsTold(window, document, *measures);
        if (options.query.given() && (!options.query.file || !document.query.open(toQt(*options.query.file))))
            document.query.adopt({.title = query->title, .query = std::string(trimmed(query->source))}, {});
    };
    if (copy.exists()) {
        Document& document = window.blankDocument();
        document.part<SuppliedModel>().open(files.front(), [&] { whenOpen(document); });
    } else {
        window.open(files, whenOpen);
    }
    window.show();
    if (options.closesErrors && std::freopen("/dev/null", "w", stderr) == nullptr)
        return ExitStatus::Error;
    return QApplication::exec() == 0 ? ExitStatus::Done : ExitStatus::Error;
}

} // namespace opscope
