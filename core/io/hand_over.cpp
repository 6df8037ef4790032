#include "core/io/hand_over.h"

#include "core/io/weight_layout.h"
#include "core/onnx/model_source.h"

namespace opscope {

Result<HandedOver> handOver(const Model& model, const std::filesystem::path& folder, std::uint64_t mostBytes,
                            const Control& control) {
    const ModelSource& source = *model.source;
    if (!source.original && source.tensors.hasItsFile())
        return HandedOver{filesOf(model).front()};

    google::protobuf::Arena arena;
    auto& proto = newMessage<onnx::ModelProto>(arena);
    parseStructure(source.structure(), proto);
    WeightLayout layout(source.tensors, proto);
    const HandedOver handed{folder / (model.path.stem().string() + ".onnx"),
                            layout.sizeInside() <= mostBytes};
    const bool movesAllOut = !handed.hasWeights || layout.sizeInside() > SaveOptions().largestFile;
    const std::string dataName = layout.dataFileName(handed.file);
    StagedFiles files(filesOf(model));
    const auto add = [&](const std::filesystem::path& target, const FileContents& contents) {
        return files.add(target, [&](std::ostream& file) { return contents.write(file, control); });
    };
    return layout.place(WeightPlace::AsInSource, movesAllOut, dataName)
        .and_then([&] { return add(handed.file, layout.modelFile()); })
        .and_then([&] {
            return layout.dataFile() && handed.hasWeights ? add(folder / dataName, *layout.dataFile())
                                                          : Result<void>();
        })
        .and_then([&] { return files.commit(); })
        .map([&] { return HandedOver(handed); });
}

} // namespace opscope
