#include "core/convert/opset_conversion.h"

#include "core/base/phrases.h"
#include "core/convert/lone_node.h"
#include "core/graph/fresh_names.h"
#include "core/graph/nesting.h"
#include "core/onnx/model_source.h"
#include "core/onnx/newer_fields.h"
#include "core/onnx/proto_making.h"
#include "core/onnx/signatures.h"
#include "core/onnx/version.h"

#include <fmt/format.h>
#include <onnx/defs/schema.h>

namespace opscope {
namespace {

const onnx::OpSchema* schemaAt(const Node& node, std::int64_t opset) {
    return onnx::OpSchemaRegistry::Schema(node.type(), static_cast<int>(opset), "");
}

class OpsetConverter {
public:
    OpsetConverter(const ModelPtr& model, std::int64_t opset, const Control& control)
        : model_(*model),
          opset_(opset),
          control_(control),
          result_{{.source = model, .opset = opset}},
          names_(namesBeside(model_)) {
        for (const Node& node : model_.nodes) {
            nodeNames_.reserve(node.name);
            if (node.op->function)
                callers_[node.op->function].push_back(node.id);
        }
    }

    Result<OpsetConversion> run() {
        for (const Node& node : model_.nodes) {
            if (const Result<void> surveyed = survey(node); !surveyed)
                return refuse(node.id, surveyed.error().message);
        }
        for (auto& [from, batch] : batches_) {
            if (const Result<void> answered = answer(batch, {from, opset_}); !answered)
                return errorOf(answered);
        }
        for (const auto& [id, questions] : asked_) {
            if (const Result<void> adopted = adopt(model_[id], questions); !adopted)
                return refuse(id, adopted.error().message);
        }
        for (auto& [graph, plan] : result_.blueprint.plans) {
            for (const NodeId id : model_[graph].sorted) {
                if (const auto found = converted_.find(id); found != converted_.end())
                    std::ranges::move(found->second, std::back_inserter(plan.steps));
                else
                    plan.steps.emplace_back(id);
            }
        }
        if (!unknown_.empty())
            result_.warnings.push_back(fmt::format(
                "ONNX has no schema for {} at the model's opset, so those nodes are left as they are",
                quotedList(std::vector(unknown_.begin(), unknown_.end()))));
        result_.rewritten = converted_.size() + result_.blueprint.tensors.size();
        return std::move(result_);
    }

private:
    /// The distinct lone nodes of one opset.
    struct Batch {
        std::unordered_map<std::string, std::size_t> places;
        std::vector<onnx::GraphProto> lone;
        std::vector<NodeId> firstAskers;
        std::vector<std::vector<onnx::NodeProto>> answers;
    };

    tl::unexpected<Error> refuse(NodeId node, const std::string& why) const {
        return failure(
            fmt::format("{} cannot be converted to opset {}: {}", model_.mention(node), opset_, why));
    }

    std::int64_t opsetOf(const Node& node) const { return opsetIn(model_, node.graph, "").value_or(1); }

    Result<void> survey(const Node& node) {
        if (!node.domain().empty() || node.op->function || opsetOf(node) == opset_)
            return {};
        if (opsetOf(node) > newestKnownOpset(""))
            return failure(fmt::format("ONNX {} does not know its opset {}", onnxVersion(), opsetOf(node)));
        if (node.op->schemaVersion == 0) {
            unknown_.insert(node.type());
            return {};
        }
        const onnx::OpSchema* wanted = schemaAt(node, opset_);
        if (wanted == nullptr)
            return failure("that opset has no such operator");
        if (wanted->SinceVersion() == node.op->schemaVersion)
            return {};
        result_.affected.push_back(node.id);
        const OpsetStep step{opsetOf(node), opset_};
        if (node.type() == "Scan" && step.crosses(9))
            return failure("Scan has a batch axis only before opset 9");
        if (node.op->isConstant)
            simplifyConstant(node);
        // These only take more types from one version to the next.
        if (node.op->isConstant || !node.bodies.empty())
            return {};

        std::vector<std::vector<NodeId>> chains;
        const auto isReference = [](const Attribute& each) {
            return std::holds_alternative<Attribute::Reference>(each.data);
        };
        if (std::ranges::none_of(node.attributes, isReference))
            chains.emplace_back();
        else if (!findCalls(node.id, {}, chains))
            return failure("it takes attributes from too many calls; inline the functions first");
        Batch& batch = batches_[step.from];
        for (const std::vector<NodeId>& calls : chains) {
            onnx::GraphProto lone = loneNode(node, calls);
            const auto [entry, isNew] = batch.places.try_emplace(lone.SerializeAsString(), batch.lone.size());
            asked_[node.id].insert(entry->second);
            if (isNew) {
                batch.lone.push_back(std::move(lone));
                batch.firstAskers.push_back(node.id);
            }
        }
        return {};
    }

