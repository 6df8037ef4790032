#pragma once

#include "app/python/model_handle.h"

/// The arguments of every method that runs a model.
namespace opscope::python {

using FeedArgument = std::optional<std::map<std::string, FileOrArray>>;

struct RunArguments {
    RunOptions options(const FeedArgument& feed) const;

    OptionalPath feeds;
    std::uint64_t seed = 0;
    Word precision;
    OptionalPath runtime;
    Word provider;
    int timeout = 0;
};

/// Defines a method that takes these after its own arguments, which `extra` names.
template <typename Self, typename Outcome, typename... Own, typename... Extra>
void defineRunning(nb::class_<Self>& type, const char* name,
                   Outcome (*method)(const Self&, const RunArguments&, Own...), const Extra&... extra) {
    type.def(
        name,
        [method](const Self& self, Own... own, const OptionalPath& feeds, std::uint64_t seed,
                 const Word& precision, const OptionalPath& runtime, const Word& provider, int timeout) {
            return method(self, {feeds, seed, precision, runtime, provider, timeout}, own...);
        },
        extra..., "feeds"_a = nb::none(), "seed"_a = 0, "as_"_a = nb::none(), "runtime"_a = nb::none(),
        "provider"_a = nb::none(), "timeout"_a = RuntimeChoice().patience.count());
}

/// Raises unless the outputs are shown to agree, and gives the sentence that says what has been shown.
nb::str verified(const Verifier& verifier, const RunOptions& run, const Tolerances& tolerances);

/// Defines verify() for a class with a `verifier`.
template <typename Self>
void defineVerify(nb::class_<Self>& type) {
    const auto verify = +[](const Self& self, const RunArguments& run, const FeedArgument& feed, double rtol,
                            double atol) { return verified(self.verifier, run.options(feed), {rtol, atol}); };
    defineRunning(
        type, "verify", verify,
        "Runs this and the model that it was made from, and raises an Error if their outputs differ.\n\n"
        "It gives a sentence that says what has been shown. The inputs are given as for run().",
        "feed"_a = nb::none(), nb::kw_only(), "rtol"_a = Tolerances().relative,
        "atol"_a = Tolerances().absolute);
}

} // namespace opscope::python
