#pragma once

#include "ui/views/view_keeper.h"

#include <QTimer>

namespace opscope {

/// Keeps a tab's view in a folder as it changes, and brings it back when the model is opened again.
class LastView : public QObject {
    Q_OBJECT

public:
    LastView(Document& document, ViewKeeper& keeper, std::filesystem::path folder);
    ~LastView() override;

    /// The next model that is opened comes with a view of its own.
    void skipNext() { skipsNext_ = true; }

private:
    class Writer;

    void arrive();
    void noteChange();
    /// The work of writing the view as it is now.
    std::function<Result<void>()> prepareWrite();
    void writeNow();

    Document& document_;
    ViewKeeper& keeper_;
    std::filesystem::path folder_;
    /// Empty if nothing is kept for this model.
    std::filesystem::path file_;
    std::shared_ptr<Writer> writer_;
    std::uint64_t turn_ = 0;
    bool skipsNext_ = false;
    bool isNewModel_ = false;
    /// What changes before the first picture is there is not the user's doing.
    bool hasSettled_ = false;
    bool wasOnPlannedOverview_ = false;
    QTimer rest_;
    JobRunner jobs_;
};

} // namespace opscope
