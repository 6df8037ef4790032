#include "ui/shell/file_commands.h"

#include "ui/render/strings.h"
#include "ui/shell/banner.h"
#include "ui/shell/welcome_page.h"

#include <QFileDialog>

namespace opscope {
namespace {

constexpr const char* queryFilter = "Opscope queries (*.opq)";

QString suffixOf(const QString& filter) {
    return filter.section("*.", 1, 1).section(')', 0, 0);
}

} // namespace

FileCommands::FileCommands(Session& session, Banner& banner, QWidget* window)
    : QObject(window), session_(session), banner_(banner), window_(window) {}

void FileCommands::open(const QStringList& paths) {
    QString model;
    QString query;
    for (const QString& path : paths)
        (path.endsWith(".opq", Qt::CaseInsensitive) ? query : model) = path;
    const auto thenQuery = [this, query] {
        if (!query.isEmpty())
            openQuery(query);
    };
    if (model.isEmpty())
        thenQuery();
    else
        session_.model.open(model, thenQuery);
}

void FileCommands::openSample(const Sample& sample) {
    session_.model.open(sample.modelPath, [this, query = sample.query] { session_.query.adopt(query, {}); });
}

void FileCommands::openQuery(const QString& path) {
    if (const Result<void> opened = session_.query.open(path); !opened)
        banner_.showError(asSentence("could not open " + opened.error().message));
}

void FileCommands::ask(const QString& title, const QStringList& filters, const QString& suggestedName,
                       const std::function<void(const QString&)>& chosen) {
    const DocumentPtr& document = session_.model.document();
    const QString folder = document && suggestedName.isEmpty()
                               ? toQt(document->model->path.parent_path().string())
                               : QDir::currentPath();
    auto* dialog = new QFileDialog(window_, title, folder);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setNameFilters(filters);
    if (suggestedName.isEmpty()) {
        dialog->setFileMode(QFileDialog::ExistingFile);
    } else {
        dialog->setAcceptMode(QFileDialog::AcceptSave);
        dialog->setDefaultSuffix(suffixOf(filters.front()));
        dialog->selectFile(suggestedName);
        connect(dialog, &QFileDialog::filterSelected, dialog,
                [dialog](const QString& filter) { dialog->setDefaultSuffix(suffixOf(filter)); });
    }
    connect(dialog, &QFileDialog::fileSelected, this, chosen);
    dialog->open();
}

void FileCommands::browseForModel() {
    ask("Open Model", {"ONNX models (*.onnx)", "All files (*)"}, {},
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
        const auto named = std::ranges::find(filters, QFileInfo(path).suffix().toLower(), suffixOf);
        if (session_.match.hasMatches())
            session_.exporter.saveNames(
                named == filters.end() ? NameFormat::Text : static_cast<NameFormat>(named - filters.begin()),
                path);
    });
}

} // namespace opscope
