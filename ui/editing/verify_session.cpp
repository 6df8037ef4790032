#include "ui/editing/verify_session.h"

#include "core/operations/verify_model.h"
#include "ui/run/measure_session.h"

namespace opscope {
namespace {

/// At the sizes at which the two have diverged; without values if they cannot be run side by side.
RunResult<Measured> compareAt(const Correspondence& edits, const Divergence& divergence,
                              const RunOptions& options, const Control& control) {
    const Result<ModelPtr> sized =
        modelAtSizes(edits.after(), {.sizes = divergence.sizes, .isLenient = true}, control);
    MeasureOptions wanted{
        .runs = true, .run = options, .againstModel = edits.before(), .side = ComparedSide::B};
    RunResult<Measured> measured = sized ? measureModel(*sized, wanted, control) : errorOf(sized);
    wanted.runs = false;
    return measured ? measured : measureModel(edits.after(), wanted, control);
}

} // namespace

VerifySession::VerifySession(Document& document) : document_(document) {
    document.activities.watch(jobs_, "Verifying");
    connect(&document.revisions, &Revisions::aboutToChange, this, [this] {
        jobs_.cancel();
        outcome_.reset();
    });
}

void VerifySession::verify() {
    RunOptions options = document_.part<MeasureSession>().options();
    options.times = options.asFloat16 = false;
    emit document_.notices.outdated();
    jobs_.start([this, options, history = document_.revisions.history(),
                 given = document_.revisions.given()](const Job& job) {
        const Correspondence edits = history.correspondence();
        const Result<Verification> verification = verifyEdits(edits, given, {options}, job.control);
        const RunResult<Measured> compared =
            verification && verification->divergence
                ? compareAt(edits, *verification->divergence, options, job.control)
                : RunResult<Measured>();
        job.post([this, verification, compared] {
            outcome_ = verification;
            emit changed();
            if (!verification || !verification->divergence)
                return;
            if (compared)
                document_.part<MeasureSession>().take(*compared);
            if (const NodeId node = verification->divergence->counterpart) {
                document_.selection.choose(node);
                document_.view.reveal({node});
            }
            if (compared)
                emit diverged();
        });
    });
}

} // namespace opscope
