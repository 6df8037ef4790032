#pragma once

#include "core/infer/inference.h"

namespace opscope {

/// Where a run's inputs come from. Those that no file gives are random.
struct FeedOptions {
    /// By the input's name: a `.npy` file or a TensorProto. These go before `set`.
    std::map<std::string, std::filesystem::path> files;
    /// An `.npz` file or a `test_data_set_N` folder; may be empty.
    std::filesystem::path set;
    std::uint64_t seed = 0;
    /// By the input's name, in memory. These go first.
    std::map<std::string, std::shared_ptr<const Tensor>> tensors = {};
};

struct Feed {
    ValueId input;
    /// In memory.
    std::shared_ptr<const Tensor> tensor;
    /// "feeds.npz", "random, from 0 to 99"
    std::string source;
};

/// What one run is given.
struct Feeds {
    /// The model at the sizes of these inputs.
    ModelPtr model;
    std::vector<Feed> inputs;
    /// Of every free size: given, taken from a file, or chosen.
    DimensionSizes sizes;
    /// The names of those that were chosen.
    std::vector<std::string> chosen;
    std::uint64_t seed = 0;
    std::vector<std::string> warnings;
};

/// The tensors that files give, checked against the model's inputs. An error names the input and what it
/// wants.
Result<Feeds> readFeeds(const ModelPtr& model, const FeedOptions& options, const Control& control = {});

/// Adds random data for the other inputs, at the sizes that `given.model` was given. Each free size gets a
/// small value at which the shapes fit. A higher `attempt` gives other such values, or an error.
Result<Feeds> completeFeeds(Feeds given, std::size_t attempt = 0, const Control& control = {});

/// Another model's value for an input, in the input's element type where it can be converted.
Feed feedLike(const Model& model, ValueId input, std::shared_ptr<const Tensor> tensor);

/// An error unless the input takes it.
Result<void> checkFeed(const Model& model, const Feed& feed);

} // namespace opscope
