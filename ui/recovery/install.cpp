#include "ui/recovery/kept_work.h"
#include "ui/recovery/recovery_record.h"
#include "ui/shell/shell.h"
#include "ui/shell/tabs.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/looks.h"

#include <QFile>

namespace opscope {
namespace {

using Orphans = std::vector<std::shared_ptr<const Orphan>>;

QString summaryOf(const Orphans& orphans) {
    constexpr std::size_t mostNamed = 4;
    QStringList parts;
    for (const auto& orphan : std::span(orphans).first(std::min(orphans.size(), mostNamed)))
        parts << orphan->work.summary();
    if (orphans.size() > mostNamed)
        parts << QString("and %1 more").arg(orphans.size() - mostNamed);
    return parts.join("; ");
}

Banner& addBannerTo(Document& document) {
    Banner& banner = document.add(new Banner);
    document.part<TabPage>().addRow(Row::Notice, &banner);
    return banner;
}

void restoreInTabs(Shell& shell, const Orphans& orphans) {
    for (const auto& orphan : orphans) {
        // A blank tab may hold a query already, and a record may name no model.
        Document& document = hasQuery(shell.document()) ? shell.addDocument() : shell.blankDocument();
        shell.tabs().bringUp(document);
        document.part<RecoveryRecord>().restore(orphan);
    }
}

void offer(Shell& shell, const Orphans& orphans) {
    Banner& banner = shell.addBanner();
    QToolButton* discard = makeButton("link", "discardRecovered", "Discard", "Delete this unsaved work");
    banner.addButton(discard);
    const auto held = std::make_shared<Orphans>(orphans);
    QObject::connect(discard, &QToolButton::clicked, &banner, [&banner, held] {
        banner.hide();
        for (const auto& orphan : std::exchange(*held, {}))
            QFile::remove(orphan->path);
    });
    banner.showOffer("Opscope ended with unsaved work: " + summaryOf(orphans) + ".", "Restore",
                     [&shell, held] { restoreInTabs(shell, std::exchange(*held, {})); });
}

} // namespace

void installRecovery(Shell& shell) {
    const Workspace::Setup& setup = shell.workspace().setup();
    shell.forEachDocument([&setup](Document& document) {
        const auto* record = &document.add(new RecoveryRecord(document, setup.recoveryFolder));
        // On a full disk this would otherwise cover the message of the write that the user has asked for.
        QObject::connect(record, &RecoveryRecord::failed, record,
                         [&document](const QString& message) { addBannerTo(document).showWarning(message); });
        document.add(new KeptWork(document, addBannerTo(document), setup.keptFolder));
    });
    (new JobRunner(&shell))->start([&shell, folder = setup.recoveryFolder](const Job& job) {
        if (const Orphans orphans = claimOrphans(folder); !orphans.empty())
            job.post([&shell, orphans] { offer(shell, orphans); });
    });
}

} // namespace opscope
