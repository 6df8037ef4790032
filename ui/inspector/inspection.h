#pragma once

#include "core/check/diagnosis.h"
#include "core/measure/totals.h"
#include "ui/session/session.h"

namespace opscope {

/// "Multiply-adds"
QString nameOf(Measure measure);

/// What is worked out about the open model once it has a picture: its costs and its problems.
class Inspection : public QObject {
    Q_OBJECT

public:
    enum class Work : std::uint8_t { Saving, Statistics, Values, Measuring, Checking };

    explicit Inspection(Session& session);

    /// Each is null until it is known of the open model. Once one is, notesOf() returns at once.
    const Costs* costs() const { return isCurrent() ? costs_.get() : nullptr; }
    const Diagnosis* diagnosis() const { return isCurrent() ? diagnosis_.get() : nullptr; }

    /// They are kept by name from one model to the next.
    const DimensionSizes& sizes() const { return sizes_; }
    void setSize(const std::string& dimension, std::optional<std::int64_t> size);

    Measure measure() const { return measure_; }
    bool coloursGraph() const { return coloursGraph_; }
    void choose(Measure measure, bool coloursGraph);

    /// Starts on what is not known yet, as after it was cancelled.
    void catchUp();

    JobRunner& jobs(Work work) { return jobs_.at(static_cast<std::size_t>(work)); }
    std::span<JobRunner> runners() { return jobs_; }

signals:
    void costsChanged();
    void diagnosisChanged();
    void choiceChanged();

private:
    bool isCurrent() const { return revision_ == session_.model.revision(); }
    void reset();
    void measureModel();
    void checkModel();
    void updateShader();

    Session& session_;
    RevisionPtr revision_;
    bool awaitsPicture_ = false;
    DimensionSizes sizes_;
    std::shared_ptr<const Costs> costs_;
    bool costsAreStale_ = true;
    std::shared_ptr<const Diagnosis> diagnosis_;
    Measure measure_ = Measure::MultiplyAdds;
    bool coloursGraph_ = false;
    std::array<JobRunner, 5> jobs_;
};

} // namespace opscope
