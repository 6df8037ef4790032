#include "ui/session/exporter.h"

#include "ui/jobs/output_file.h"
#include "ui/render/strings.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMimeData>

namespace opscope {

using Scope = PictureRequest::Scope;

bool Exporter::canExport(Scope scope) const {
    if (scope == Scope::Picked)
        return view_.scene() && match_.pick();
    return view_.scene() && (scope != Scope::AllMatches || match_.hasMatches());
}

void Exporter::withPicture(const PictureRequest& request,
                           std::function<Result<void>(const Picture&, double, const Job&)> deliver,
                           const QString& doneMessage) {
    const ViewSettings& settings = view_.settings();
    const Pick pick = match_.pick().value_or(Pick());
    View view{settings.trail.back(), settings.folding, settings.hidesShapeArithmetic, std::nullopt,
              settings.onlyMatches ? settings.matchContext : 0};
    if (request.scope == Scope::AllMatches || request.scope == Scope::Picked)
        view.only = request.scope == Scope::Picked ? pick.nodes : match_.answer()->nodes();
    const Picture onScreen{view_.scene(), view_.overlay(), request.dark ? &Theme::dark() : &Theme::light(),
                           request.visibleArea};

    jobs_.start([=, this, style = settings.style, answer = match_.answer(), shownNow = view_.highlight(),
                 engine = view_.engine(), deliver = std::move(deliver)](const Job& job) {
        const auto layOut = [&]() -> Result<Picture> {
            const auto figure = composeFigure(onScreen.scene->figure().document, view, style);
            return engine->layOut(figure->sketch, job.control).map([&](LayoutEngine::Outcome outcome) {
                Picture picture{std::make_shared<const Scene>(figure, std::move(outcome.geometry)),
                                {},
                                onScreen.theme,
                                {}};
                Highlight alone(picture.scene->model());
                if (request.scope == Scope::Picked)
                    alone.addPick(*answer, pick.number, pick.nodes);
                else if (request.scope == Scope::AllMatches)
                    alone.add(*answer);
                picture.overlay = Overlay(*picture.scene, view.only ? alone : *shownNow);
                return picture;
            });
        };
        const Result<void> done =
            (request.scope == Scope::VisiblePart ? onScreen : layOut()).and_then([&](const Picture& picture) {
                return deliver(picture, request.scale.value_or(picture.usualScale()), job);
            });
        job.post([this, done, doneMessage] {
            emit done ? finished(doneMessage) : failed(asSentence(done.error().message));
        });
    });
}

void Exporter::savePicture(const PictureRequest& request, PictureFormat format, const QString& path) {
    const auto save = [format, path](const Picture& picture, double scale, const Job& job) {
        return picture.encode(format, scale).and_then([&](const QByteArray& bytes) {
            return job.control.stopped() ? cancelled()
                                         : writeOutputFile(path, bytes, picture.scene->model().path);
        });
    };
    withPicture(request, save, "Saved " + path);
}

void Exporter::copyPicture(const PictureRequest& request) {
    const auto copy = [](const Picture& picture, double scale, const Job& job) {
        return picture.toImage(scale).map([&](const QImage& image) {
            job.post([image, svg = picture.encode(PictureFormat::Svg).value_or(QByteArray())] {
                auto* data = new QMimeData;
                data->setImageData(image);
                data->setData("image/svg+xml", svg);
                QGuiApplication::clipboard()->setMimeData(data);
            });
        });
    };
    withPicture(request, copy, "Copied the picture");
}

std::span<const NodeId> Exporter::namedNodes() const {
    const std::optional<Pick>& pick = match_.pick();
    return pick ? pick->nodes : match_.answer()->nodes();
}

void Exporter::saveNames(NameFormat format, const QString& path) {
    const std::span<const NodeId> named = namedNodes();
    jobs_.start(
        [=, this, nodes = std::vector(named.begin(), named.end()), answer = match_.answer()](const Job& job) {
            const Model& model = answer->model();
            const Result<void> done =
                writeOutputFile(path, QByteArray::fromStdString(nameList(model, nodes, format)), model.path);
            job.post([this, done, path] {
                emit done ? finished("Saved " + path) : failed(asSentence(done.error().message));
            });
        });
}

void Exporter::copyNames(NameFormat format) {
    QGuiApplication::clipboard()->setText(toQt(nameList(match_.answer()->model(), namedNodes(), format)));
    emit finished("Copied " + toQt(counted(namedNodes().size(), "name")));
}

} // namespace opscope
