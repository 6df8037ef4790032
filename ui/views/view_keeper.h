#pragma once

#include "ui/document/document.h"
#include "ui/views/view_state.h"

namespace opscope {

/// Takes the view of one tab, and gives a tab a view.
class ViewKeeper : public QObject {
    Q_OBJECT

public:
    /// Makes a view, on any thread.
    using ViewMaker = std::function<Result<SavedView>()>;

    enum class Purpose : std::uint8_t {
        Opened,
        /// The model's last view. A query and sizes that the tab has been given go first.
        Last,
        /// A step of a tour. It fills the canvas as it filled its own, and takes its pins away again.
        Step,
    };

    explicit ViewKeeper(Document& document);
    ~ViewKeeper() override;

    /// Of what the tab shows now. It needs a model.
    std::function<SavedView()> snapshot() const;
    /// The tab's model stays, whichever the view names. `whenShown` runs unless that fails.
    void show(ViewMaker make, Purpose purpose, std::function<void()> whenShown = {});
    /// Until the view has its settings and its current match.
    bool isBusy() const { return jobs_.busy() || pendingPick_; }
    void takeLentPinsBack();

private:
    struct Arrival;

    void apply(const Arrival& arrival);
    void applyPins(std::vector<Pin> pins, bool areLent, Missing& missing);
    void applyState(const Arrival& arrival);
    void lookForPick();
    void report(const Missing& missing);

    Document& document_;
    std::optional<SavedView::Pick> pendingPick_;
    std::string queryOfPick_;
    Missing missing_;
    std::vector<std::weak_ptr<const Pin>> lentPins_;
    JobRunner jobs_;
};

} // namespace opscope
