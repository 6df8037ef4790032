#include "core/match/predicate.h"

#include "core/analysis/field_context.h"
#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/graph/operator_classes.h"
#include "core/match/answer.h"
#include "core/match/axis_facts.h"
#include "core/match/datum_operations.h"

#include <re2/re2.h>

#include <algorithm>
#include <map>

namespace opscope {
namespace {

using ExprKind = Expr::Kind;

/// An expression with what can be worked out ahead.
struct Term {
    const Expr* expr = nullptr;
    std::vector<Term> operands;
    std::optional<Datum> constant;
    /// For a condition on nothing but the operator of `subject`: its truth, by operator index.
    std::vector<Truth> byOperator;
    Subject subject = Subject::X;
    /// For a label: its place among the bindings. For a variable: among those of the generators around it.
    std::size_t label = 0;
    /// For a field. The text need not tell whether its owner is a node or a value, and both have a `name`.
    NodeReader ofNode = nullptr;
    ValueReader ofValue = nullptr;
    /// For the right side of `=~`.
    std::unique_ptr<RE2> pattern;
    /// For a query's nodes, so that `in` need not go through them.
    std::shared_ptr<const InnerAnswer> answer;
};

class Evaluation {
public:
    Evaluation(const Model& model, const Reading& reading, const Subjects& subjects, Scratch& scratch)
        : model_(model),
          subjects_(subjects),
          scratch_(scratch),
          context_{model, *reading.analyses, reading.strictness, scratch, reading.withoutConstants} {}

    Truth test(const Term& term) const {
        if (!term.byOperator.empty() && node(term.subject) != nullptr)
            return term.byOperator[node(term.subject)->op->index];
        switch (term.expr->kind) {
        case ExprKind::Types:
            if (const Node* subject =
                    term.operands.empty() ? node(term.expr->subject) : nodeOf(term.operands[0]))
                return truthOf(hasType(model_, *subject->op, term.expr->types, context_.strictness));
            return Truth::Unknown;
        case ExprKind::Not: return !test(term.operands[0]);
        case ExprKind::And: return junction(term, Truth::False);
        case ExprKind::Or: return junction(term, Truth::True);
        case ExprKind::Compare: return chain(term);
        case ExprKind::Named: return test(term.operands[0]);
        default: return truthiness(evaluate(term), scratch_);
        }
    }

    Datum evaluate(const Term& term) const {
        if (term.constant)
            return *term.constant;
        const auto operand = [&](std::size_t place) { return evaluate(term.operands[place]); };
        switch (term.expr->kind) {
        case ExprKind::Literal: return literal(term.expr->literal);
        case ExprKind::Subject: return subject(term.expr->subject);
        case ExprKind::Label:
            return term.label < subjects_.bindings.size() && subjects_.bindings[term.label]
                       ? Datum{subjects_.bindings[term.label]}
                       : Datum();
        case ExprKind::Field: return field(operand(0), term);
        case ExprKind::Index: return element(operand(0), operand(1), scratch_);
        case ExprKind::Slice: return slice(operand(0), operand(1), operand(2), scratch_);
        case ExprKind::Call: return call(term);
        case ExprKind::List:
        case ExprKind::Set: {
            std::vector<Datum> items;
            for (const Term& item : term.operands)
                items.push_back(evaluate(item));
            return scratch_.keep(std::move(items));
        }
        case ExprKind::Negate: return calculate({std::int64_t{0}}, Operation::Subtract, operand(0), scratch_);
        case ExprKind::Arithmetic:
            return calculate(operand(0), term.expr->operations[0], operand(1), scratch_);
        case ExprKind::And: return decidingOperand(term, Truth::False);
        case ExprKind::Or: return decidingOperand(term, Truth::True);
        case ExprKind::Conditional: {
            const Truth condition = test(term.operands[0]);
            return condition == Truth::Unknown ? Datum() : operand(condition == Truth::True ? 1 : 2);
        }
        case ExprKind::Comprehension:
        case ExprKind::SetComprehension: return listMadeBy(term);
        case ExprKind::Variable: return term.label < variables_.size() ? variables_[term.label] : Datum();
        case ExprKind::Named: return operand(0);
        case ExprKind::For:
        case ExprKind::Answer: return {};
        default: return datumOf(test(term));
        }
    }

private:
    /// It is given each item, with whether that is surely among them, and says whether to go on.
    using ItemVisitor = std::function<bool(const Datum& item, Truth isAmong)>;

