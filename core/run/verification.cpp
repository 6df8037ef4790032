#include "core/run/verification.h"

#include "core/base/text.h"
#include "core/run/run_steps.h"
#include "core/run/trial.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace opscope {
namespace {

bool freesBatch(const Model& source, std::span<const Successor> successors) {
    return std::ranges::any_of(successors, [&](const Successor& successor) {
        return std::ranges::any_of(successor.inputs, [&](const Comparison::ValuePair& pair) {
            const std::optional<Shape>& before = source[pair.a].type.shape;
            const std::optional<Shape>& after = (*successor.model)[pair.b].type.shape;
            return source[pair.a].isGraphInput && before && after && !before->empty() && !after->empty() &&
                   before->front().size >= 0 && after->front().size < 0;
        });
    });
}

class Verifier {
public:
    Verifier(ModelPtr source, std::span<const Successor> successors, const VerifyOptions& options,
             const Control& control)
        : source_(std::move(source)), successors_(successors), options_(options), control_(control) {}

    RunResult<Verification> run() {
        const RunResult<void> first =
            tryWithFeeds(source_, options_.run, control_, [&](const Feeds& feeds, Runtime& runtime) {
                return attempt(feeds, runtime, false);
            });
        if (!first)
            return errorOf(first);
        const bool hasOtherSizes =
            !source_->inference->freeSizes.empty() || freesBatch(*modelAsStored(source_), successors_);
        if (const RunResult<void> second =
                hasOtherSizes && !result_.divergence ? tryOtherSizes() : RunResult<void>();
            !second)
            return errorOf(second);
        result_.warnings.assign(warnings_.begin(), warnings_.end());
        std::erase(runs_, "");
        result_.summary =
            agreeing_ == 0 ? "Not verified: no output could be compared"
                           : fmt::format("Verified{}{}: {} {}", runs_.empty() ? "" : " ",
                                         fmt::join(runs_, " and "), counted(agreeing_, "output"),
                                         largestError_ == 0 ? (agreeing_ == 1 ? "is equal" : "are equal")
                                                            : fmt::format("{} within {:.2g}",
                                                                          agreeing_ == 1 ? "agrees" : "agree",
                                                                          largestError_));
        return std::move(result_);
    }

private:
    RunResult<void> attempt(const Feeds& feeds, Runtime& runtime, bool isSecond) {
        SuccessorTrial trial(runtime, feeds, successors_, options_, isSecond);
        return trial.run().map([&] {
            std::vector<std::string> sizes;
            for (const auto& [name, size] : feeds.sizes)
                sizes.push_back(fmt::format("{}={}", printable(name), size));
            if (trial.rows > 0)
                sizes.push_back(fmt::format("a batch of {}", trial.rows));
            // A model without free sizes has nothing to tell its first run by.
            if (isSecond && runs_.front().empty())
                runs_.front() = "at the source's sizes";
            runs_.push_back(sizes.empty() ? "" : fmt::format("at {}", fmt::join(sizes, ", ")));
            sizes_ = feeds.sizes;
            result_.divergence = trial.divergence;
            if (trial.divergence && !sizes.empty())
                result_.divergence->message.insert(0, runs_.back() + ", ");
            agreeing_ = std::max(agreeing_, trial.agreeing);
            largestError_ = std::max(largestError_, trial.largestError);
            warnings_.merge(trial.warnings);
            warnings_.insert(feeds.warnings.begin(), feeds.warnings.end());
        });
    }

    /// A size of 1 hides most faults, so those become 2 if the source runs with that.
    RunResult<void> tryOtherSizes() {
        Given doubled = source_->inference->given;
        for (const std::string& symbol : source_->inference->freeSizes) {
            if (const auto size = sizes_.find(symbol); size != sizes_.end() && size->second == 1)
                doubled.sizes[symbol] = 2;
        }
        const DimensionSizes first = sizes_;
        for (const Given& given : {doubled, source_->inference->given}) {
            for (const std::size_t skipped : {1, 2, 0}) {
                const Result<Feeds> feeds =
                    modelAtSizes(modelAsStored(source_), given, control_)
                        .and_then([&](const ModelPtr& sized) {
                            return completeFeeds({.model = sized, .seed = options_.run.feed.seed + 1},
                                                 skipped, control_);
                        });
                if (control_.stopped())
                    return RunResult<void>(cancelled());
                if (!feeds || (feeds->sizes == first && !source_->inference->freeSizes.empty()))
                    continue;
                Result<Runtime> runtime = Runtime::start(options_.run.runtime, control_);
                if (const RunResult<void> done = runtime ? attempt(*feeds, *runtime, true) : errorOf(runtime);
                    done || !done.error().node)
                    return done;
            }
        }
        warnings_.insert("the source runs at no other sizes that were tried, so only one set is verified");
        return {};
    }

    ModelPtr source_;
    std::span<const Successor> successors_;
    const VerifyOptions& options_;
    const Control& control_;
    Verification result_;
    std::vector<std::string> runs_;
    DimensionSizes sizes_;
    std::size_t agreeing_ = 0;
    double largestError_ = 0;
    std::set<std::string> warnings_;
};

} // namespace

RunResult<Verification> verifySuccessors(const ModelPtr& source, std::span<const Successor> successors,
                                         const VerifyOptions& options, const Control& control) {
    const Result<ModelPtr> sized = sizedFor(source, successors, control);
    return sized ? Verifier(*sized, successors, options, control).run() : errorOf(sized);
}

RunResult<RealValues> realValuesFor(const ModelPtr& source, const Successor& piece, const RunOptions& options,
                                    const Control& control) {
    const Result<ModelPtr> sized = sizedFor(source, {&piece, 1}, control);
    if (!sized)
        return errorOf(sized);
    std::vector<Comparison::ValuePair> ports = piece.inputs;
    std::erase_if(ports,
                  [&](const Comparison::ValuePair& pair) { return (*piece.model)[pair.b].isOverridable; });
    const std::size_t inputCount = ports.size();
    ports.insert(ports.end(), piece.outputs.begin(), piece.outputs.end());
    std::vector<ValueId> wanted;
    std::ranges::transform(ports, std::back_inserter(wanted), &Comparison::ValuePair::a);

    RealValues values;
    const auto attempt = [&](const Feeds& feeds, Runtime& runtime) -> RunResult<void> {
        values = {.warnings = feeds.warnings};
        Execution execution(runtime, feeds, {operatorsFor(*feeds.model, wanted), wanted, options.asFloat16});
        for (const Comparison::ValuePair& port : ports) {
            RunResult<Tensor> tensor = fetchValue(execution, runtime, (*feeds.model)[port.a]);
            if (!tensor)
                return errorOf(tensor);
            const Feed feed =
                feedLike(*piece.model, port.b, std::make_shared<const Tensor>(std::move(*tensor)));
            if (const Result<void> fits = checkFeed(*piece.model, feed); !fits)
                return errorOf(fits);
            (values.inputs.size() < inputCount ? values.inputs : values.outputs)
                .push_back({(*piece.model)[port.b].name, *feed.tensor});
        }
        return {};
    };
    return tryWithFeeds(*sized, options, control, attempt).map([&] { return std::move(values); });
}

} // namespace opscope
