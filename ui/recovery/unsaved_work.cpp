#include "ui/recovery/unsaved_work.h"

#include "ui/render/strings.h"
#include "ui/transform/partition_session.h"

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
    if (!edits.empty())
        return toQt(counted(edits.size(), "rewrite")) + " of " + model;
    if (!partitionRules.isEmpty())
        return (query.trimmed().isEmpty() ? "partition rules" : "a query and partition rules") +
               (model.isEmpty() ? "" : " for " + model);
    return model.isEmpty() ? "a query" : "a query about " + model;
}

std::optional<UnsavedWork> unsavedWorkIn(Document& document) {
    const QuerySession& query = document.query;
    const Revisions& revisions = document.revisions;
    const PartitionSession& partition = document.part<PartitionSession>();
    if (!revisions.isModified() && !partition.isModified() && !query.isModified() && !query.isInNoFile())
        return std::nullopt;
    return UnsavedWork{
        .modelPath = revisions.path(),
        .query = query.text(),
        .queryPath = query.filePath().isEmpty() ? QString() : QDir().absoluteFilePath(query.filePath()),
        .edits = revisions.isModified() ? revisions.edits() : std::vector<Edit>(),
        .partitionRules = partition.isModified() ? toQt(encodePartFile(partition.rules())) : QString()};
}

void restoreQueryAndRules(const UnsavedWork& work, Document& document) {
    QuerySession& query = document.query;
    if (const Result<QueryFile> file = readQueryFile(toPath(work.queryPath)))
        query.adopt(*file, work.queryPath);
    if (!work.query.isEmpty() || !work.queryPath.isEmpty())
        query.edit(work.query);
    if (Result<PartFile> rules = decodePartFile(work.partitionRules.toStdString());
        rules && !work.partitionRules.isEmpty())
        document.part<PartitionSession>().setRules(std::move(*rules));
}

QByteArray encodeUnsavedWork(const UnsavedWork& work) {
    QJsonArray rewrites;
    for (const Edit& edit : work.edits)
        rewrites.append(QJsonDocument::fromJson(QByteArray::fromStdString(encodeEdit(edit))).object());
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
        Result<Edit> edit = decodeEdit(QJsonDocument(step.toObject()).toJson().toStdString());
        if (!edit)
            return std::nullopt;
        work.edits.push_back(std::move(*edit));
    }
    return work;
}

} // namespace opscope