    const Node* nodeOf(const Term& term) const {
        const Datum datum = evaluate(term);
        return datum.as<NodeId>() != nullptr ? &model_[*datum.as<NodeId>()] : nullptr;
    }

    /// A list that cannot be gone through gives one item, which is unknown and may not be there. False once
    /// `visit` has had enough.
    bool forEachIn(const Datum& list, const ItemVisitor& visit) const {
        const Datum size = length(list);
        if (size.isUnknown())
            return visit({}, Truth::Unknown);
        for (std::int64_t place = 0; place < *size.as<std::int64_t>(); ++place) {
            scratch_.spend(limits::comparedElements / limits::madeItems);
            if (scratch_.work() > limits::comparedElements) {
                scratch_.noteGap("a generator is past the limit of " + counted(limits::madeItems, "item"));
                visit({}, Truth::Unknown);
                return false;
            }
            if (!visit(element(list, {place}, scratch_), Truth::True))
                return false;
        }
        return true;
    }

    /// From one clause of a comprehension on.
    bool generate(const Term& term, std::size_t place, Truth isAmong, const ItemVisitor& visit) const {
        if (place == term.operands.size())
            return visit(evaluate(term.operands[0]), isAmong);
        const Term& clause = term.operands[place];
        if (clause.expr->kind != ExprKind::For) {
            const Truth passes = std::min(isAmong, test(clause));
            return passes == Truth::False || generate(term, place + 1, passes, visit);
        }
        return forEachIn(evaluate(clause.operands[0]), [&](const Datum& item, Truth isThere) {
            if (isThere == Truth::Unknown)
                return visit({}, isThere);
            variables_.push_back(item);
            const bool goesOn = generate(term, place + 1, isAmong, visit);
            variables_.pop_back();
            return goesOn;
        });
    }

    void forEachItem(const Term& list, const ItemVisitor& visit) const {
        if (list.expr->kind == ExprKind::Comprehension)
            generate(list, 1, Truth::True, visit);
        else
            forEachIn(evaluate(list), visit);
    }

    Datum listMadeBy(const Term& term) const {
        std::vector<Datum> items;
        const bool isWhole = generate(term, 1, Truth::True, [&](const Datum& item, Truth isAmong) {
            const Truth isRepeated =
                term.expr->kind == ExprKind::SetComprehension
                    ? compare(item, Operation::In, {Datum::Items{items.data(), items.size()}}, scratch_)
                    : Truth::False;
            if (isRepeated == Truth::False)
                items.push_back(item);
            return isAmong == Truth::True && isRepeated != Truth::Unknown;
        });
        return isWhole ? scratch_.keep(std::move(items)) : Datum();
    }

    /// `any` is an `or` of the items, which True decides, and `all` an `and`.
    Truth junctionOfItems(const Term& list, Truth deciding) const {
        Truth result = !deciding;
        forEachItem(list, [&](const Datum& item, Truth isAmong) {
            const Truth truth = truthiness(item, scratch_);
            if (truth != !deciding)
                result = isAmong == Truth::True ? truth : Truth::Unknown;
            return result != deciding;
        });
        return result;
    }

    /// `sum`, `min` and `max`.
    Datum fold(const Term& list, Function function) const {
        std::optional<Datum> result;
        if (function == Function::Sum)
            result = Datum{std::int64_t{0}};
        forEachItem(list, [&](const Datum& item, Truth isAmong) {
            if (isAmong != Truth::True || !result) {
                result = isAmong == Truth::True ? item : Datum();
            } else if (function == Function::Sum) {
                result = calculate(*result, Operation::Add, item, scratch_);
            } else {
                const Truth isBetter =
                    compare(item, function == Function::Min ? Operation::Less : Operation::Greater, *result,
                            scratch_);
                if (isBetter != Truth::False)
                    result = isBetter == Truth::True ? item : Datum();
            }
            return !result->isUnknown();
        });
        return result.value_or(Datum());
    }

