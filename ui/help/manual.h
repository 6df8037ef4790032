#pragma once

#include <QStringList>

#include <vector>

namespace opscope {

constexpr const char* frontPage = "docs/window.md";
constexpr const char* syntaxCardPage = "docs/syntax.md";
constexpr const char* glossaryPage = "docs/glossary.md";

struct ManualPage {
    /// From the root of the sources, as in "docs/queries.md".
    QString path;
    QString title;
    QString markdown;
};

/// A page, and the heading on it that `anchor` names; without one, the top.
struct ManualPlace {
    QString path;
    QString anchor;

    bool operator==(const ManualPlace&) const = default;
};

/// A section that has all the words that were searched for.
struct ManualHit {
    ManualPlace place;
    /// After the title of its page.
    QString heading;
    /// The text around the first of the words.
    QString excerpt;
};

/// The pages that are compiled in: those of the README's table in its order, and then the others.
std::vector<ManualPage> compiledPages();

/// The file of a page or a picture among the program's resources.
QString manualResource(const QString& path);

/// Where a relative link on that page leads.
ManualPlace placeOfLink(const QString& page, const QString& link);

/// As GitHub makes it.
QString anchorOf(const QString& heading);

/// In any letter case. Sections with a word in their heading come first, and then those that say it most.
std::vector<ManualHit> searchManual(const std::vector<ManualPage>& pages, const QStringList& words);

} // namespace opscope
