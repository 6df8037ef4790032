#include "ui/help/manual.h"

#include <QDir>
#include <QRegularExpression>

#include <algorithm>
#include <map>
#include <ranges>

namespace opscope {
namespace {

struct ManualSection {
    QString heading;
    QString text;
};

QString compiledText(const QString& path) {
    QFile file(manualResource(path));
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

QString withoutMarkup(QString markdown) {
    static const QRegularExpression link(R"(!?\[([^\]]*)\]\([^)]*\))");
    static const QRegularExpression sign(R"(```\w*|[`*]|\\(?=\W))");
    static const QRegularExpression rule(R"((\|-+)*(?<!\\)\|)");
    return markdown.replace(link, "\\1").replace(rule, " ").remove(sign).simplified();
}

std::vector<ManualSection> sectionsOf(const ManualPage& page) {
    std::vector<ManualSection> sections(1);
    // Only a fence that is as long closes one.
    QString fence;
    for (const QString& line : page.markdown.split('\n')) {
        static const QRegularExpression fenceSigns("^`{3,}");
        const QString signs = fenceSigns.match(line).captured();
        if (!signs.isEmpty() && signs.size() >= fence.size())
            fence = fence.isEmpty() ? signs : QString();
        if (fence.isEmpty() && line.startsWith('#'))
            sections.push_back({withoutMarkup(line.section(' ', 1))});
        else
            sections.back().text += line + '\n';
    }
    for (ManualSection& section : sections)
        section.text = withoutMarkup(section.text);
    return sections;
}

QString excerptOf(const QString& text, const QString& word) {
    constexpr qsizetype lead = 8;
    constexpr qsizetype longest = 120;
    const qsizetype found = text.indexOf(word, 0, Qt::CaseInsensitive);
    const qsizetype begin = found <= lead ? 0 : text.lastIndexOf(' ', found - lead) + 1;
    return (begin > 0 ? "…" : "") + text.mid(begin, longest);
}

} // namespace

QString manualResource(const QString& path) {
    return ":/manual/" + path;
}

std::vector<ManualPage> compiledPages() {
    static const QRegularExpression row(R"(^\| \[[^\]]+\]\((docs/[^)#]+\.md)\))",
                                        QRegularExpression::MultilineOption);
    QStringList paths;
    for (const QRegularExpressionMatch& listed : row.globalMatch(compiledText("README.md")))
        paths << listed.captured(1);
    for (const QString& name : QDir(manualResource("docs")).entryList({"*.md"}))
        paths << "docs/" + name;
    paths << "CHANGELOG.md";
    paths.removeDuplicates();
    std::vector<ManualPage> pages;
    for (const QString& path : paths) {
        if (const QString text = compiledText(path); !text.isEmpty())
            pages.push_back({path, withoutMarkup(text.section('\n', 0, 0).section(' ', 1)), text});
    }
    return pages;
}

ManualPlace placeOfLink(const QString& page, const QString& link) {
    const QString file = link.section('#', 0, 0);
    return {file.isEmpty() ? page : QDir::cleanPath(QFileInfo(page).path() + '/' + file),
            link.section('#', 1)};
}

QString anchorOf(const QString& heading) {
    static const QRegularExpression dropped(R"([^\w\s-])", QRegularExpression::UseUnicodePropertiesOption);
    return heading.toLower().remove(dropped).replace(' ', '-');
}

std::vector<ManualHit> searchManual(const std::vector<ManualPage>& pages, const QStringList& words) {
    constexpr qsizetype worthOfHeading = 1000;
    std::multimap<qsizetype, ManualHit, std::greater<>> ranked;
    for (const ManualPage& page : pages) {
        for (const ManualSection& section : sectionsOf(page)) {
            qsizetype worth = 0;
            const bool hasAll = std::ranges::all_of(words, [&](const QString& word) {
                const qsizetype ofWord = worthOfHeading * section.heading.count(word, Qt::CaseInsensitive) +
                                         section.text.count(word, Qt::CaseInsensitive);
                worth += ofWord;
                return ofWord > 0;
            });
            if (hasAll && worth > 0)
                ranked.emplace(worth,
                               ManualHit{{page.path, anchorOf(section.heading)},
                                         section.heading == page.title ? page.title
                                                                       : page.title + " › " + section.heading,
                                         excerptOf(section.text, words.front())});
        }
    }
    std::vector<ManualHit> hits;
    std::ranges::copy(std::views::values(ranked), std::back_inserter(hits));
    return hits;
}

} // namespace opscope