    Datum stepCarriesData(const Term& term) const {
        const Node* one = nodeOf(term.operands[0]);
        const Node* other = nodeOf(term.operands[1]);
        if (one == nullptr || other == nullptr)
            return {};
        return {carriesData(model_, context_.analyses.shapeArithmetic(), *one, *other)};
    }

    const Node* node(Subject subject) const { return subject == Subject::X ? subjects_.x : subjects_.y; }

    Datum subject(Subject which) const {
        if (which == Subject::V)
            return {subjects_.v};
        return node(which) != nullptr ? Datum{node(which)->id} : Datum{Datum::None()};
    }

    static Datum literal(const Literal& literal) {
        return std::visit(
            []<typename T>(const T& held) {
                if constexpr (std::is_same_v<T, std::monostate>)
                    return Datum{Datum::None()};
                else if constexpr (std::is_same_v<T, std::string>)
                    return Datum{std::string_view(held)};
                else
                    return Datum{held};
            },
            literal);
    }

    Truth junction(const Term& term, Truth deciding) const {
        Truth result = !deciding;
        for (const Term& operand : term.operands) {
            const Truth truth = test(operand);
            if (truth == deciding)
                return deciding;
            if (truth == Truth::Unknown)
                result = truth;
        }
        return result;
    }

    /// As in Python, `and` and `or` yield one of their operands.
    Datum decidingOperand(const Term& term, Truth deciding) const {
        Datum last;
        bool known = true;
        for (const Term& operand : term.operands) {
            last = evaluate(operand);
            const Truth truth = truthiness(last, scratch_);
            if (truth == deciding)
                return last;
            known = known && truth != Truth::Unknown;
        }
        return known ? last : Datum();
    }

    Truth chain(const Term& term) const {
        Truth all = Truth::True;
        Datum left = evaluate(term.operands[0]);
        for (std::size_t place = 1; place < term.operands.size() && all != Truth::False; ++place) {
            const Datum right = evaluate(term.operands[place]);
            const Operation operation = term.expr->operations[place - 1];
            if (const RE2* pattern = term.operands[place].pattern.get()) {
                const auto* text = left.as<std::string_view>();
                all = std::min(all, text != nullptr
                                        ? truthOf(RE2::PartialMatch({text->data(), text->size()}, *pattern))
                                        : Truth::Unknown);
            } else if (const InnerAnswer* answer = term.operands[place].answer.get();
                       answer != nullptr && left.as<NodeId>() != nullptr &&
                       (operation == Operation::In || operation == Operation::NotIn)) {
                const bool isAmong = std::ranges::binary_search(answer->nodes, *left.as<NodeId>());
                all = std::min(all, truthOf(isAmong == (operation == Operation::In)));
            } else {
                all = std::min(all, compare(left, operation, right, scratch_));
            }
            left = right;
        }
        return all;
    }

    Datum field(const Datum& owner, const Term& term) const {
        if (const auto* id = owner.as<NodeId>(); id != nullptr && term.ofNode != nullptr) {
            // While a table by operator is made, `x` is a stand-in that the model does not have.
            return term.ofNode(subjects_.x != nullptr && *id == subjects_.x->id ? *subjects_.x : model_[*id],
                               context_);
        }
        if (const auto* id = owner.as<ValueId>(); id != nullptr && term.ofValue != nullptr)
            return term.ofValue(model_[*id], context_);
        return {};
    }

    /// As in Python, `wanted` may be several strings.
    Truth hasAffix(const Datum& subject, const Datum& wanted, bool atStart) const {
        const auto* text = subject.as<std::string_view>();
        if (const auto* several = wanted.as<Datum::Items>(); several != nullptr && text != nullptr) {
            Truth some = Truth::False;
            for (const Datum& one : std::span(several->first, several->size))
                some = std::max(some, hasAffix(subject, one, atStart));
            return some;
        }
        const auto* affix = wanted.as<std::string_view>();
        if (text == nullptr || affix == nullptr)
            return Truth::Unknown;
        return truthOf(atStart ? text->starts_with(*affix) : text->ends_with(*affix));
    }