    /// Older opsets have only the attribute `value`.
    void simplifyConstant(const Node& node) {
        constexpr std::int64_t firstWithAllForms = 12;
        const ValueId output = node.outputs.empty() ? ValueId() : node.outputs.front();
        const Tensor* tensor = output ? model_[output].tensor.get() : nullptr;
        if (opset_ < firstWithAllForms && tensor != nullptr && node.attribute("value") == nullptr &&
            !std::holds_alternative<Tensor::Sparse>(tensor->storage))
            result_.blueprint.tensors[output] = *tensor;
    }

    /// Each way by which calls lead to the node's function, outermost first. False if there are too many.
    bool findCalls(NodeId node, const std::vector<NodeId>& inner, std::vector<std::vector<NodeId>>& chains) {
        constexpr std::size_t mostChains = 10'000;
        constexpr std::size_t deepestCall = 128;
        const std::vector<NodeId>& callers = callers_[outermostGraph(model_, model_[node].graph)];
        if (callers.empty())
            chains.push_back(inner);
        return chains.size() <= mostChains && inner.size() <= deepestCall &&
               std::ranges::all_of(callers, [&](NodeId call) {
                   std::vector<NodeId> longer{call};
                   longer.insert(longer.end(), inner.begin(), inner.end());
                   return findCalls(call, longer, chains);
               });
    }

    onnx::GraphProto loneNode(const Node& node, std::span<const NodeId> calls) const {
        constexpr std::size_t largestOperand = 1024;
        onnx::GraphProto lone;
        onnx::NodeProto& proto = *lone.add_node();
        proto.set_op_type(node.type());
        const auto declare = [&](ValueId id, const std::string& name, onnx::ValueInfoProto& info) {
            info.set_name(name);
            makeType(model_[id].type, *info.mutable_type());
        };
        for (const ValueId id : std::span(node.inputs).first(node.ownInputCount)) {
            const std::string name = id ? fmt::format("i{}", proto.input_size()) : "";
            proto.add_input(name);
            if (!id)
                continue;
            declare(id, name, *lone.add_input());
            const Tensor* tensor =
                mayChange(model_, id) || proto.input_size() == 1 ? nullptr : model_[id].tensor.get();
            const auto* bytes = tensor != nullptr ? std::get_if<Tensor::Bytes>(&tensor->storage) : nullptr;
            const bool mayBecomeAttribute =
                opset_ < opsetOf(node) || node.type() == "Resize" || node.type() == "Upsample";
            if (bytes != nullptr && bytes->size() <= largestOperand && mayBecomeAttribute) {
                makeTensor(*tensor, *lone.add_initializer());
                lone.mutable_initializer()->rbegin()->set_name(name);
            }
        }
        for (const ValueId id : node.outputs) {
            const std::string name = id ? fmt::format("o{}", proto.output_size()) : "";
            proto.add_output(name);
            if (id)
                declare(id, name, *lone.add_output());
        }
        for (const Attribute& attribute : node.attributes) {
            const BoundAttribute bound = bindAttribute(model_, node.id, attribute, calls);
            if (bound.attribute == nullptr)
                continue;
            (*proto.add_attribute() = protoOf(model_, bound)).set_name(attribute.name);
        }
        dropNeedlessAttributes(proto, {opsetOf(node), opset_});
        return lone;
    }

    Result<void> answer(Batch& batch, OpsetStep step) {
        batch.answers.resize(batch.lone.size());
        std::vector<onnx::GraphProto> forOnnx;
        std::vector<std::size_t> places;
        for (std::size_t place = 0; place < batch.lone.size(); ++place) {
            std::optional<Conversion> own = convertByOwnRule(batch.lone[place], step);
            if (own && !*own)
                return refuse(batch.firstAskers[place], own->error().message);
            if (own) {
                batch.answers[place] = std::move(**own);
            } else {
                forOnnx.push_back(batch.lone[place]);
                places.push_back(place);
            }
        }
        control_.report("Converting", 0);
        const Result<std::vector<Conversion>> conversions = convertEitherWay(forOnnx, step, control_);
        if (!conversions)
            return errorOf(conversions);
        for (std::size_t next = 0; const Conversion& conversion : *conversions) {
            const std::size_t place = places[next++];
            Conversion complete =
                conversion ? completeConversion(batch.lone[place], step, *conversion) : conversion;
            if (!complete)
                return refuse(batch.firstAskers[place], complete.error().message);
            batch.answers[place] = std::move(*complete);
        }
        return {};
    }

