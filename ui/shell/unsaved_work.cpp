#include "ui/shell/unsaved_work.h"

#include "ui/render/strings.h"
#include "ui/shell/main_window.h"
#include "ui/transform/partition_session.h"
#include "ui/transform/transforms.h"

#include <QDateTime>
#include <QDir>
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
    if (!rewrites.empty())
        return toQt(counted(rewrites.size(), "rewrite")) + " of " + model;
    if (!partitionRules.isEmpty())
        return (query.trimmed().isEmpty() ? "partition rules" : "a query and partition rules") +
               (model.isEmpty() ? "" : " for " + model);
    return model.isEmpty() ? "a query" : "a query about " + model;
}

std::optional<UnsavedWork> unsavedWorkIn(MainWindow& window) {
    const QuerySession& query = window.session().query;
    const ModelHistory& history = window.transforms().history();
    const PartitionSession& partition = window.partition();
    if (!history.isModified() && !partition.isModified() && !query.isModified() && !query.isInNoFile())
        return std::nullopt;
    const RevisionPtr& revision = window.session().model.revision();
    return UnsavedWork{
        .modelPath = revision ? toQt(revision->model->path.string()) : QString(),
        .query = query.text(),
        .queryPath = query.filePath().isEmpty() ? QString() : QDir().absoluteFilePath(query.filePath()),
        .rewrites = history.isModified() ? history.steps() : std::vector<RewriteStep>(),
        .partitionRules = partition.isModified() ? toQt(encodePartFile(partition.rules())) : QString()};
}

void restoreQueryAndRules(const UnsavedWork& work, MainWindow& window) {
    QuerySession& query = window.session().query;
    if (const Result<QueryFile> file = readQueryFile(toPath(work.queryPath)))
        query.adopt(*file, work.queryPath);
    if (!work.query.isEmpty() || !work.queryPath.isEmpty())
        query.edit(work.query);
    if (Result<PartFile> rules = decodePartFile(work.partitionRules.toStdString());
        rules && !work.partitionRules.isEmpty())
        window.partition().setRules(std::move(*rules));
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
                        {"freeze_inputs", step.freezesInputs},
                        {"only", step.only ? QJsonValue(qint64{step.only.index}) : QJsonValue()}});
    return QJsonDocument(QJsonObject{{"version", formatVersion},
                                     {"model", work.modelPath},
                                     {"model_stamp", work.modelStamp},
                                     {"query", work.query},
                                     {"query_file", work.queryPath},
                                     {"rewrites", rewrites},
                                     {"partition_rules", work.partitionRules}})
        .toJson();
}

std::optional<UnsavedWork> readUnsavedWork(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return std::nullopt;
    const QJsonDocument record = QJsonDocument::fromJson(file.readAll());
    if (record["version"] != formatVersion)
        return std::nullopt;
    UnsavedWork work{record["model"].toString(),
                     record["model_stamp"].toString(),
                     record["query"].toString(),
                     record["query_file"].toString(),
                     {},
                     record["partition_rules"].toString()};
    const QJsonArray rewrites = record["rewrites"].toArray();
    for (const QJsonValue step : rewrites) {
        const int only = step["only"].toInt(-1);
        work.rewrites.push_back({step["rule"].toString(), step["once"].toBool(),
                                 only < 0 ? NodeId() : NodeId(static_cast<std::size_t>(only)),
                                 step["freeze_inputs"].toBool()});
    }
    return work;
}

} // namespace opscope
