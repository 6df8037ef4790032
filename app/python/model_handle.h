#pragma once

#include "app/python/items.h"
#include "core/io/save_model.h"
#include "core/operations/edit_model.h"
#include "core/operations/verify_model.h"

namespace opscope::python {

using Verifier = std::function<Result<Verification>(const VerifyOptions&, const Control&)>;

/// What Python knows as a Model. It never changes, and copies are cheap.
struct ModelHandle {
    explicit ModelHandle(const ModelPtr& model);
    /// The model that a cut describes.
    static ModelHandle ofCut(const std::shared_ptr<const Submodel>& cut, const SaveOptions& saving);

    const AnalysesPtr& analyses() const { return items->analyses(); }
    const ModelPtr& model() const { return analyses()->model(); }

    /// As PPQ sees it. It is made when it is first needed, which the GIL guards.
    const ItemsPtr& itemsWithoutConstants() const;

    /// The same model, with other types or measurements.
    ModelHandle with(const AnalysesPtr& other) const;
    /// The sizes add to those that it has been given. Its measurements were of other sizes, so they go.
    ModelHandle at(const Sizes& sizes, const StatedTypes& inputs = {}) const;

    ItemsPtr items;
    EditedModel edits;
    /// What is written for it, and how unless the user says otherwise.
    std::shared_ptr<const Blueprint> blueprint;
    SaveOptions saving;
    bool isCut = false;
    /// Compares it with what it was made from. Empty if it was loaded.
    Verifier verifier;

private:
    mutable ItemsPtr withoutConstants_;
};

using ModelOrSource = Typed<"opscope._core.Model | str | os.PathLike[str] | bytes | onnx.ModelProto">;
using Word = std::optional<std::string>;
using OptionalPath = std::optional<std::filesystem::path>;

/// Loads it, unless it is a Model already.
ModelHandle modelIn(nb::handle source, const OptionalPath& folder = {});

/// `weights` is "inside" or "external".
SaveOptions withWeights(SaveOptions usual, const Word& weights);

/// The program `opscope` that comes with the package. Its workers lie beside it.
std::filesystem::path packagedProgram();
QueryInLibrary libraryPattern(const std::string& name);

/// Exactly one of the three has to be given. The text may be a library pattern's name too.
QuerySource querySourceIn(const Word& text, const Word& pattern, const OptionalPath& file);
GivenQuery queryIn(const Word& text, const Word& pattern, const OptionalPath& file = {});

} // namespace opscope::python
