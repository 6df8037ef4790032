#include "core/io/test_data.h"

#include "core/base/text.h"
#include "core/onnx/proto_making.h"

#include <fmt/format.h>

namespace opscope {
namespace {

Result<void> stageTensors(std::span<const NewWeight> tensors, const char* role,
                          const std::filesystem::path& folder, StagedFiles& files, Saved& saved) {
    const auto pathOf = [&](std::size_t number) { return folder / fmt::format("{}_{}.pb", role, number); };
    for (std::size_t number = 0; number < tensors.size(); ++number) {
        onnx::TensorProto proto;
        makeTensor(tensors[number].tensor, proto);
        proto.set_name(tensors[number].name);
        if (proto.ByteSizeLong() > SaveOptions().largestFile)
            return failure(fmt::format("'{}' takes more than the 2 GB that a .pb file can hold",
                                       printable(proto.name())));
        const std::string bytes = proto.SerializeAsString();
        saved.bytes += bytes.size();
        if (const Result<void> added = files.add(pathOf(number), bytes); !added)
            return added;
    }
    std::error_code absent;
    for (std::size_t number = tensors.size(); std::filesystem::exists(pathOf(number), absent); ++number)
        files.removeOnCommit(pathOf(number));
    return {};
}

} // namespace

Result<Saved> saveWithTestData(const Blueprint& blueprint, const std::filesystem::path& path,
                               const TestData& data, const SaveOptions& options, const Control& control) {
    StagedFiles files(filesOf(*blueprint.source));
    Result<Saved> saved = files.addFolder(data.folder).and_then([&] {
        return stageModel(blueprint, path, options, files, control);
    });
    if (!saved)
        return saved;
    saved->files.push_back(data.folder);
    return stageTensors(data.inputs, "input", data.folder, files, *saved)
        .and_then([&] { return stageTensors(data.outputs, "output", data.folder, files, *saved); })
        .and_then([&] { return files.commit(); })
        .map([&] { return std::move(*saved); });
}

} // namespace opscope
