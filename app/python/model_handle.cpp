#include "app/python/model_handle.h"

#include "core/base/text.h"
#include "core/io/derive_model.h"
#include "core/io/load_model.h"
#include "core/platform/program_folders.h"

#include <fmt/format.h>

/// In place of the one that cmake/WorkerFolder.cmake makes for programs.
extern "C" const char* opscopeWorkerFolder() {
    static const std::string folder = opscope::python::packagedProgram().parent_path().string();
    return folder.c_str();
}

namespace opscope::python {
namespace {

std::string bytesIn(nb::handle source) {
    const auto bytes = nb::borrow<nb::bytes>(call(imported("opscope._protos", "serialized"), source));
    return {bytes.c_str(), bytes.size()};
}

ModelPtr loaded(nb::handle source, const OptionalPath& folder) {
    if (const OptionalPath path = pathIn(source)) {
        if (folder)
            raiseError(
                "a file's external data is read from beside it; `folder` is for bytes and a ModelProto");
        requireFile(*path);
        return await([&](const Control& control) { return loadModel(*path, control); });
    }
    std::string bytes = bytesIn(source);
    const std::filesystem::path place = folder ? std::filesystem::path(".") / *folder : "";
    if (folder)
        requireFile(place);
    return await(
        [&](const Control& control) { return loadModelFromMemory(std::move(bytes), place, control); });
}

} // namespace

ModelHandle::ModelHandle(const ModelPtr& model)
    : items(std::make_shared<const Items>(Analyses::of(model), false)),
      edits{model},
      blueprint(std::make_shared<const Blueprint>(Blueprint{model})) {}

ModelHandle ModelHandle::ofCut(const std::shared_ptr<const Submodel>& cut, const SaveOptions& saving) {
    ModelHandle handle(
        await([&](const Control& control) { return deriveModel(cut->blueprint, control); }).model);
    handle.blueprint = {cut, &cut->blueprint};
    handle.verifier = [cut](const VerifyOptions& verify, const Control& control) {
        return verifyExtraction(*cut, verify, control);
    };
    handle.saving = saving;
    handle.isCut = true;
    return handle;
}

const ItemsPtr& ModelHandle::itemsWithoutConstants() const {
    if (!withoutConstants_)
        withoutConstants_ = std::make_shared<const Items>(analyses(), true);
    return withoutConstants_;
}

ModelHandle ModelHandle::with(const AnalysesPtr& other) const {
    ModelHandle copy = *this;
    copy.items = std::make_shared<const Items>(other, false);
    copy.withoutConstants_.reset();
    return copy;
}

ModelHandle ModelHandle::at(const Sizes& sizes, const StatedTypes& inputs) const {
    Given given = model()->inference->given;
    for (const auto& [name, size] : sizes.value_or(DimensionSizes())) {
        if (size < 0)
            raiseError(fmt::format("a size is 0 or more, but '{}' is given {}", printable(name), size));
        given.sizes[name] = size;
    }
    for (const auto& [name, type] : inputs)
        given.inputs[name] = type;
    if (given == model()->inference->given)
        return *this;
    return with(Analyses::of(
        await([&](const Control& control) { return modelAtSizes(modelAsStored(model()), given, control); })));
}

ModelHandle modelIn(nb::handle source, const OptionalPath& folder) {
    if (const auto* model = instanceIn<ModelHandle>(source))
        return *model;
    const ModelPtr model = loaded(source, folder);
    for (const ModelWarning& warning : model->warnings)
        warn(printable(model->path.string()) + ": " + warning.message);
    return ModelHandle(model);
}

SaveOptions withWeights(SaveOptions usual, const Word& weights) {
    if (weights && weights != "inside" && weights != "external")
        raiseError("weights are 'inside' or 'external', not '" + printable(*weights) + "'");
    if (weights)
        usual.weights = weights == "inside" ? WeightPlace::Inside : WeightPlace::External;
    return usual;
}

std::filesystem::path packagedProgram() {
    static const std::filesystem::path program = host::libraryFile().parent_path() / "bin/opscope";
    return program;
}

QueryInLibrary libraryPattern(const std::string& name) {
    return {name, patternFolders(packagedProgram()), "opscope.patterns() lists them."};
}

QuerySource querySourceIn(const Word& text, const Word& pattern, const OptionalPath& file) {
    if ((text ? 1 : 0) + (pattern ? 1 : 0) + (file ? 1 : 0) != 1)
        throw nb::type_error("give one query: its text, a library pattern's name as pattern=, or a file");
    if (file)
        requireFile(*file);
    if (text)
        return queryOrPattern(*text, libraryPattern({}));
    return pattern ? QuerySource(libraryPattern(*pattern)) : QueryInFile{*file};
}

GivenQuery queryIn(const Word& text, const Word& pattern, const OptionalPath& file) {
    const QuerySource source = querySourceIn(text, pattern, file);
    return await([&](const Control& /*quick*/) {
        Result<GivenQuery> query = resolveQuery(source);
        // A word that names no pattern may be a query's text after all.
        if (!query && text && std::holds_alternative<QueryInLibrary>(source))
            return resolveQuery(QueryAsText{*text});
        return query;
    });
}

} // namespace opscope::python
