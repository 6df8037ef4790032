#pragma once

#include "core/match/predicate.h"
#include "core/query/syntax.h"

#include <deque>

namespace opscope {

/// A piece of a pattern with what can be worked out ahead for one model.
struct PatternPart {
    /// A near miss's closeness is the share of these weights that matched.
    static constexpr std::uint32_t operatorWeight = 4;
    static constexpr std::uint32_t leafWeight = 2;

    const Pattern* syntax = nullptr;
    /// For a named pattern, its definition.
    std::vector<const PatternPart*> operands;
    std::uint32_t label = noIndex;
    std::optional<Predicate> guard;
    bool guardReadsLabels = false;
    /// For a number in a rule: how far a constant may be from it.
    double tolerance = 0;
    /// By operator index: whether an operator pattern takes that type.
    std::vector<bool> takes;
    /// By operator index, and last for no producer: false where it cannot match.
    std::vector<bool> mayStart;
    bool takesEmptySlot = false;
    /// Apart from its own label, it neither binds nor reads labels. Whether it matches depends on the value
    /// alone.
    bool isClosed = true;
    /// It leads to the definition that it is part of, so like a run it may stand any number of times.
    bool recurs = false;
    /// How many of `operands` are not `...`, and the place of the last that is.
    std::uint32_t fixedInputs = 0;
    std::uint32_t lastRest = noIndex;
    /// The summed weights of the smallest thing that it can match.
    std::uint32_t weight = 0;
};

/// The patterns of a `find` or `repeat` query made ready for one model, which must outlive them.
class CompiledPattern {
public:
    /// An error if a named pattern is missing or leads straight back to itself. The analyses that the query
    /// reads are made here.
    static Result<std::unique_ptr<const CompiledPattern>>
    compile(const Model& model, Query query, const Reading& reading, const Control& control);

    const Model& model() const { return *model_; }
    const Query& query() const { return query_; }
    const Reading& reading() const { return reading_; }
    const std::vector<std::string>& labels() const { return labels_; }
    /// noIndex if there is no such label.
    std::uint32_t labelIndex(std::string_view label) const;
    /// What is laid over a root: the pattern of `find`, or `first` of `repeat`.
    const PatternPart& root() const { return *root_; }
    /// The cell of `repeat`.
    const PatternPart& cell() const { return *cell_; }
    bool commutes(const Node& node) const { return commutes_[node.op->index]; }

    /// Whether `value` is a one-element constant that the number `part` stands for.
    bool matchesNumber(const PatternPart& part, ValueId value) const;

    bool mayStartAt(const PatternPart& part, ValueId value) const {
        if (!value)
            return part.takesEmptySlot;
        const NodeId producer = (*model_)[value].producer;
        return producer ? part.mayStart[(*model_)[producer].op->index] : part.mayStart.back();
    }

private:
    void fill(PatternPart& part, const Pattern& pattern, std::span<const Definition> definitions);
    const PatternPart* add(const Pattern& pattern, std::span<const Definition> definitions);
    void findStarts(PatternPart& part);
    static bool findRecursion(PatternPart& part, const PatternPart* definition);
    void findOpenPartsAndWeights();

    const Model* model_ = nullptr;
    Query query_;
    Reading reading_;
    std::vector<std::string> labels_;
    /// The definitions come first.
    std::deque<PatternPart> parts_;
    std::vector<bool> commutes_;
    const PatternPart* root_ = nullptr;
    const PatternPart* cell_ = nullptr;
};

/// A node's inputs without the empty slots at the end.
std::span<const ValueId> countedInputs(const Node& node);

/// A query with `replace` is a rule.
Strictness strictnessOf(const FindQuery& query);

/// Whether an element is near enough to a number for a search.
bool isNear(const Scalar& element, const Literal& number);

} // namespace opscope
