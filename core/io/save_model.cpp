#include "core/io/save_model.h"

#include "core/base/phrases.h"
#include "core/base/text.h"
#include "core/check/model_check.h"
#include "core/io/assembly.h"
#include "core/io/text_forms.h"
#include "core/io/weight_layout.h"
#include "core/onnx/model_source.h"

#include <fmt/format.h>

#include <sstream>

namespace opscope {
namespace {

namespace fs = std::filesystem;

Result<std::set<std::string>> complaintsAbout(const ModelPtr& model, const Control& control) {
    const std::scoped_lock lock(model->source->checking);
    if (model->source->complaints)
        return *model->source->complaints;
    google::protobuf::Arena arena;
    auto& proto = newMessage<onnx::ModelProto>(arena);
    return assemble({model}, proto)
        .and_then([&](const auto&) { return allCheckerComplaints(proto.SerializeAsString(), control); })
        .map([&](const std::set<std::string>& complaints) {
            return model->source->complaints.emplace(complaints);
        });
}

/// Runtimes accept much that the checker does not, such as their own operators in ONNX's domain. So only a
/// fault that is new blocks the write.
Result<void> check(const ModelPtr& source, const onnx::ModelProto& proto, Saved& saved,
                   const Control& control) {
    const auto unchecked = [&](const Error& error) {
        return control.stopped() ? cancelled() : failure("the result could not be checked: " + error.message);
    };
    const std::string structure = proto.SerializeAsString();
    const auto first = checkerComplaint(structure, control);
    if (!first)
        return unchecked(first.error());
    if (!*first)
        return {};
    const auto before =
        complaintsAbout(source->source->original ? source->source->original : source, control);
    if (!before)
        return unchecked(before.error());
    if (before->empty())
        return failure("ONNX's checker refuses the result: " + **first);
    const auto now = allCheckerComplaints(structure, control);
    if (!now)
        return unchecked(now.error());
    for (const std::string& complaint : *now) {
        if (!before->contains(complaint))
            return failure("ONNX's checker refuses the result for a fault that the source does not have: " +
                           complaint);
    }
    saved.warnings.push_back("ONNX's checker refuses the source model, and the result too: " + **first);
    return {};
}

Result<WeightLayout> assembleAndCheck(const Blueprint& blueprint, const SaveOptions& options,
                                      onnx::ModelProto& proto, Saved& saved, const Control& control) {
    if (const std::vector<std::string> untyped = untypedValues(blueprint); !untyped.empty())
        return failure(untypedNotice(untyped));
    const Result<Assembled> assembled = assemble(blueprint, proto);
    if (!assembled)
        return errorOf(assembled);
    WeightLayout layout(assembled->tensors, proto);
    saved.absentWeights = layout.absentWeights();
    if (!saved.absentWeights.empty() && !options.keepsAbsentWeights)
        return failure(fmt::format("the {}, so there are no values for {}", layout.whyAbsent(),
                                   quotedList(saved.absentWeights)));
    return check(blueprint.source, proto, saved, control).map([&] { return std::move(layout); });
}

/// A runtime looks for the data beside the path that it is given, which may be the link or the file behind
/// it.
std::vector<fs::path> placesForData(const fs::path& model, const std::string& name) {
    std::vector<fs::path> places{model.parent_path() / name};
    const fs::path behind = fileBehind(model).parent_path() / name;
    const auto resolved = [](const fs::path& path) {
        std::error_code reportedOnWriting;
        return fs::weakly_canonical(fs::current_path(reportedOnWriting) / fileBehind(path),
                                    reportedOnWriting);
    };
    if (resolved(behind) != resolved(places.front()))
        places.push_back(behind);
    return places;
}

} // namespace

Result<Saved> stageModel(const Blueprint& blueprint, const fs::path& path, const SaveOptions& options,
                         StagedFiles& files, const Control& control) {
    if (hasTextEnding(path))
        return failure(fmt::format("cannot write {}: its ending stands for text, and models are written in "
                                   "binary; end the name in .onnx",
                                   printable(path.string())));
    google::protobuf::Arena arena;
    auto& proto = newMessage<onnx::ModelProto>(arena);
    Saved saved{.files = {path}};
    Result<WeightLayout> checked = assembleAndCheck(blueprint, options, proto, saved, control);
    if (!checked)
        return errorOf(checked);
    WeightLayout& layout = *checked;

    const bool isTooLarge = layout.sizeInside() > options.largestFile;
    const std::string dataName = layout.dataFileName(fileBehind(path));
    if (const Result<void> placed = layout.place(options.weights, isTooLarge, dataName); !placed)
        return errorOf(placed);
    if (isTooLarge && options.weights == WeightPlace::Inside && layout.dataFile())
        saved.warnings.push_back("the weights do not fit in one file, so they are in " + printable(dataName));

    const auto stage = [&](const fs::path& target, const FileContents& contents) {
        saved.bytes += contents.size();
        return files.add(target, [&](std::ostream& file) { return contents.write(file, control); });
    };
    const FileContents modelFile = layout.modelFile();
    if (modelFile.size() > options.largestFile)
        return failure("the model does not fit in one file, even with its weights in another");
    Result<void> staged = stage(path, modelFile);
    for (const fs::path& place :
         layout.dataFile() ? placesForData(path, dataName) : std::vector<fs::path>()) {
        saved.files.push_back(place);
        staged = staged.and_then([&] { return stage(place, *layout.dataFile()); });
    }
    if (!staged)
        return errorOf(staged);
    if (control.stopped())
        return cancelled();
    return saved;
}

Result<Serialized> serializeModel(const Blueprint& blueprint, const SaveOptions& options,
                                  const Control& control) {
    google::protobuf::Arena arena;
    auto& proto = newMessage<onnx::ModelProto>(arena);
    Saved saved;
    Result<WeightLayout> layout = assembleAndCheck(blueprint, options, proto, saved, control);
    if (!layout)
        return errorOf(layout);
    if (layout->sizeInside() > options.largestFile)
        return failure(
            fmt::format("the model takes {}, which is more than one message can hold; save it to a "
                        "file instead",
                        sizeText(layout->sizeInside())));
    if (!saved.absentWeights.empty())
        saved.warnings.push_back(absentWeightsWarning(saved.absentWeights));
    std::ostringstream bytes;
    // Otherwise a lack of memory would only cut the bytes short.
    bytes.exceptions(std::ios::badbit);
    return layout->place(WeightPlace::Inside, false, {})
        .and_then([&] { return layout->modelFile().write(bytes, control); })
        .map([&] { return Serialized{std::move(bytes).str(), std::move(saved.warnings)}; });
}

Result<Saved> saveModel(const Blueprint& blueprint, const fs::path& path, const SaveOptions& options,
                        const Control& control) {
    StagedFiles files(filesOf(*blueprint.source));
    Result<Saved> saved = stageModel(blueprint, path, options, files, control);
    if (!saved)
        return saved;
    if (const Result<void> committed = files.commit(); !committed)
        return errorOf(committed);
    if (!saved->absentWeights.empty())
        saved->warnings.push_back(absentWeightsWarning(saved->absentWeights));
    return saved;
}

Result<Saved> saveModel(const ModelPtr& model, const fs::path& path, const SaveOptions& options,
                        const Control& control) {
    return saveModel(Blueprint{model}, path, options, control);
}

std::vector<fs::path> filesOf(const Model& model) {
    return model.source->tensors.files();
}

std::vector<std::string> untypedValues(const Blueprint& blueprint) {
    std::vector<std::string> names;
    if (!blueprint.boundary)
        return names;
    for (const std::vector<TypedValue>* values :
         {&blueprint.boundary->inputs, &blueprint.boundary->outputs}) {
        for (const TypedValue& typed : *values) {
            if (typed.type.dtype().empty())
                names.push_back(blueprint.nameOf(typed.value));
        }
    }
    return names;
}

std::string untypedNotice(const std::vector<std::string>& names) {
    return fmt::format("the element type of {} cannot be inferred, and has to be stated", quotedList(names));
}

std::string absentWeightsWarning(const std::vector<std::string>& names) {
    return fmt::format(
        "the values of {} are absent, and stay references to the source's missing external data",
        quotedList(names));
}

Result<Footprint> footprintOf(const Blueprint& blueprint) {
    google::protobuf::Arena arena;
    auto& proto = newMessage<onnx::ModelProto>(arena);
    const Result<Assembled> assembled = assemble(blueprint, proto);
    if (!assembled)
        return errorOf(assembled);
    const WeightLayout layout(assembled->tensors, proto);
    return Footprint{layout.sizeInside(), layout.absentWeights()};
}

} // namespace opscope
