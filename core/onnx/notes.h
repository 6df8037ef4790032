#pragma once

#include "core/graph/model.h"

/// What a file and ONNX's schemas say in words. Texts are as they were written, and may hold any bytes.
namespace opscope {

struct Notes {
    std::string doc;
    /// Rare fields under their names, such as a model's version or a value's denotation.
    Metadata fields;
    Metadata metadata;
};

/// Takes as long as parsing the file. After it, notesOf() returns at once.
void prepareNotes(const Model& model);

Notes notesOf(const Model& model);
Notes notesOf(const Model& model, GraphId graph);
Notes notesOf(const Model& model, NodeId node);
Notes notesOf(const Model& model, ValueId value);

/// An operator's documentation. Descriptions are Markdown.
struct Manual {
    struct Entry {
        std::string name;
        /// "T, optional", "ints, required"
        std::string kind;
        std::string description;
    };

    /// The opset in which this schema first appeared; 0 for one of ONNX Runtime's own operators.
    int since = 0;
    /// Empty if it is the schema of the node's opset; otherwise a sentence that says what is shown instead.
    std::string caveat;
    bool isDeprecated = false;
    std::string description;
    std::vector<Entry> attributes;
    std::vector<Entry> inputs;
    std::vector<Entry> outputs;
    std::vector<Entry> types;
};

/// Nothing for a local function, or an operator that neither the linked ONNX nor Opscope knows.
std::optional<Manual> manualOf(const Model& model, NodeId node);

} // namespace opscope
