#include "ui/inspector/inspection.h"

#include "core/onnx/notes.h"
#include "ui/render/strings.h"

#include <cmath>

namespace opscope {
namespace {

/// The scale is logarithmic, since a model's costs lie orders of magnitude apart.
Shading shadingOf(const Scene& scene, const Costs& costs, Measure measure) {
    const std::vector<Totals> totals =
        totalsOfSets(costs, scene.diagram().boxOf, scene.diagram().boxes.size());
    double least = std::numeric_limits<double>::max();
    double most = 0;
    for (const Totals& box : totals) {
        most = std::max(most, box[measure].known);
        least = box[measure].known > 0 ? std::min(least, box[measure].known) : least;
    }
    // A wider range would push most boxes to the top, and a narrower one make much of little.
    const double bottom = std::max(std::min(least, most / 10), most / 1000);
    Shading shading{.title = nameOf(measure)};
    if (most > 0) {
        shading.least = (bottom > least ? "≤ " : "") + toQt(amountText({bottom, 0}, measure));
        shading.most = toQt(amountText({most, 0}, measure));
    }
    for (const Totals& box : totals) {
        const Amount& amount = box[measure];
        Shading::Box& shaded = shading.boxes.emplace_back();
        if (amount.known > 0)
            shaded.level = std::max(std::log(amount.known / bottom) / std::log(most / bottom), 0.0);
        else if (amount.unknownTerms > 0)
            shaded.level = Shading::unknown;
        if (shaded.level != Shading::nothing)
            shaded.label = toQt(amountText(amount, measure));
    }
    return shading;
}

} // namespace

QString nameOf(Measure measure) {
    constexpr std::array names{"Parameters", "Weight bytes", "Multiply-adds"};
    return names.at(static_cast<std::size_t>(measure));
}

Inspection::Inspection(Session& session) : session_(session) {
    connect(&session.model, &ModelSession::changed, this, &Inspection::reset);
    // The first picture has the cores to itself.
    connect(&session.view.jobs(), &JobRunner::busyChanged, this, [this] {
        if (!session_.view.jobs().busy() && std::exchange(awaitsPicture_, false))
            catchUp();
    });
}

void Inspection::reset() {
    revision_ = session_.model.revision();
    costs_.reset();
    diagnosis_.reset();
    costsAreStale_ = awaitsPicture_ = true;
    jobs(Work::Measuring).cancel();
    jobs(Work::Checking).cancel();
    emit costsChanged();
    emit diagnosisChanged();
}

void Inspection::catchUp() {
    if (revision_ && costsAreStale_ && !jobs(Work::Measuring).busy())
        measureModel();
    if (revision_ && !diagnosis_ && !jobs(Work::Checking).busy())
        checkModel();
}

void Inspection::measureModel() {
    jobs(Work::Measuring).start([this, model = revision_->model, sizes = sizes_](const Job& job) {
        prepareNotes(*model);
        if (Result<Costs> costs = costsOf(model, sizes, job.control)) {
            job.post([this, shared = std::make_shared<const Costs>(std::move(*costs))] {
                costs_ = shared;
                costsAreStale_ = false;
                if (coloursGraph_)
                    updateShader();
                emit costsChanged();
            });
        }
    });
}

void Inspection::checkModel() {
    jobs(Work::Checking).start([this, model = revision_->model](const Job& job) {
        prepareNotes(*model);
        if (Result<Diagnosis> diagnosis = examine(*model, job.control)) {
            job.post([this, shared = std::make_shared<const Diagnosis>(std::move(*diagnosis))] {
                diagnosis_ = shared;
                emit diagnosisChanged();
            });
        }
    });
}

void Inspection::setSize(const std::string& dimension, std::optional<std::int64_t> size) {
    if (size)
        sizes_[dimension] = *size;
    else
        sizes_.erase(dimension);
    costsAreStale_ = true;
    if (revision_)
        measureModel();
}

void Inspection::choose(Measure measure, bool coloursGraph) {
    measure_ = measure;
    if (std::exchange(coloursGraph_, coloursGraph) || coloursGraph)
        updateShader();
    emit choiceChanged();
}

void Inspection::updateShader() {
    Shader shader;
    if (coloursGraph_ && costs_) {
        shader = [costs = costs_, measure = measure_](const Scene& scene) {
            return shadingOf(scene, *costs, measure);
        };
    }
    session_.view.setShader(std::move(shader));
}

} // namespace opscope
