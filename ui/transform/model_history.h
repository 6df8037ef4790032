#pragma once

#include "ui/session/session.h"

namespace opscope {

/// All that it takes to make a rewrite again.
struct RewriteStep {
    QString rule;
    bool once = false;
    /// The root of the one match that was replaced, if not all were.
    NodeId only;
    bool freezesInputs = false;
};

/// Rewrites of the open model. They share the query's undo stack, so that the window has one history.
class ModelHistory : public QObject {
    Q_OBJECT

public:
    explicit ModelHistory(Session& session);

    /// Makes `revision` the open model, in a step that can be undone.
    void push(const RevisionPtr& revision, const RewriteStep& step);
    /// From the model's file to the open model.
    const std::vector<RewriteStep>& steps() const { return steps_; }
    /// Whether the open model is a rewrite that no file holds.
    bool isModified() const;
    void noteSaved(const ModelPtr& model);

signals:
    void modifiedChanged();

private:
    Session& session_;
    std::vector<std::weak_ptr<const Model>> saved_;
    std::vector<RewriteStep> steps_;
    bool hasSteps_ = false;
};

} // namespace opscope