    /// Puts back the references to the attributes of calls, where those have come through as they were.
    static Result<void> restoreReferences(const onnx::NodeProto& stored, const onnx::NodeProto& asked,
                                          std::vector<onnx::NodeProto>& nodes) {
        for (const onnx::AttributeProto& reference : stored.attribute()) {
            if (reference.ref_attr_name().empty())
                continue;
            auto& attributes = *nodes.back().mutable_attribute();
            const auto before =
                std::ranges::find(asked.attribute(), reference.name(), &onnx::AttributeProto::name);
            const auto after = std::ranges::find(attributes, reference.name(), &onnx::AttributeProto::name);
            const bool wasGiven = before != asked.attribute().end();
            if (nodes.back().op_type() != stored.op_type() || wasGiven != (after != attributes.end()) ||
                (wasGiven && !isSameAttribute(*before, *after)))
                return failure(fmt::format("it takes '{}' from the call of its function; inline that first",
                                           reference.name()));
            (wasGiven ? *after : *attributes.Add()) = reference;
        }
        return {};
    }

    Result<void> adopt(const Node& node, const std::set<std::size_t>& questions) {
        const Batch& batch = batches_.at(opsetOf(node));
        const onnx::NodeProto& stored = *partsOf(model_).nodes[node.id.index];
        std::vector<onnx::NodeProto> nodes;
        for (const std::size_t place : questions) {
            std::vector<onnx::NodeProto> answer = batch.answers[place];
            if (answer.empty())
                return failure("it has no outputs");
            if (const Result<void> restored = restoreReferences(stored, batch.lone[place].node(0), answer);
                !restored)
                return restored;
            if (!nodes.empty() && !std::ranges::equal(nodes, answer, isSameNode))
                return failure(
                    "it would differ from one call of its function to the next; inline that first");
            nodes = std::move(answer);
        }
        giveNames(node, nodes);
        if (nodes.size() == 1 && isSameNode(nodes.front(), stored))
            return {};

        // The node that does the work keeps all else that the source says of it.
        const auto same = std::ranges::find(nodes, node.type(), &onnx::NodeProto::op_type);
        const onnx::NodeProto* heir = same != nodes.end() ? &*same : &nodes.back();
        for (const onnx::NodeProto& made : nodes) {
            onnx::NodeProto whole = &made == heir ? stored : onnx::NodeProto();
            whole.set_op_type(made.op_type());
            *whole.mutable_input() = made.input();
            *whole.mutable_output() = made.output();
            *whole.mutable_attribute() = made.attribute();
            if (&made != heir)
                copyMetadata(stored, whole);
            if (&made != heir && !node.name.empty())
                whole.set_name(nodeNames_.take(node.name + '_' + made.op_type()));
            converted_[node.id].push_back({whole.SerializeAsString(), &made == heir ? node.id : NodeId()});
        }
        for (const ValueId input : node.inputs) {
            if (input && model_[input].tensor)
                result_.absorbed.push_back(definitionOf(model_, input));
        }
        result_.blueprint.plans.try_emplace(node.graph);
        return {};
    }

    void giveNames(const Node& node, std::vector<onnx::NodeProto>& nodes) {
        std::map<std::string, std::string> names{{"", ""}};
        for (const auto& [letter, values] : {std::pair('i', &node.inputs), {'o', &node.outputs}}) {
            for (std::size_t slot = 0; slot < values->size(); ++slot)
                names[fmt::format("{}{}", letter, slot)] =
                    (*values)[slot] ? model_[(*values)[slot]].name : "";
        }
        for (onnx::NodeProto& made : nodes) {
            for (auto* list : {made.mutable_input(), made.mutable_output()}) {
                for (std::string& name : *list) {
                    if (!names.contains(name))
                        names[name] = names_.take(names["o0"] + '_' + made.op_type());
                    name = names[name];
                }
            }
        }
    }

    const Model& model_;
    std::int64_t opset_;
    const Control& control_;
    OpsetConversion result_;
    FreshNames names_;
    FreshNames nodeNames_;
    std::map<GraphId, std::vector<NodeId>> callers_;
    std::set<std::string> unknown_;
    /// By the opset that they start from.
    std::map<std::int64_t, Batch> batches_;
    /// Places in a batch; several where calls give a node different attributes.
    std::map<NodeId, std::set<std::size_t>> asked_;
    std::map<NodeId, std::vector<EncodedNode>> converted_;
};

} // namespace

Result<OpsetConversion> convertOpset(const ModelPtr& model, std::int64_t opset, const Control& control) {
    if (opset < 1 || opset > newestKnownOpset(""))
        return failure(fmt::format("ONNX {} has the opsets 1 to {}, and not {}", onnxVersion(),
                                   newestKnownOpset(""), opset));
    if (partsOf(*model).model->training_info_size() > 0)
        return failure("the model has training info, whose graphs cannot be converted");
    return OpsetConverter(model, opset, control).run();
}

} // namespace opscope
