#pragma once

#include "core/infer/origin.h"
#include "ui/document/graph_selection.h"
#include "ui/document/view_session.h"

namespace opscope {

/// The one size whose origin is lit on the graph. It stays for as long as its value or something on its way
/// is selected.
class OriginSession : public QObject {
    Q_OBJECT

public:
    OriginSession(const Revisions& revisions, ViewSession& view, GraphSelection& selection);

    /// Selects the value too.
    void ask(ValueId value, std::size_t axis);
    void clear();
    /// Null until it is found.
    const SizeOrigin* found() const { return found_.get(); }

    JobRunner& jobs() { return jobs_; }

signals:
    void asked();
    void changed();

private:
    void search();
    bool isOnItsWay(const Item& item) const;

    const Revisions& revisions_;
    ViewSession& view_;
    GraphSelection& selection_;
    std::optional<ValueAxis> asked_;
    std::shared_ptr<const SizeOrigin> found_;
    JobRunner jobs_;
};

} // namespace opscope
