#pragma once

#include "tests/cli/program.h"

#include <QFile>
#include <QXmlStreamReader>

namespace opscope::testing {

/// What a test wants to know of an SVG in the scratch folder. It throws if that is not well-formed.
struct SvgFile {
    struct Group {
        QString id;
        QString kind;
        QString title;
        QStringList texts;
        QSet<QString> colours;
    };

    explicit SvgFile(const std::string& name) {
        QXmlStreamReader xml(QByteArray::fromStdString(readFile(scratchFile(name))));
        std::vector<std::size_t> open;
        while (!xml.atEnd()) {
            if (xml.readNext() == QXmlStreamReader::EndElement && xml.name() == u"g")
                open.pop_back();
            if (!xml.isStartElement())
                continue;
            const QXmlStreamAttributes attributes = xml.attributes();
            if (xml.name() == u"svg") {
                size = attributes.value("width").toString() + ' ' + attributes.value("height").toString();
            } else if (xml.name() == u"g") {
                open.push_back(groups.size());
                groups.push_back({attributes.value("id").toString(), attributes.value("class").toString()});
            } else if (xml.name() == u"text") {
                smallestText = std::min(smallestText, attributes.value("font-size").toDouble());
                texts << xml.readElementText();
                if (!open.empty())
                    groups[open.back()].texts << texts.back();
            } else if (!open.empty() && xml.name() == u"title") {
                groups[open.back()].title = xml.readElementText();
            } else if (!open.empty()) {
                groups[open.back()].colours << attributes.value("fill").toString()
                                            << attributes.value("stroke").toString();
            }
        }
        if (xml.hasError())
            throw std::runtime_error(xml.errorString().toStdString());
    }

    std::vector<Group> all(const QString& kind) const {
        std::vector<Group> some;
        std::ranges::copy_if(groups, std::back_inserter(some),
                             [&](const Group& one) { return one.kind == kind; });
        return some;
    }

    /// Of all groups of that kind.
    QStringList textsOf(const QString& kind) const {
        QStringList found;
        for (const Group& group : all(kind))
            found << group.texts;
        return found;
    }

    QString size;
    std::vector<Group> groups;
    QStringList texts;
    double smallestText = 1000;
};

} // namespace opscope::testing
