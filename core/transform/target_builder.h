#pragma once

#include "core/infer/node_probe.h"
#include "core/match/matches.h"
#include "core/transform/new_constants.h"
#include "core/transform/replacement.h"
#include "core/transform/target_operators.h"
#include "core/transform/type_finder.h"

namespace opscope {

/// What lasts from one pass of a rule to the next.
struct RuleMemory {
    std::map<const Target*, NewWeight> sharedWeights;
    std::set<std::string> warnings;
};

/// Builds a rule's target for the matches in one model, and checks the types of what it builds.
class TargetBuilder {
public:
    TargetBuilder(const AnalysesPtr& analyses, std::span<const std::string> labels, Strictness strictness,
                  FreshNames& names, RuleMemory& memory)
        : model_(*analyses->model()),
          labels_(labels),
          reading_{strictness, {}, analyses},
          names_(names),
          memory_(memory),
          types_(analyses->model()),
          probe_(model_) {}

    /// Whether the target asks for the value of a constant that may change.
    bool readsVariable(const Target& target, const Match& match);

    /// `value` is the output of the match's root that the pattern was laid over.
    Result<Replacement> build(const Target& target, const Match& match, ValueId value);

private:
    struct Built : NodeProbe::NewInput {
        Operand operand;
    };
    /// Where a new constant's type comes from.
    struct TypeHint {
        ElementType element = ElementType::Unknown;
        /// The input whose type it must have.
        const Built* twin = nullptr;
        const Signature::Slot* slot = nullptr;
    };

    bool readsVariable(const Expr& expr, const Subjects& subjects);
    Result<Built> label(const Target& target);
    Result<Built> operation(const Target& target, bool isLast);
    Result<std::vector<Built>> operands(const Target& target, const TargetOperator& op, bool isLast);
    TypeHint hintFor(std::size_t place, std::span<const Built> inputs, const TargetOperator& op, bool isLast);
    Result<std::vector<NewAttribute>> attributes(const Target& target, const TargetOperator& op);
    std::vector<Operand> outputsOf(const TargetOperator& op, bool isLast);
    Result<Built> constant(const Target& target, const TypeHint& hint, bool isLast);
    Result<Operand> weight(const Target& target, const ConstantRequest& request, Tensor tensor);
    Operand addNode(NewNode node, bool isLast);
    const Predicate& compiled(const Expr& expr);
    Subjects subjects() const { return {root_, root_, {}, match_->bindings}; }
    std::string freshName(const std::string& type);

    const Model& model_;
    std::span<const std::string> labels_;
    Reading reading_;
    FreshNames& names_;
    RuleMemory& memory_;
    TypeFinder types_;
    NodeProbe probe_;
    std::map<const Expr*, Predicate> expressions_;
    std::map<std::pair<const Target*, OpsetImports>, Result<TargetOperator>> operators_;
    std::map<std::string, ValueId> existingWeights_;

    const Match* match_ = nullptr;
    const Node* root_ = nullptr;
    Replacement made_;
};

} // namespace opscope