    Datum reducedAxesOf(const Node& node) const {
        const Datum attributes{Datum::AttributesOf{&node}};
        Datum axes = scratch_.keep(std::vector<Datum>());
        if (node.attribute("axes") != nullptr)
            axes = element(attributes, {std::string_view("axes")}, scratch_);
        else if (node.ownInputCount > 1 && node.inputs[1])
            axes = context_.elements(node.inputs[1]);
        return axesFromEnd(model_, node, axes, scratch_);
    }

    /// The functions that speak of the axes of values and nodes.
    Datum axisFact(Function function, const Datum& first, const Datum& second) const {
        Datum fact;
        if (function == Function::BroadcastsTo && first.as<ValueId>() != nullptr &&
            second.as<ValueId>() != nullptr)
            fact = datumOf(broadcastsTo(model_, *first.as<ValueId>(), *second.as<ValueId>()));
        else if (function == Function::ReducedAxes && first.as<NodeId>() != nullptr)
            fact = reducedAxesOf(model_[*first.as<NodeId>()]);
        else if (function == Function::Undoes && first.as<NodeId>() != nullptr &&
                 second.as<NodeId>() != nullptr)
            return datumOf(undoes(model_[*first.as<NodeId>()], model_[*second.as<NodeId>()]));
        return fact.isUnknown() ? context_.uninferred() : fact;
    }

    Datum call(const Term& term) const {
        switch (term.expr->function) {
        case Function::Require: return datumOf(test(term.operands[0]));
        case Function::Any: return datumOf(junctionOfItems(term.operands[0], Truth::True));
        case Function::All: return datumOf(junctionOfItems(term.operands[0], Truth::False));
        case Function::Sum:
        case Function::Min:
        case Function::Max: return fold(term.operands[0], term.expr->function);
        case Function::CarriesData: return stepCarriesData(term);
        default: return callOnValues(term);
        }
    }

    Datum callOnValues(const Term& term) const {
        const Datum first = evaluate(term.operands[0]);
        const Datum second = term.operands.size() > 1 ? evaluate(term.operands[1]) : Datum();
        const Datum zero{std::int64_t{0}};
        switch (term.expr->function) {
        case Function::Len: return length(first);
        case Function::Known:
            if (first.isUnknown())
                scratch_.noteKnownIsFalse();
            return {!first.isUnknown()};
        case Function::Range:
            return term.operands.size() > 1 ? wholeNumbers(first, second, scratch_)
                                            : wholeNumbers(zero, first, scratch_);
        case Function::Abs:
            return calculate(zero,
                             compare(first, Operation::Less, zero, scratch_) == Truth::True
                                 ? Operation::Subtract
                                 : Operation::Add,
                             first, scratch_);
        case Function::StartsWith: return datumOf(hasAffix(first, second, true));
        case Function::EndsWith: return datumOf(hasAffix(first, second, false));
        case Function::Lower:
            return first.as<std::string_view>() != nullptr
                       ? scratch_.keep(asciiLower(*first.as<std::string_view>()))
                       : Datum();
        case Function::Get:
            if (first.as<Datum::AttributesOf>() == nullptr)
                return {};
            if (compare(second, Operation::In, first, scratch_) != Truth::False)
                return element(first, second, scratch_);
            return term.operands.size() > 2 ? evaluate(term.operands[2]) : Datum{Datum::None()};
        default: return axisFact(term.expr->function, first, second);
        }
    }

    const Model& model_;
    const Subjects& subjects_;
    Scratch& scratch_;
    FieldContext context_;
    mutable std::vector<Datum> variables_;
};

/// Bit flags for what an expression looks at.
constexpr unsigned readsOperatorOfX = 1;
constexpr unsigned readsOperatorOfY = 2;
constexpr unsigned readsMore = 4;

unsigned readsOperatorOf(Subject subject) {
    return subject == Subject::X ? readsOperatorOfX : readsOperatorOfY;
}

class Compiler {
public:
    Compiler(const Model& model, const Reading& reading, std::span<const std::string> labels,
             Scratch& constants)
        : model_(model), reading_(reading), labels_(labels), constants_(constants) {}

