#pragma once

#include "core/infer/pass.h"

namespace opscope {

/// Notes for each size and each element of each value what it was made from.
class SizeRecords : public PassObserver {
public:
    /// A size or an element in a record.
    struct Place {
        std::uint32_t record = noIndex;
        std::uint32_t index = 0;

        auto operator<=>(const Place&) const = default;
    };

    /// One value in one visit.
    struct Record {
        ValueId value;
        std::optional<std::size_t> rank;
        /// Its sizes, then its elements.
        Sizes entries;
        /// For each entry.
        std::vector<std::vector<Place>> sources;
        bool isFromData = false;
        /// The records of its node's inputs, and of those whose rank or elements the node missed.
        std::vector<std::uint32_t> inputs;
        std::uint32_t unranked = noIndex;
        std::uint32_t unread = noIndex;
        std::string whyUnknown;

        bool hasElements() const { return entries.size() > rank.value_or(0); }
    };

    explicit SizeRecords(const Model& model) : model_(model), latest_(model.values.size(), noIndex) {}

    void beforeNode(Application& in) override;
    void afterNode(Application& in) override;

    /// noIndex for a value that no node has read or written.
    std::uint32_t latestOf(ValueId value) const;
    const Record& operator[](std::uint32_t record) const { return records_[record]; }
    const Size& operator[](Place place) const { return records_[place.record].entries[place.index]; }

private:
    std::uint32_t add(ValueId value, Fact& fact);
    void mark(Fact& fact, std::uint32_t record);
    /// For a node that hands on no marks: each entry comes from the first one in `candidates` that equals it.
    void linkEqual(Record& record, const std::vector<std::uint32_t>& candidates) const;
    void linkMarked(Record& record) const;

    const Model& model_;
    std::vector<Record> records_;
    /// By value index.
    std::vector<std::uint32_t> latest_;
    /// What the marks of the current node stand for.
    std::vector<Place> marked_;
    /// The records of the inputs of the nodes that are under way.
    std::vector<std::vector<std::uint32_t>> open_;
};

} // namespace opscope
