#pragma once

#include "ui/document/document.h"

namespace opscope {

/// Fills the Outline's columns of costs while it is in view.
class CostColumns : public QObject {
    Q_OBJECT

public:
    explicit CostColumns(Document& document);

    void setWanted(bool isWanted);

private:
    void fillIfDue();

    Document& document_;
    bool isWanted_ = false;
    /// Those that the columns show, or soon will.
    std::weak_ptr<const Analyses> shown_;
    JobRunner jobs_;
};

} // namespace opscope
