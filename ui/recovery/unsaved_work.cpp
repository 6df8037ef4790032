#include "ui/recovery/unsaved_work.h"

#include "core/edit/steps_file.h"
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

constexpr int formatVersion = 2;

/// Version 1 had only rewrites, each with the keys of a step of that kind.
QJsonObject stepsOfVersion1(const QJsonArray& rewrites) {
    QJsonArray steps;
    for (const QJsonValue rewrite : rewrites) {
        QJsonObject step = rewrite.toObject();
        step["step"] = "rewrite";
        steps.append(step);
    }
    return {{"format", "opscope-steps"}, {"version", 1}, {"steps", steps}};
}

} // namespace

QString UnsavedWork::summary() const {
    const QString model = shown(QFileInfo(modelPath).fileName().toStdString());
    if (!edits.empty())
        return toQt(counted(edits.size(), "edit")) + " of " + model;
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
        .edits = revisions.isModified() ? revisions.history().edits() : std::vector<Edit>(),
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
    return QJsonDocument(
               QJsonObject{
                   {"version", formatVersion},
                   {"model", work.modelPath},
                   {"model_stamp", work.modelStamp},
                   {"query", work.query},
                   {"query_file", work.queryPath},
                   {"edits",
                    QJsonDocument::fromJson(QByteArray::fromStdString(encodeSteps(work.edits))).object()},
                   {"partition_rules", work.partitionRules}})
        .toJson();
}

std::optional<UnsavedWork> readUnsavedWork(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return std::nullopt;
    const QJsonDocument record = QJsonDocument::fromJson(file.readAll());
    if (record["version"] != formatVersion && record["version"] != 1)
        return std::nullopt;
    UnsavedWork work{record["model"].toString(),
                     record["model_stamp"].toString(),
                     record["query"].toString(),
                     record["query_file"].toString(),
                     {},
                     record["partition_rules"].toString()};
    const QJsonObject steps =
        record["version"] == 1 ? stepsOfVersion1(record["rewrites"].toArray()) : record["edits"].toObject();
    Result<std::vector<Edit>> edits =
        steps.isEmpty() ? std::vector<Edit>() : decodeSteps(QJsonDocument(steps).toJson().toStdString());
    if (!edits)
        return std::nullopt;
    work.edits = std::move(*edits);
    return work;
}

} // namespace opscope
