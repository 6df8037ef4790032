#include "core/infer/origin.h"

#include "core/algebra/size_text.h"
#include "core/graph/nesting.h"
#include "core/infer/size_records.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace opscope {
namespace {

using Place = SizeRecords::Place;
using Record = SizeRecords::Record;

class OriginFinder {
public:
    OriginFinder(const Model& model, const SizeRecords& records, SizeOrigin& origin)
        : model_(model), records_(records), origin_(origin) {}

    void followKnown(Place start) {
        std::set<Place> reached{start};
        for (std::vector pending{start}; !pending.empty();) {
            const Place place = pending.back();
            pending.pop_back();
            for (const Place source : records_[place.record].sources[place.index]) {
                if (reached.insert(source).second)
                    pending.push_back(source);
            }
        }
        // Records are in the order of the pass.
        std::set<std::tuple<ValueId, std::string, std::string>> told;
        for (const Place place : reached) {
            visit(place.record);
            const std::optional<SizeOrigin::Step> step = stepAt(place);
            if (step && told.emplace(step->value, step->size, step->remark).second)
                origin_.steps.push_back(*step);
        }
        std::ranges::stable_partition(origin_.steps, &SizeOrigin::Step::isSource);
    }

    /// Goes back for as long as an earlier value lacked what a later one needed.
    void followUnknown(std::uint32_t start, std::optional<std::uint32_t> startIndex) {
        Lack lack{start, startIndex, false};
        for (visit(start); const std::optional<Lack> earlier = causeOf(lack);)
            visit((lack = *earlier).record);
        const Value& value = model_[records_[lack.record].value];
        origin_.steps.push_back(
            {value.tensor ? NodeId() : value.producer, value.id, "?", whyLost(lack), true});
    }

private:
    /// An unknown entry; without an index, the rank or all elements.
    struct Lack {
        std::uint32_t record;
        std::optional<std::uint32_t> index;
        bool isOfElements;
    };

    void visit(std::uint32_t record) {
        const Value& value = model_[records_[record].value];
        if (!seen_.insert(value.id).second)
            return;
        origin_.values.push_back(value.id);
        if (value.producer && (origin_.nodes.empty() || origin_.nodes.back() != value.producer))
            origin_.nodes.push_back(value.producer);
    }

    /// Nothing where the size is only handed on.
    std::optional<SizeOrigin::Step> stepAt(Place place) const {
        const Record& record = records_[place.record];
        const Value& value = model_[record.value];
        const Size& size = records_[place];
        const bool isAxis = place.index < record.rank.value_or(0);
        std::vector<std::string> operands;
        for (const Place source : record.sources[place.index]) {
            if (const std::string text = operandText(source); std::ranges::count(operands, text) == 0)
                operands.push_back(text);
        }
        SizeOrigin::Step step{
            value.tensor ? NodeId() : value.producer, value.id, operandText(place), {}, operands.empty()};
        if (operands.size() == 1 && operands.front() == step.size)
            return std::nullopt;
        if (!operands.empty())
            step.remark = fmt::format("works it out from {}", fmt::join(operands, ", "));
        else if (!step.node)
            step.remark = isAxis ? fmt::format("has it on axis {}", place.index) : "holds it";
        else if (size.asSymbol() && isAxis && !isOfInputs(size))
            step.remark = "leaves it to the data";
        else
            step.remark = record.whyUnknown.empty() ? "sets it" : "has it by the file's declaration";
        return step;
    }

    bool isOfInputs(const Size& symbol) const {
        return std::ranges::count(model_.inference->freeSizes, textOf(symbol)) > 0;
    }

    /// A float that is no whole number is not recorded.
    std::string operandText(Place place) const {
        return records_[place].known() ? textOf(records_[place]) : "a fraction";
    }

    std::optional<Lack> causeOf(const Lack& lack) const {
        const Record& record = records_[lack.record];
        if (!record.whyUnknown.empty() && record.unranked == noIndex &&
            model_.graphsBelow(model_[record.value].producer).empty())
            return std::nullopt;
        for (const Place source :
             lack.index ? std::span(record.sources[*lack.index]) : std::span<const Place>()) {
            if (!records_[source].known() && !model_[records_[source.record].value].tensor)
                return Lack{source.record, source.index,
                            source.index >= records_[source.record].rank.value_or(0)};
        }
        if (record.unranked != noIndex)
            return Lack{record.unranked, {}, false};
        for (const std::uint32_t input : record.inputs) {
            const Sizes& entries = records_[input].entries;
            const auto sizes = std::span(entries).first(records_[input].rank.value_or(0));
            if (const auto unknown = std::ranges::find(sizes, Size());
                unknown != sizes.end() && !lack.isOfElements)
                return Lack{input, static_cast<std::uint32_t>(unknown - sizes.begin()), false};
            if (lack.isOfElements && !lack.index && !records_[input].hasElements())
                return Lack{input, {}, true};
        }
        if (record.unread != noIndex && !records_[record.unread].hasElements())
            return Lack{record.unread, {}, true};
        return std::nullopt;
    }

    std::string whyLost(const Lack& lack) const {
        const Record& record = records_[lack.record];
        const Value& value = model_[record.value];
        if (value.tensor)
            return "is needed for it, and its elements are missing or too many to follow";
        if (!value.producer)
            return lack.isOfElements ? "decides it by its elements" : "is declared without a shape";
        if (!record.whyUnknown.empty())
            return "loses it: " + record.whyUnknown;
        if (lack.isOfElements)
            return "computes a number that it depends on, and Opscope cannot follow that arithmetic";
        return record.unread != noIndex
                   ? "loses it: it depends on numbers that are not known"
                   : "loses it: the size overflows, or cannot be written as an expression";
    }

    const Model& model_;
    const SizeRecords& records_;
    SizeOrigin& origin_;
    std::set<ValueId> seen_;
};

} // namespace

Result<SizeOrigin> originOf(const Model& model, ValueId value, std::size_t axis, const Control& control) {
    const std::optional<Shape>& shape = model[value].type.shape;
    SizeRecords records(model);
    if (const Result<void> done = Pass(model, *model.inference, control, &records).run(); !done)
        return errorOf(done);
    SizeOrigin origin{value, axis, shape && (*shape)[axis].known()};
    const std::uint32_t record = records.latestOf(value);
    const bool hasAxis = record != noIndex && axis < records[record].rank.value_or(0);
    const Place place{record, static_cast<std::uint32_t>(axis)};
    const auto tellOnly = [&](std::string size, std::string remark) {
        origin.values = {value};
        origin.steps.push_back({{}, value, std::move(size), std::move(remark), true});
    };
    if (record == noIndex && origin.isKnown)
        tellOnly((*shape)[axis].size >= 0 ? std::to_string((*shape)[axis].size) : (*shape)[axis].symbol,
                 fmt::format("has it on axis {}", axis));
    else if (record == noIndex)
        tellOnly("?", model.inferenceCutShort.empty() ? "is declared without a shape"
                                                      : "was not reached: " + model.inferenceCutShort);
    else if (hasAxis && records[place].known() && !origin.isKnown)
        tellOnly("?", "is in a function whose calls give it different sizes");
    else if (hasAxis && origin.isKnown)
        OriginFinder(model, records, origin).followKnown(place);
    else
        OriginFinder(model, records, origin)
            .followUnknown(record, hasAxis ? std::optional(place.index) : std::nullopt);
    return origin;
}

} // namespace opscope
