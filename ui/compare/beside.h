#pragma once

#include "ui/compare/in_step.h"
#include "ui/workspace/workspace.h"

class QLabel;

namespace opscope {

/// Shows the other model of a document's comparison beside it, as a document without a tab.
class Beside : public QObject {
    Q_OBJECT

public:
    Beside(Document& document, Workspace& workspace);
    ~Beside() override;

    /// Selects and shows a place on both sides.
    void show(const Comparison::Place& place);
    /// Likewise for a node or value of the earlier model.
    void showInEarlier(const Item& item);
    void showOtherNode(NodeId node);

private:
    void follow();
    void open(const RevisionPtr& revision, const std::shared_ptr<const Twins>& there,
              const std::shared_ptr<const Twins>& back);
    void addCanvas(Document& other);
    void close();

    Document& document_;
    Workspace& workspace_;
    /// That of the comparison which is shown, or is about to be.
    ModelPtr otherModel_;
    std::array<QLabel*, 2> titles_;
    QPointer<InStep> inStep_;
    /// What is to be shown in the earlier model once that is open.
    Item awaited_;
    JobRunner jobs_;
};

} // namespace opscope
