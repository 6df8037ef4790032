#pragma once

#include "core/edit/aiming.h"
#include "core/edit/edit.h"
#include "core/io/blueprint.h"

namespace opscope {

/// What applyEdit() does for each kind of edit, and what the kinds share. `model` is as it is stored.

Result<Edited> make(const ModelPtr& model, const SetSizes& edit, const Control& control);
Result<Edited> make(const ModelPtr& model, const FoldShapes& edit, const Control& control);
Result<Edited> make(const ModelPtr& model, const Rename& edit, const Control& control);
Result<Edited> make(const ModelPtr& model, const SetOutputs& edit, const Control& control);
Result<Edited> make(const ModelPtr& model, const Bypass& edit, const Control& control);
Result<Edited> make(const ModelPtr& model, const SetAttribute& edit, const Control& control);
Result<Edited> make(const ModelPtr& model, const ReplaceWeight& edit, const Control& control);
Result<Edited> make(const ModelPtr& model, const ApplyRule& edit, const Control& control);
Result<Edited> make(const ModelPtr& model, const ConvertOpset& edit, const Control& control);
Result<Edited> make(const ModelPtr& model, const InlineCalls& edit, const Control& control);

Edited unchanged(const ModelPtr& model, std::string summary);
Edited nothingFound(const ModelPtr& model, std::string summary = "Nothing matches");

/// Makes the model that the blueprint describes.
Result<Edited> realize(Blueprint blueprint, std::string summary, const Control& control);
/// Goes on from the model of `earlier`, whose summary stays.
Result<Edited> realizeNext(const Edited& earlier, Blueprint blueprint, const Control& control);

/// Brings the stored types up to date. `touched` are the nodes of the source whose operands or attributes are
/// other ones now.
Result<Edited> followTypes(Edited edited, std::span<const NodeId> touched, const Control& control);

/// For Blueprint::types: what `typed` says of each value whose stored type it outdates. `from` leads to a
/// model with the ids of `typed`.
std::map<ValueId, ValueType> outdatedTypes(const Correspondence& from, const Model& typed);

/// An error if a node cannot work that could before. ONNX is asked about `touched` too, which are nodes of
/// the source.
Result<Edited> refuseFaults(Edited edited, std::span<const NodeId> touched, const Control& control);

} // namespace opscope
