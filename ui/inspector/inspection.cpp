#include "ui/inspector/inspection.h"

#include "core/onnx/notes.h"
#include "ui/render/strings.h"

#include <cmath>

namespace opscope {
namespace {

const Quantity* quantityOf(Measure measure) {
    constexpr std::array ids{"parameters", "bytes", "multiply-adds"};
    return findQuantity(ids.at(static_cast<std::size_t>(measure)));
}

/// The scale is logarithmic, since a model's costs lie orders of magnitude apart.
Shading shadingOf(const Scene& scene, const Analyses& analyses, const Quantity& quantity) {
    const std::vector<Amount> amounts =
        quantity.sums(analyses, scene.diagram().boxOf, scene.diagram().boxes.size());
    double least = std::numeric_limits<double>::max();
    double most = 0;
    for (const Amount& amount : amounts) {
        most = std::max(most, amount.number());
        least = amount.number() > 0 ? std::min(least, amount.number()) : least;
    }
    // A wider range would push most boxes to the top, and a narrower one make much of little.
    const double bottom = std::max(std::min(least, most / 10), most / 1000);
    Shading shading{.title = toQt(quantity.title)};
    if (most > 0) {
        shading.least =
            (bottom > least ? "≤ " : "") + toQt(quantity.text({std::llround(std::min(bottom, 9e18)), 0}));
        shading.most = toQt(quantity.text({std::llround(std::min(most, 9e18)), 0}));
    }
    for (const Amount& amount : amounts) {
        Shading::Box& shaded = shading.boxes.emplace_back();
        if (amount.number() > 0)
            shaded.level = std::max(std::log(amount.number() / bottom) / std::log(most / bottom), 0.0);
        else if (!amount.isPlain())
            shaded.level = Shading::unknown;
        if (shaded.level != Shading::nothing)
            shaded.label = amount.known.isNumber() ? toQt(quantity.text(amount)) : "needs sizes";
    }
    return shading;
}

} // namespace

Layer layerOf(const AnalysesPtr& analyses, const Quantity& quantity) {
    return {
        .fill = [analyses, &quantity](const Scene& scene) { return shadingOf(scene, *analyses, quantity); }};
}

QString nameOf(Measure measure) {
    return toQt(titleOf(measure));
}

Inspection::Inspection(const Revisions& revisions, ViewSession& view, Activities& activities,
                       Notices& notices)
    : revisions_(revisions), view_(view) {
    const auto offerToGoOn = [this, &notices] {
        emit notices.offered("The model is not measured and checked to the end.", "Go On",
                             [this] { catchUp(); });
    };
    activities.watch(measuring_, "Measuring", offerToGoOn);
    activities.watch(shading_, "Measuring", offerToGoOn);
    activities.watch(checking_, "Checking the model", offerToGoOn);
    connect(&revisions, &Revisions::aboutToChange, this, &Inspection::forget);
    connect(&revisions, &Revisions::changed, this, [this] { awaitsPicture_ = true; });
    connect(&revisions, &Revisions::sizesChanged, this, [this] {
        measureModel();
        checkModel();
        shade();
    });
    // The first picture has the cores to itself.
    connect(&view.jobs(), &JobRunner::busyChanged, this, [this] {
        if (!view_.jobs().busy() && std::exchange(awaitsPicture_, false))
            catchUp();
    });
}

void Inspection::forget() {
    awaitsPicture_ = false;
    costs_.reset();
    diagnosis_.reset();
    for (JobRunner* runner : {&measuring_, &checking_, &shading_})
        runner->cancel();
    emit costsChanged();
    emit diagnosisChanged();
}

void Inspection::catchUp() {
    if (!measuring_.busy())
        measureModel();
    if (!diagnosis_ && !checking_.busy())
        checkModel();
    shade();
}

void Inspection::measureModel() {
    measuring_.start([this, analyses = revisions_.analyses()](const Job& job) {
        prepareNotes(*analyses->model());
        if (const auto costs = analyses->costs(job.control)) {
            job.post([this, costs = *costs] {
                costs_ = costs;
                emit costsChanged();
            });
        }
    });
}

void Inspection::checkModel() {
    checking_.start([this, analyses = revisions_.analyses()](const Job& job) {
        prepareNotes(*analyses->model());
        if (const auto diagnosis = analyses->diagnosis(job.control)) {
            job.post([this, diagnosis = *diagnosis] {
                diagnosis_ = diagnosis;
                emit diagnosisChanged();
            });
        }
    });
}

void Inspection::choose(Measure measure, bool coloursGraph) {
    measure_ = measure;
    colourBy(coloursGraph ? quantityOf(measure) : nullptr);
}

void Inspection::colourBy(const Quantity* quantity) {
    if (const auto* measure = std::ranges::find(summedMeasures, quantity, quantityOf);
        measure != summedMeasures.end())
        measure_ = *measure;
    if (std::exchange(colouredBy_, quantity) != quantity)
        shade();
    emit choiceChanged();
}

void Inspection::shade() {
    if (colouredBy_ == nullptr) {
        shading_.cancel();
        view_.show(Priority::Quantity, std::nullopt);
        return;
    }
    shading_.start([this, analyses = revisions_.analyses(), quantity = colouredBy_](const Job& job) {
        if (!quantity->prepare(*analyses, job.control))
            return;
        job.post([=, this] { view_.show(Priority::Quantity, layerOf(analyses, *quantity)); });
    });
}

} // namespace opscope
