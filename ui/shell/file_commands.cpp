#include "ui/shell/file_commands.h"

#include "ui/render/strings.h"
#include "ui/shell/banner.h"
#include "ui/shell/welcome_page.h"
#include "ui/transform/transforms.h"
#include "ui/widgets/file_choice.h"

#include <QFileInfo>

namespace opscope {
namespace {

constexpr const char* queryFilter = "Opscope queries (*.opq)";

} // namespace

FileCommands::FileCommands(Session& session, Banner& banner, Transforms& transforms, QWidget* window)
    : QObject(window), session_(session), banner_(banner), transforms_(transforms), window_(window) {}

void FileCommands::open(const QStringList& paths) {
    QString model;
    QString query;
    QString rules;
    for (const QString& path : paths) {
        const QString ending = QFileInfo(path).suffix().toLower();
        (ending == "opq" ? query : (ending == "part" ? rules : model)) = path;
    }
    const auto thenOthers = [this, query, rules] {
        if (!query.isEmpty())
            openQuery(query);
        if (!rules.isEmpty())
            emit transforms_.partitionRulesGiven(rules);
    };
    if (model.isEmpty())
        thenOthers();
    else
        transforms_.unlessUnsaved([this, model, thenOthers] { session_.model.open(model, thenOthers); });
}

void FileCommands::openSample(const Sample& sample) {
    transforms_.unlessUnsaved([this, sample] {
        session_.model.open(sample.modelPath,
                            [this, query = sample.query] { session_.query.adopt(query, {}); });
    });
}

void FileCommands::openQuery(const QString& path) {
    if (const Result<void> opened = session_.query.open(path); !opened)
        banner_.showError(asSentence("could not open " + opened.error().message));
}

void FileCommands::ask(const QString& title, const QStringList& filters, const QString& suggestedName,
                       const std::function<void(const QString&)>& chosen) {
    const RevisionPtr& revision = session_.model.revision();
    const QString folder = revision ? toQt(revision->model->path.parent_path().string()) : QString();
    askForFile(window_,
               {suggestedName.isEmpty() ? FileChoice::Kind::Open : FileChoice::Kind::Save, title, filters,
                suggestedName.isEmpty() ? folder : suggestedName},
               chosen);
}

void FileCommands::browseForModel() {
    ask("Open Model", {"ONNX models (*.onnx *.onnxtxt *.textproto *.json)", "All files (*)"}, {},
        [this](const QString& path) { open({path}); });
}

void FileCommands::browseForQuery() {
    ask("Open Query", {queryFilter, "All files (*)"}, {}, [this](const QString& path) { openQuery(path); });
}

void FileCommands::saveQuery(bool askForName, const std::function<void()>& whenSaved) {
    const auto saveTo = [this, whenSaved](const QString& path) {
        if (const Result<void> saved = session_.query.save(path); !saved)
            banner_.showError(asSentence(saved.error().message));
        else if (whenSaved)
            whenSaved();
    };
    const QString current = session_.query.filePath();
    if (askForName || current.isEmpty())
        ask("Save Query", {queryFilter}, current.isEmpty() ? "query.opq" : current, saveTo);
    else
        saveTo(current);
}

void FileCommands::saveNames() {
    // In the order of NameFormat.
    const QStringList filters{"One name on each line (*.txt)", "JSON (*.json)", "CSV (*.csv)",
                              "Python list (*.py)"};
    ask("Export Node Names", filters, "names", [this, filters](const QString& path) {
        const auto named = std::ranges::find(filters, QFileInfo(path).suffix().toLower(), suffixOfFilter);
        if (session_.match.hasMatches())
            session_.exporter.saveNames(
                named == filters.end() ? NameFormat::Text : static_cast<NameFormat>(named - filters.begin()),
                path);
    });
}

} // namespace opscope