    /// Fills `term` and returns what it looks at. What looks at nothing is evaluated here once, and a
    /// condition on the operator alone once for each operator.
    unsigned compile(const Expr& expr, Term& term) {
        term.expr = &expr;
        unsigned reads = compileOperands(expr, term);
        switch (expr.kind) {
        case ExprKind::Label:
            term.label = static_cast<std::size_t>(std::ranges::find(labels_, expr.label) - labels_.begin());
            return readsMore;
        case ExprKind::Variable:
            term.label =
                static_cast<std::size_t>(std::ranges::find(variables_, expr.label) - variables_.begin());
            return readsMore;
        case ExprKind::Subject:
        case ExprKind::For: return readsMore;
        case ExprKind::Answer: findAnswer(expr, term); return 0;
        case ExprKind::Named: term.answer = term.operands[0].answer; break;
        case ExprKind::Types:
            reads = expr.operands.empty() ? readsOperatorOf(expr.subject) : readsMore;
            break;
        case ExprKind::Field: reads = findReaders(expr, term).value_or(reads); break;
        default: break;
        }
        workOutAhead(term, reads);
        return reads;
    }

private:
    unsigned compileOperands(const Expr& expr, Term& term) {
        // A name's arguments are part of what it stands for.
        const std::size_t count = expr.kind == ExprKind::Named ? 1 : expr.operands.size();
        const bool hasClauses =
            expr.kind == ExprKind::Comprehension || expr.kind == ExprKind::SetComprehension;
        const std::size_t variablesAround = variables_.size();
        term.operands.resize(count);
        unsigned reads = 0;
        for (std::size_t step = 0; step < count; ++step) {
            // The item comes after the clauses, whose variables it reads.
            const std::size_t place = hasClauses ? (step + 1) % count : step;
            const Expr& operand = expr.operands[place];
            reads |= compile(operand, term.operands[place]);
            if (operand.kind == ExprKind::For)
                variables_.push_back(operand.label);
            if (expr.kind == ExprKind::Compare && place > 0 &&
                expr.operations[place - 1] == Operation::Matches)
                term.operands[place].pattern =
                    std::make_unique<RE2>(std::get<std::string>(meaningOf(operand).literal), RE2::Quiet);
        }
        variables_.resize(variablesAround);
        return reads;
    }

    /// What the field looks at, if that is the operator alone.
    std::optional<unsigned> findReaders(const Expr& expr, Term& term) {
        if (const Result<void> prepared = prepareField(expr.field, *reading_.analyses); !prepared)
            constants_.noteGap(prepared.error().message);
        if (const FieldInfo* field = findField(Sort::Value, expr.field))
            term.ofValue = field->ofValue;
        const FieldInfo* field = findField(Sort::Node, expr.field);
        if (field != nullptr)
            term.ofNode = field->ofNode;
        if (field != nullptr && field->isOfOperator && expr.operands[0].kind == ExprKind::Subject)
            return readsOperatorOf(expr.operands[0].subject);
        return std::nullopt;
    }

    void findAnswer(const Expr& expr, Term& term) {
        const Result<std::shared_ptr<const InnerAnswer>> answer =
            innerAnswerOf(expr.inner, *reading_.analyses);
        if (!answer) {
            constants_.noteGap(answer.error().message);
            return;
        }
        term.answer = *answer;
        for (const std::string& gap : term.answer->gaps)
            constants_.noteGap(gap);
        Datum& list = answerLists_[term.answer.get()];
        if (list.isUnknown()) {
            std::vector<Datum> nodes;
            for (const NodeId node : term.answer->nodes)
                nodes.push_back({node});
            list = constants_.keep(std::move(nodes));
        }
        term.constant = list;
    }

