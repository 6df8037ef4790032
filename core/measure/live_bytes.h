#pragma once

#include "core/measure/amount.h"
#include "core/rules/application.h"

#include <unordered_map>

namespace opscope {

/// Keeps count of the activations that are alive as the nodes run in their order.
class LiveBytes {
public:
    explicit LiveBytes(const Model& model) : model_(model), held_(model.values.size()) {}

    /// Before the first node, for each input of the main graph.
    void hold(ValueId value, const Fact& fact);
    /// Counts the node's outputs in, and then the values that nothing needs any more out. Gives the place in
    /// amounts() of what was alive in between.
    std::uint32_t afterNode(const Application& in, bool givesActivations);

    /// What a body or function makes is gone when it ends.
    void beginScope() { outer_.push_back(live_); }
    void endScope();

    std::uint32_t placeOf(const Amount& amount);
    std::vector<Amount>& amounts() { return amounts_; }

private:
    struct Held {
        Size bytes;
        std::size_t usesLeft = 0;
        bool isAlive = false;
    };

    void releaseIfDone(ValueId value);

    const Model& model_;
    /// By value index.
    std::vector<Held> held_;
    Amount live_;
    std::vector<Amount> outer_;
    std::vector<Amount> amounts_;
    std::unordered_multimap<std::size_t, std::uint32_t> placesByHash_;
};

} // namespace opscope
