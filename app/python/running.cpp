#include "app/python/running.h"

#include "core/base/text.h"
#include "core/operations/verify_model.h"

namespace opscope::python {

RunOptions RunArguments::options(const FeedArgument& feed) const {
    if (precision && precision != "float16")
        raiseError("a model can run as 'float16', but not as '" + printable(*precision) + "'");
    if (timeout < 1 || timeout > RuntimeChoice::mostPatience)
        raiseError("the timeout is from 1 to " + groupedDigits(RuntimeChoice::mostPatience) + " seconds");
    if (feeds)
        requireFile(*feeds);
    RunOptions made{{{}, feeds.value_or(""), seed},
                    {runtime.value_or("").string(), provider.value_or(""), std::chrono::seconds(timeout)},
                    precision.has_value()};
    for (const auto& [name, given] : feed.value_or(FeedArgument::value_type())) {
        if (const OptionalPath file = pathIn(given)) {
            requireFile(*file);
            made.feed.files[name] = *file;
        } else {
            made.feed.tensors[name] = tensorOf(given);
        }
    }
    return made;
}

nb::str verified(const Verifier& verifier, const RunOptions& run, const Tolerances& tolerances) {
    if (!verifier)
        raiseError("this model is as it was loaded, so there is nothing to verify it against");
    const Result<Verification> verification =
        aside([&](const Control& control) { return verifier({run, tolerances}, control); });
    if (verification)
        warnOfAll(verification->warnings);
    valueOrRaise(requireAgreement(verification));
    return textOf(verification->summary);
}

} // namespace opscope::python
