#pragma once

#include "core/edit/correspondence.h"
#include "core/infer/inference.h"
#include "core/transform/rewrite.h"

namespace opscope {

/// Edits name what they change by names and queries, so each can be made again on a later export. A query is
/// its text.

/// Fixes or frees the sizes of inputs.
struct SetSizes {
    DimensionSizes sizes;
    StatedTypes inputs;
};

/// Replaces the shape arithmetic that the sizes decide by its result.
struct FoldShapes {};

struct Rename {
    enum class Subject : std::uint8_t { ValueOrNode, Value, Node };

    /// A node also goes by its id, after a "#".
    std::string from;
    std::string to;
    Subject subject = Subject::ValueOrNode;
    /// If set, the Graph::idPrefix of the one graph to look in.
    std::optional<std::string> graph;
};

struct SetOutputs {
    enum class Way : std::uint8_t { Replace, Add, Remove };

    std::vector<std::string> names;
    Way way = Way::Replace;
};

/// Takes the matched nodes out, and joins their readers to their first inputs.
struct Bypass {
    std::string query;
};

struct SetAttribute {
    std::string query;
    std::string name;
    /// As a user types it: "2", "0.5", "[1, 1]", "nearest". "None" removes the attribute.
    std::string value;
};

struct ReplaceWeight {
    std::string name;
    /// A `.npy` file or a TensorProto.
    std::filesystem::path file;
    /// As in Rename.
    std::optional<std::string> graph;
    /// If set, in place of the file. A steps file cannot hold it.
    std::shared_ptr<const Tensor> tensor = nullptr;
};

struct ApplyRule {
    /// `find … replace …`
    std::string rule;
    RewriteOptions options;
    /// A query for the root of the one match to replace. It outlasts an export, which `options.only` does
    /// not.
    std::string at;
    /// What a list of steps calls it, if not by its text.
    std::string title;
};

struct ConvertOpset {
    std::int64_t version = 0;
};

struct InlineCalls {
    /// Empty for all calls of local functions.
    std::string query;
};

using Edit = std::variant<SetSizes, FoldShapes, Rename, SetOutputs, Bypass, SetAttribute, ReplaceWeight,
                          ApplyRule, ConvertOpset, InlineCalls>;

struct Edited {
    /// It shares its weights with the source, and is the source itself if nothing has changed.
    const ModelPtr& model() const { return correspondence.after(); }

    Correspondence correspondence;
    /// "Bypassed 12 nodes"
    std::string summary;
    std::vector<std::string> warnings;
    /// In the form to be stored.
    Edit edit;
    /// Its query has found nothing to change.
    bool foundNothing = false;
    /// A rule has passed over a place because it reads an initializer that may change.
    bool freezingMayHelp = false;
};

/// An edit that would make a name clash, a cycle or a wrong type is an error that names the node and the
/// cause. Sizes that `model` was given do not count.
Result<Edited> applyEdit(const ModelPtr& model, const Edit& edit, const Control& control = {});

/// The edit that writes into a model the sizes that it was given.
SetSizes sizesGivenTo(const Model& sized);

/// On one line: "Rename 'x' to 'image'".
std::string describeEdit(const Edit& edit);

/// Empty if it has none.
std::string queryOf(const Edit& edit);

} // namespace opscope
