#pragma once

#include "ui/document/pins.h"

namespace opscope {

/// What the pinned queries find in one document.
class PinAnswers : public QObject {
    Q_OBJECT

public:
    struct Entry {
        std::shared_ptr<const Pin> pin;
        /// Nothing until it is known.
        std::optional<Result<std::shared_ptr<const Answer>>> answer;

        /// Null until it is known, and if the query fails in this model.
        const Answer* found() const { return answer && *answer ? (*answer)->get() : nullptr; }
    };

    PinAnswers(Pins& pins, const Revisions& revisions);

    Pins& shared() const { return pins_; }
    const std::vector<Entry>& all() const { return entries_; }
    /// Nothing while no pin is answered.
    static std::optional<Layer> layerOf(const Model& model, std::span<const Entry> entries);
    std::optional<Layer> layer() const {
        return entries_.empty() || !revisions_.current() ? std::nullopt
                                                         : layerOf(*revisions_.model(), entries_);
    }

    void forget();
    void answerTheRest();

    JobRunner& jobs() { return jobs_; }

signals:
    void changed();

private:
    Pins& pins_;
    const Revisions& revisions_;
    std::vector<Entry> entries_;
    JobRunner jobs_;
};

} // namespace opscope
