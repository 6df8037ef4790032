#include "ui/recovery/kept_work.h"

#include "ui/render/strings.h"
#include "ui/transform/partition_session.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/looks.h"
#include "ui/workspace/folders.h"

#include <QCryptographicHash>

namespace opscope {
namespace {

QString digestOf(const QByteArray& bytes) {
    constexpr int digits = 32;
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).toHex().left(digits);
}

} // namespace

KeptWork::KeptWork(Document& document, Banner& banner, const std::filesystem::path& folder)
    : document_(document), banner_(banner), folder_(toQt(folder.string())) {
    // Queued, so that a query or rules that are opened with the model are in place.
    connect(&document.revisions, &Revisions::loaded, this, &KeptWork::lookForRecord, Qt::QueuedConnection);
    QToolButton* discard = makeButton("link", "discardKept", "Discard", "Delete what was kept");
    banner_.addButton(discard);
    connect(discard, &QToolButton::clicked, this, [this] {
        banner_.hide();
        QFile::remove(offered_);
    });
}

KeptWork::~KeptWork() {
    if (const Result<void> kept = keep(); !kept)
        std::fprintf(stderr, "opscope: warning: the query and the partition rules were not kept: %s\n",
                     kept.error().message.c_str());
}

QDir KeptWork::folderOfModel() const {
    return {folder_ + '/' + toQt(keyOfModel(toPath(modelPath_)))};
}

void KeptWork::lookForRecord() {
    const QString model = toQt(lastingPathOf(document_.revisions.model()->path).string());
    if (std::exchange(modelPath_, model) == model)
        return;
    banner_.hide();
    restored_.clear();
    if (belongsToLesson(toPath(model)))
        return;
    for (const QFileInfo& file : folderOfModel().entryInfoList({"*.json"}, QDir::Files, QDir::Time)) {
        const std::optional<UnsavedWork> work = readUnsavedWork(file.filePath());
        if (!work)
            continue;
        offered_ = file.filePath();
        const auto restore = [this, work] {
            restoreQueryAndRules(*work, document_);
            restored_ = offered_;
        };
        if (clashesWith(*work)) {
            banner_.showOffer("Kept from last time: " + work->summary() + ".", "Restore", restore);
        } else {
            restore();
            emit document_.notices.mentioned("Brought back " + work->summary());
        }
        return;
    }
}

bool KeptWork::clashesWith(const UnsavedWork& work) const {
    const QString& query = document_.query.text();
    const PartitionSession& partition = document_.part<PartitionSession>();
    return (!work.query.isEmpty() && !query.trimmed().isEmpty() && query != work.query) ||
           (!work.partitionRules.isEmpty() && partition.hasRules() &&
            toQt(encodePartFile(partition.rules())) != work.partitionRules);
}

Result<void> KeptWork::keep() {
    if (modelPath_.isEmpty())
        return {};
    // The user has been asked about edits, and about changes to a query's file.
    const QuerySession& query = document_.query;
    const UnsavedWork work{.modelPath = modelPath_,
                           .query = query.isInNoFile() ? query.text() : QString(),
                           .partitionRules = unsavedWorkIn(document_).value_or(UnsavedWork()).partitionRules};
    const QByteArray record = encodeUnsavedWork(work);
    const QString path = folderOfModel().filePath(digestOf(record) + ".json");
    if (!work.query.isEmpty() || !work.partitionRules.isEmpty()) {
        folderOfModel().mkpath(".");
        if (Result<void> saved = saveFile(toPath(path), record.toStdString()); !saved)
            return saved;
    }
    if (!restored_.isEmpty() && restored_ != path)
        QFile::remove(restored_);
    return {};
}

} // namespace opscope
