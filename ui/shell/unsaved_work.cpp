#include "ui/shell/unsaved_work.h"

#include "ui/render/strings.h"

#include <QDateTime>
#include <QFileInfo>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace opscope {
namespace {

constexpr int formatVersion = 1;

} // namespace

QString UnsavedWork::summary() const {
    const QString model = shown(QFileInfo(modelPath).fileName().toStdString());
    if (rewrites.empty())
        return model.isEmpty() ? "a query" : "a query about " + model;
    return toQt(counted(rewrites.size(), "rewrite")) + " of " + model;
}

QString stampOf(const QString& path) {
    const QFileInfo file(path);
    return QString("%1 %2").arg(file.size()).arg(file.lastModified().toMSecsSinceEpoch());
}

QByteArray encodeUnsavedWork(const UnsavedWork& work) {
    QJsonArray rewrites;
    for (const RewriteStep& step : work.rewrites)
        rewrites.append(
            QJsonObject{{"rule", step.rule},
                        {"once", step.once},
                        {"only", step.only ? QJsonValue(qint64{step.only.index}) : QJsonValue()}});
    return QJsonDocument(QJsonObject{{"version", formatVersion},
                                     {"model", work.modelPath},
                                     {"model_stamp", work.modelStamp},
                                     {"query", work.query},
                                     {"query_file", work.queryPath},
                                     {"rewrites", rewrites}})
        .toJson();
}

std::optional<UnsavedWork> readUnsavedWork(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return std::nullopt;
    const QJsonDocument record = QJsonDocument::fromJson(file.readAll());
    if (record["version"] != formatVersion)
        return std::nullopt;
    UnsavedWork work{record["model"].toString(), record["model_stamp"].toString(), record["query"].toString(),
                     record["query_file"].toString()};
    const QJsonArray rewrites = record["rewrites"].toArray();
    for (const QJsonValue step : rewrites) {
        const int only = step["only"].toInt(-1);
        work.rewrites.push_back({step["rule"].toString(), step["once"].toBool(),
                                 only < 0 ? NodeId() : NodeId(static_cast<std::size_t>(only))});
    }
    return work;
}

} // namespace opscope
