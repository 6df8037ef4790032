#include "ui/export/export_dialog.h"
#include "ui/export/exporter.h"
#include "ui/shell/shell.h"
#include "ui/widgets/file_choice.h"

#include <QFileInfo>

namespace opscope {
namespace {

void exportNames(Document& document) {
    // In the order of NameFormat.
    const QStringList filters{"One name on each line (*.txt)", "JSON (*.json)", "CSV (*.csv)",
                              "Python list (*.py)"};
    askForFile(dialogParentOf(document), {FileChoice::Kind::Save, "Export Node Names", filters, "names"},
               [&document, filters](const QString& path) {
                   const auto named =
                       std::ranges::find(filters, QFileInfo(path).suffix().toLower(), suffixOfFilter);
                   if (hasMatches(document))
                       document.part<Exporter>().saveNames(
                           named == filters.end() ? NameFormat::Text
                                                  : static_cast<NameFormat>(named - filters.begin()),
                           path);
               });
}

void copyPicture(Document& document) {
    auto& exporter = document.part<Exporter>();
    using Colours = FigureOptions::Colours;
    exporter.copy(
        exporter.prepare({.scope = FigureOptions::Scope::VisiblePart,
                          .colours = document.view.theme().isDark ? Colours::Dark : Colours::Light}));
}

} // namespace

void installExport(Shell& shell) {
    shell.forEachDocument([](Document& document) { document.add(new Exporter(document)); });

    Commands& commands = shell.commands();
    const Section files = commands.section("&File", 2);
    commands.add(files,
                 {"export", "&Export Picture…", "Ctrl+E", "Export a picture as SVG, PNG, PDF, HTML or DOT",
                  hasPicture, [](Document& document) { dialogOf<ExportDialog>(document).present(); }});
    commands.add(files, {"export-selection", "Export the Se&lection…", "Ctrl+Shift+J",
                         "Export a picture of the selected nodes, groups or blocks alone",
                         [](Document& document) {
                             return document.part<Exporter>().canExport(FigureOptions::Scope::Selection);
                         },
                         [](Document& document) {
                             dialogOf<ExportDialog>(document).present(FigureOptions::Scope::Selection);
                         }});
    commands.add(files, {"export-names", "Export Node &Names…", "Ctrl+Shift+E",
                         "Save the names of the current match or path, or of all", hasMatches, exportNames});

    const Section copying = commands.section("&Edit", 1);
    commands.add(copying, {"copy-picture", "Copy &Picture", "Ctrl+Shift+C",
                           "Copy the visible part to the clipboard", hasPicture, copyPicture});
    const Section names = commands.addSubmenu(copying, "Copy Node &Names", "copy-names");
    for (const auto& [id, text, keys, format] :
         {std::tuple("copy-text", "As &Text", "Ctrl+J, T", NameFormat::Text),
          {"copy-json", "As &JSON", "Ctrl+J, J", NameFormat::Json},
          {"copy-csv", "As &CSV", "Ctrl+J, C", NameFormat::Csv},
          {"copy-python", "As a &Python List", "Ctrl+J, P", NameFormat::Python}}) {
        commands.add(names,
                     {id, text, keys, "Copy the names of the current match or path, or of all", hasMatches,
                      [as = format](Document& document) { document.part<Exporter>().copyNames(as); }});
    }
    commands.addButton(0, "export", "Export");
    commands.addToContext(Context::EmptyCanvas, 2, {"copy-picture", "export"});
    commands.addToContext(Context::Selection, 4, {"export-selection"});
    commands.addToContext(Context::Results, 2, {"export"});
}

} // namespace opscope
