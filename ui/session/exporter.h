#pragma once

#include "core/report/name_list.h"
#include "ui/render/picture.h"
#include "ui/session/view_session.h"

namespace opscope {

struct PictureRequest {
    enum class Scope : std::uint8_t { WholeGraph, VisiblePart, AllMatches, Picked };

    Scope scope = Scope::WholeGraph;
    /// For VisiblePart, in scene coordinates.
    QRectF visibleArea;
    /// For PNG. Without one, 2 or as much of it as fits.
    std::optional<double> scale;
    bool dark = false;
};

/// Takes the picture or the match out of the program, in the background.
class Exporter : public QObject {
    Q_OBJECT

public:
    Exporter(const MatchSession& match, const ViewSession& view) : match_(match), view_(view) {}

    bool canExport(PictureRequest::Scope scope) const;
    void savePicture(const PictureRequest& request, PictureFormat format, const QString& path);
    void copyPicture(const PictureRequest& request);
    /// The nodes of the picked path or match, or else of all matches.
    void saveNames(NameFormat format, const QString& path);
    void copyNames(NameFormat format);

    JobRunner& jobs() { return jobs_; }

signals:
    void finished(const QString& message);
    void failed(const QString& message);

private:
    /// Hands the picture to `deliver` on a worker thread.
    void withPicture(const PictureRequest& request,
                     std::function<Result<void>(const Picture&, double scale, const Job&)> deliver,
                     const QString& doneMessage);
    std::span<const NodeId> namedNodes() const;

    const MatchSession& match_;
    const ViewSession& view_;
    JobRunner jobs_;
};

} // namespace opscope
