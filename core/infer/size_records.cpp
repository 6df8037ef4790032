#include "core/infer/size_records.h"

#include "core/graph/nesting.h"

#include <algorithm>

namespace opscope {
namespace {

/// The last mark stands for all that find no other.
constexpr std::size_t lastMark = 63;
constexpr std::size_t mostElementsRecorded = 256;

} // namespace

std::uint32_t SizeRecords::latestOf(ValueId value) const {
    return latest_[definitionOf(model_, value).index];
}

std::uint32_t SizeRecords::add(ValueId value, Fact& fact) {
    Record record{.value = value, .entries = fact.shape.value_or(Sizes()), .isFromData = fact.isFromData};
    if (fact.shape)
        record.rank = fact.shape->size();
    if (const Elements* elements = fact.readElements();
        elements != nullptr && elements->size() <= mostElementsRecorded)
        std::ranges::transform(*elements, std::back_inserter(record.entries), [](const Element& element) {
            return element.real ? element.asSize() : element.whole;
        });
    else if (fact.ramp)
        record.entries.push_back(fact.ramp->first);
    record.sources.resize(record.entries.size());
    records_.push_back(std::move(record));
    return latest_[value.index] = nextIndex(records_) - 1;
}

void SizeRecords::mark(Fact& fact, std::uint32_t record) {
    std::uint32_t index = 0;
    const auto markNext = [&](Size& size) {
        const bool isRecorded = index < records_[record].entries.size();
        size = size.withSources(isRecorded ? std::uint64_t{1} << std::min(marked_.size(), lastMark) : 0);
        if (isRecorded)
            marked_.push_back({record, index++});
    };
    for (Size& size : fact.shape ? std::span(*fact.shape) : std::span<Size>())
        markNext(size);
    if (fact.readElements() != nullptr) {
        Elements elements = *fact.elements;
        for (Element& element : elements) {
            markNext(element.whole);
            element.divisor = element.divisor.withSources(0);
        }
        fact.elements = std::make_shared<const Elements>(std::move(elements));
    }
    if (fact.ramp) {
        Fact::Ramp ramp{fact.ramp->first, fact.ramp->step.withSources(0)};
        markNext(ramp.first);
        fact.ramp = std::make_shared<const Fact::Ramp>(ramp);
    }
}

void SizeRecords::beforeNode(Application& in) {
    marked_.clear();
    std::vector<std::uint32_t> inputs(in.inputs.size(), noIndex);
    for (std::size_t slot = 0; slot < in.inputs.size(); ++slot) {
        if (!in.has(slot))
            continue;
        const ValueId value = definitionOf(model_, in.node.inputs[slot]);
        inputs[slot] = latest_[value.index];
        if (inputs[slot] == noIndex) {
            inputs[slot] = add(value, in.input(slot));
            // An input of a body has its sizes from the node that owns it.
            if (model_[value].isGraphInput && !open_.empty())
                linkEqual(records_.back(), open_.back());
        }
        mark(in.input(slot), inputs[slot]);
    }
    if (const GraphId function = in.node.op->function) {
        for (std::size_t slot = 0; const ValueId parameter : model_[function].inputs)
            latest_[parameter.index] = slot++ < inputs.size() ? inputs[slot - 1] : noIndex;
    }
    open_.push_back(std::move(inputs));
}

void SizeRecords::afterNode(Application& in) {
    std::vector<std::uint32_t> inputs = std::move(open_.back());
    open_.pop_back();
    const std::uint32_t unranked = in.unrankedInput ? inputs[*in.unrankedInput] : noIndex;
    const std::uint32_t unread = in.unreadInput ? inputs[*in.unreadInput] : noIndex;
    std::erase(inputs, noIndex);
    const std::vector<GraphId> below = model_.graphsBelow(in.node.id);
    const bool readsSequence =
        std::ranges::any_of(in.inputs, [](const Fact* input) { return input != nullptr && input->items; });
    for (std::size_t slot = 0; slot < in.outputs.size(); ++slot) {
        if (!in.node.outputs[slot])
            continue;
        Record& record = records_[add(in.node.outputs[slot], in.outputs[slot])];
        record.unranked = unranked;
        record.unread = unread;
        record.whyUnknown = in.whyUnknown;
        // A Loop's body gives its condition first.
        for (const GraphId graph : below) {
            const std::vector<ValueId>& results = model_[graph].outputs;
            const std::size_t place = slot + (in.node.type() == "Loop" ? 1 : 0);
            if (place < results.size() && latestOf(results[place]) < nextIndex(records_) - 1)
                record.inputs.push_back(latestOf(results[place]));
        }
        if (!below.empty() && !record.inputs.empty() && !records_[record.inputs.front()].rank)
            record.unranked = record.inputs.front();
        record.inputs.insert(record.inputs.end(), inputs.begin(), inputs.end());
        if (below.empty() && !readsSequence && ruleFor(*in.node.op) != nullptr)
            linkMarked(record);
        else
            linkEqual(record, record.inputs);
    }
}

void SizeRecords::linkMarked(Record& record) const {
    for (std::size_t index = 0; index < record.entries.size(); ++index) {
        const Size& entry = record.entries[index];
        for (std::size_t mark = 0; mark < marked_.size(); ++mark) {
            const bool isMarked = (entry.sources() >> std::min(mark, lastMark) & 1U) != 0;
            if (isMarked && (mark < lastMark || (*this)[marked_[mark]] == entry))
                record.sources[index].push_back(marked_[mark]);
        }
        // A padded convolution gives back the size that it got, and its kernel has nothing to say about it.
        const auto isHandedOn = [&](Place source) {
            const bool areAxes =
                index < record.rank.value_or(0) && source.index < records_[source.record].rank.value_or(0);
            return (*this)[source] == entry && (entry.isExpression() || (entry.known() && areAxes));
        };
        if (const auto same = std::ranges::find_if(record.sources[index], isHandedOn);
            same != record.sources[index].end())
            record.sources[index] = {*same};
    }
}

void SizeRecords::linkEqual(Record& record, const std::vector<std::uint32_t>& candidates) const {
    for (std::size_t index = 0; index < record.entries.size(); ++index) {
        for (const std::uint32_t candidate : candidates) {
            if (candidate == noIndex || !record.sources[index].empty())
                continue;
            const Sizes& entries = records_[candidate].entries;
            // The same place goes before any other that happens to be equal.
            const auto equal = index < entries.size() && entries[index] == record.entries[index]
                                   ? entries.begin() + static_cast<std::ptrdiff_t>(index)
                                   : std::ranges::find(entries, record.entries[index]);
            if (equal != entries.end())
                record.sources[index].push_back(
                    {candidate, static_cast<std::uint32_t>(equal - entries.begin())});
        }
    }
}

} // namespace opscope