    void workOutAhead(Term& term, unsigned reads) {
        Node probe;
        const Subjects subjects{&probe, &probe};
        const Evaluation evaluation(model_, reading_, subjects, constants_);
        if (reads == 0)
            term.constant = evaluation.evaluate(term);
        if (reads != readsOperatorOfX && reads != readsOperatorOfY)
            return;
        std::vector<Truth> truths;
        for (const auto& op : model_.operators) {
            probe.op = op.get();
            truths.push_back(evaluation.test(term));
        }
        term.byOperator = std::move(truths);
        term.subject = reads == readsOperatorOfX ? Subject::X : Subject::Y;
    }

    const Model& model_;
    const Reading& reading_;
    std::span<const std::string> labels_;
    Scratch& constants_;
    /// Those of the generators around the expression at hand. The parser has made them distinct.
    std::vector<std::string_view> variables_;
    std::map<const InnerAnswer*, Datum> answerLists_;
};

bool isConstantNode(const Node* node) {
    return node != nullptr && node->op->isConstant;
}

/// Without constants, a guard's value has no Constant as its producer.
Subjects seenIn(const Reading& reading, Subjects subjects) {
    if (reading.withoutConstants && subjects.v && isConstantNode(subjects.x))
        subjects.x = nullptr;
    return subjects;
}

} // namespace

struct Predicate::Program {
    const Model* model = nullptr;
    Reading reading;
    Expr expr;
    Scratch constants;
    Term root;
};

Predicate::Predicate(const Model& model, const Expr& expr, std::span<const std::string> labels,
                     const Reading& reading) {
    auto program = std::make_shared<Program>();
    program->model = &model;
    program->reading = reading.about(model);
    program->expr = expr;
    Compiler(model, program->reading, labels, program->constants).compile(program->expr, program->root);
    if (const std::string* gap = program->constants.gapBehind(Truth::Unknown); gap != nullptr && reading.gaps)
        reading.gaps->note(*gap);
    program_ = std::move(program);
}

bool Predicate::operator()(const Subjects& subjects) const {
    const Reading& reading = program_->reading;
    const Subjects seen = seenIn(reading, subjects);
    if (reading.withoutConstants && (isConstantNode(seen.x) || isConstantNode(seen.y)))
        return false;
    Scratch scratch;
    const Truth truth = Evaluation(*program_->model, reading, seen, scratch).test(program_->root);
    if (const std::string* gap = scratch.gapBehind(truth); gap != nullptr && reading.gaps)
        reading.gaps->note(*gap);
    return truth == Truth::True;
}

Datum Predicate::evaluate(const Subjects& subjects, Scratch& scratch) const {
    return Evaluation(*program_->model, program_->reading, seenIn(program_->reading, subjects), scratch)
        .evaluate(program_->root);
}

Result<void> prepareFields(const Query& query, const Analyses& analyses, const Control& control) {
    Result<void> prepared;
    forEachExpr(query, [&](const Expr& expr) {
        if (prepared && expr.kind == ExprKind::Field)
            prepared = prepareField(expr.field, analyses, control);
        if (prepared && expr.kind == ExprKind::Answer)
            prepared = innerAnswerOf(expr.inner, analyses, control).map([](const auto& /*answer*/) {});
    });
    return prepared;
}

bool hasType(const Model& model, const Operator& op, std::span<const TypeName> names, Strictness strictness) {
    if (!strictness.types)
        return hasType(op, names);
    return std::ranges::any_of(names, [&](const TypeName& name) {
        if (!hasType(op, {&name, 1}))
            return false;
        const auto standard = std::ranges::find_if(
            model.standardTypes, [&](const std::string& type) { return equalIgnoringCase(type, name.type); });
        const bool meansOnnx = standard != model.standardTypes.end() && (!name.domain || op.domain.empty());
        return !meansOnnx || (op.isOnnx() && op.type == *standard);
    });
}

bool hasType(const Operator& op, std::span<const TypeName> names) {
    return std::ranges::any_of(names, [&](const TypeName& name) {
        return equalIgnoringCase(op.type, name.type) &&
               (!name.domain || equalIgnoringCase(*name.domain, op.domain) ||
                (*name.domain == "ai.onnx" && op.domain.empty()));
    });
}

} // namespace opscope
