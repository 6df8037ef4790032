#include "core/measure/live_bytes.h"

namespace opscope {

void LiveBytes::hold(ValueId value, const Fact& fact) {
    const std::int64_t bits = elementBits(fact.element);
    const Size count = fact.shape && fact.container.empty() && bits > 0 ? productOf(*fact.shape) : Size();
    const Size bytes = bits % 8 == 0 && bits > 0 ? count * (bits / 8) : ceilDiv(count * bits, 8);
    const std::size_t missing = live_.unknownTerms;
    // Each node copies the sum, so one over thousands of symbols would make the work quadratic.
    constexpr std::size_t longestSum = 4000;
    live_.add(count.known() && (bytes.isNumber() || live_.known.length() < longestSum) ? bytes : Size());
    held_[value.index] = {live_.unknownTerms == missing ? bytes : Size(), model_.uses[value.index].size(),
                          true};
}

void LiveBytes::releaseIfDone(ValueId value) {
    Held& held = held_[value.index];
    if (held.usesLeft > 0 || model_[value].isGraphOutput || !std::exchange(held.isAlive, false))
        return;
    if (held.bytes.known())
        live_.add(-held.bytes);
    else
        --live_.unknownTerms;
}

std::uint32_t LiveBytes::afterNode(const Application& in, bool givesActivations) {
    for (std::size_t slot = 0; slot < in.node.outputs.size(); ++slot) {
        if (in.node.outputs[slot] && givesActivations)
            hold(in.node.outputs[slot], in.outputs[slot]);
    }
    const std::uint32_t place = placeOf(live_);
    for (const ValueId input : in.node.inputs) {
        if (input && held_[input.index].usesLeft > 0) {
            --held_[input.index].usesLeft;
            releaseIfDone(input);
        }
    }
    for (const ValueId output : in.node.outputs) {
        if (output)
            releaseIfDone(output);
    }
    return place;
}

void LiveBytes::endScope() {
    live_ = outer_.back();
    outer_.pop_back();
}

std::uint32_t LiveBytes::placeOf(const Amount& amount) {
    const std::size_t hash = amount.known.hash() + amount.unknownTerms;
    for (auto [entry, end] = placesByHash_.equal_range(hash); entry != end; ++entry) {
        if (amounts_[entry->second] == amount)
            return entry->second;
    }
    placesByHash_.emplace(hash, nextIndex(amounts_));
    amounts_.push_back(amount);
    return nextIndex(amounts_) - 1;
}

} // namespace opscope
