#include "ui/results/row_commands.h"

#include "ui/export/exporter.h"
#include "ui/results/results_panel.h"
#include "ui/widgets/file_choice.h"

#include <QFileInfo>

namespace opscope {
namespace {

bool hasResultRows(Document& document) {
    return document.part<ResultsPanel>().hasRows();
}

void copyRows(Document& document, TableFormat format) {
    const ResultPages::Rows rows = document.part<ResultsPanel>().rowsToTakeAway();
    const bool areNames = format == TableFormat::Names || format == TableFormat::Python;
    document.part<Exporter>().copyText(
        [rows, format](const Control& control) { return rows.write(format, control); },
        (areNames ? "the names in " : "") + rows.description);
}

void exportRows(Document& document) {
    const QStringList filters{"CSV (*.csv)", "JSON (*.json)", "One name on each line (*.txt)",
                              "Python list of names (*.py)"};
    const ResultPages::Rows rows = document.part<ResultsPanel>().rowsToTakeAway();
    const auto save = [&document, filters, rows](const QString& path) {
        constexpr std::array formats{TableFormat::Csv, TableFormat::Json, TableFormat::Names,
                                     TableFormat::Python};
        const auto named = std::ranges::find(filters, QFileInfo(path).suffix().toLower(), suffixOfFilter);
        const TableFormat format = named == filters.end()
                                       ? TableFormat::Csv
                                       : formats[static_cast<std::size_t>(named - filters.begin())];
        const auto write = [rows, format](const Control& control) {
            return rows.write(format, control).map([&](const std::string& text) {
                return std::string(format == TableFormat::Csv ? fileMarkOf(NameFormat::Csv) : "") + text;
            });
        };
        document.part<Exporter>().saveText(write, rows.description, path);
    };
    askForFile(dialogParentOf(document),
               {FileChoice::Kind::Save, "Export " + rows.description, filters, "results"}, save);
}

} // namespace

void addRowCommands(Shell& shell) {
    Commands& commands = shell.commands();
    const Section results = commands.section("&Pattern", 2);
    commands.add(results,
                 {"filter-results", "Filter &Results", "Ctrl+Shift+F",
                  "List only the rows that hold some words", hasMatches, [&shell](Document& document) {
                      shell.docks().bringUp("resultsDock");
                      document.part<ResultsPanel>().focusFilter();
                  }});
    commands.add(results,
                 {"result-columns", "Result &Columns…", "Ctrl+G, C", "Show any field as a column of Results",
                  hasResultRows, [&shell](Document& document) {
                      shell.docks().bringUp("resultsDock");
                      document.part<ResultsPanel>().chooseColumns();
                  }});
    commands.add(commands.section("&File", 2),
                 {"export-rows", "Export Result Ro&ws…", "Ctrl+Alt+E",
                  "Save the selected rows of Results, or all that are listed", hasResultRows, exportRows});
    const Section copying =
        commands.addSubmenu(commands.section("&Edit", 1), "Copy Result Ro&ws", "copy-rows", hasResultRows);
    for (const auto& [id, text, keys, format] :
         {std::tuple("copy-rows-csv", "As &CSV", "Ctrl+J, R, C", TableFormat::Csv),
          {"copy-rows-json", "As &JSON", "Ctrl+J, R, J", TableFormat::Json},
          {"copy-rows-names", "Their &Names", "Ctrl+J, R, T", TableFormat::Names},
          {"copy-rows-python", "Their Names as a &Python List", "Ctrl+J, R, P", TableFormat::Python}}) {
        commands.add(copying, {id, text, keys, "Copy the selected rows of Results, or all that are listed",
                               hasResultRows, [as = format](Document& document) { copyRows(document, as); }});
    }
    commands.addToContext(Context::Results, 0, {"copy-rows", "export-rows", "result-columns"});
}

} // namespace opscope
