#pragma once

#include "core/report/name_list.h"
#include "ui/render/figures.h"
#include "ui/session/trace_session.h"

namespace opscope {

/// Takes pictures or the match out of the program, in the background.
class Exporter : public QObject {
    Q_OBJECT

public:
    /// Makes the pages, on any thread.
    using Preparation = std::function<Result<Figures>(const Control&)>;

    Exporter(const QuerySession& query, const MatchSession& match, const PinSession& pins,
             const ViewSession& view, const TraceSession& trace)
        : query_(query), match_(match), pins_(pins), view_(view), trace_(trace) {}

    bool canExport(FigureOptions::Scope scope) const;
    /// Of what the window has now. `visibleArea` is in scene coordinates.
    Preparation prepare(const FigureOptions& options, const QRectF& visibleArea = {}) const;
    void save(const Preparation& figures, PictureFormat format, const QString& path);
    /// The first page.
    void copy(const Preparation& figures, std::optional<double> scale = {});

    /// The nodes of the picked path or match, or else of all matches.
    void saveNames(NameFormat format, const QString& path);
    void copyNames(NameFormat format);

    JobRunner& jobs() { return jobs_; }

signals:
    void finished(const QString& message);
    void failed(const QString& message);

private:
    /// `work` gives the message for when it is done.
    void run(std::function<Result<QString>(const Job&)> work);
    std::span<const NodeId> namedNodes() const;

    const QuerySession& query_;
    const MatchSession& match_;
    const PinSession& pins_;
    const ViewSession& view_;
    const TraceSession& trace_;
    JobRunner jobs_;
};

} // namespace opscope
