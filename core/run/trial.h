#pragma once

#include "core/run/execution.h"
#include "core/run/verification.h"

namespace opscope {

/// The source at the sizes that its successors have fixed.
Result<ModelPtr> sizedFor(const ModelPtr& source, std::span<const Successor> successors,
                          const Control& control);

/// One run of a source and its successors, at one set of sizes.
class SuccessorTrial {
public:
    /// All must outlive it. With `widens`, a batch that only a successor leaves free is made larger.
    SuccessorTrial(Runtime& runtime, const Feeds& feeds, std::span<const Successor> successors,
                   const VerifyOptions& options, bool widens);

    /// An error is the source's; a successor that fails diverges.
    RunResult<void> run();

    std::optional<Divergence> divergence;
    std::size_t agreeing = 0;
    double largestError = 0;
    /// Of the first input that got another batch size; 0 if there is none.
    std::int64_t rows = 0;
    std::set<std::string> warnings;

private:
    RunResult<void> test(const Successor& successor, std::uint32_t side);
    /// Nothing if the source's values cannot be made to fit.
    RunResult<std::optional<Feeds>> feedsFor(const Successor& successor);
    /// Nothing if the two cannot be compared.
    Result<std::optional<ValueError>> errorAt(const Comparison::ValuePair& pair, Execution& other,
                                              const Model& model, bool isOutput);
    void diverge(const Successor& successor, const Comparison::ValuePair& first, ValueId output,
                 const ValueError& error);

    Runtime& runtime_;
    const Feeds& feeds_;
    std::span<const Successor> successors_;
    const VerifyOptions& options_;
    bool widens_;
    Execution source_;
};

} // namespace opscope
