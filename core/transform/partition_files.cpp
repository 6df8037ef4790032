#include "core/base/phrases.h"
#include "core/base/text.h"
#include "core/base/text_file.h"
#include "core/io/load_model.h"
#include "core/transform/partition.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <re2/re2.h>

namespace opscope {
namespace {

namespace fs = std::filesystem;

/// One model, as the two descriptions speak of it.
struct Connections {
    std::string file;
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
};

/// The source, then each part.
std::vector<Connections> connectionsOf(const Partition& partition) {
    const Model& model = *partition.source;
    std::vector<Connections> all{{model.path.filename().string(), {}, {}}};
    for (const ValueId input : model.mainGraph().inputs)
        all.back().inputs.push_back(model[input].name);
    for (const ValueId output : model.mainGraph().outputs)
        all.back().outputs.push_back(model[output].name);
    for (const Part& part : partition.parts) {
        all.push_back({partition.fileName(all.size() - 1), {}, {}});
        std::ranges::transform(part.inputs, std::back_inserter(all.back().inputs), &Port::name);
        std::ranges::transform(part.outputs, std::back_inserter(all.back().outputs), &Port::name);
    }
    return all;
}

std::string asJson(const std::vector<Connections>& all) {
    using Json = nlohmann::ordered_json;
    const auto names = [](const std::vector<std::string>& raw) {
        Json list = Json::array();
        std::ranges::transform(raw, std::back_inserter(list), validUtf8);
        return list;
    };
    Json json;
    for (const Connections& model : all) {
        Json entry{{"file", validUtf8(model.file)},
                   {"inputs", names(model.inputs)},
                   {"outputs", names(model.outputs)}};
        if (&model == &all.front())
            json["source"] = std::move(entry);
        else
            json["parts"].push_back(std::move(entry));
    }
    return json.dump(2) + '\n';
}

std::string asIni(const std::vector<Connections>& all) {
    const auto numbered = [](char key, const std::vector<std::string>& names) {
        std::string lines;
        for (std::size_t place = 0; place < names.size(); ++place)
            lines += fmt::format("{}{}={}\n", key, place + 1, printable(names[place]));
        return lines;
    };
    const auto section = [&](const std::string& title, const Connections& model) {
        return fmt::format("[{}]\nfile={}\n{}{}", printable(title), printable(model.file),
                           numbered('i', model.inputs), numbered('o', model.outputs));
    };
    std::vector<std::string> files;
    std::string parts;
    for (const Connections& part : std::span(all).subspan(1)) {
        files.push_back(part.file);
        parts += '\n' + section(part.file, part);
    }
    return section("source", all.front()) + "\n[models]\n" + numbered('m', files) + parts;
}

bool isNamedAsPart(const std::string& name, const std::string& stem) {
    static const RE2 partSuffix(R"(\.\d{5,}_[^/]*\.onnx)", RE2::Latin1);
    return name.starts_with(stem) && RE2::FullMatch(name.substr(stem.size()), partSuffix);
}

/// The parts that the folder's STEM.conn.json lists, each with the data file that was written for it.
std::set<fs::path> earlierFiles(const fs::path& folder, const std::string& stem) {
    constexpr std::size_t largestDescription = std::size_t{1} << 30U;
    const nlohmann::json earlier = nlohmann::json::parse(
        readTextFile(folder / (stem + ".conn.json"), largestDescription, "").value_or(""), nullptr, false);
    std::set<std::string> listed;
    for (const nlohmann::json& part : earlier.contains("parts") ? earlier["parts"] : nlohmann::json()) {
        if (part.contains("file") && part["file"].is_string())
            listed.insert(part["file"].get<std::string>());
    }
    std::set<fs::path> files;
    std::error_code absent;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, absent)) {
        const std::string name = entry.path().filename().string();
        if (!isNamedAsPart(name, stem) || !listed.contains(validUtf8(name)))
            continue;
        files.insert(folder / name);
        const fs::path data = folder / (name + ".data");
        const ModelPtr part = fs::exists(data, absent) ? loadModel(entry.path()).value_or(nullptr) : nullptr;
        if (part && std::ranges::count(filesOf(*part), data.filename(), &fs::path::filename) > 0)
            files.insert(data);
    }
    return files;
}

/// What no description lists, but a reader who lists the folder would take for parts of this partition.
std::vector<std::string> leftOvers(const fs::path& folder, const std::string& stem, const Saved& saved) {
    std::set<std::string> found;
    std::error_code unlisted;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, unlisted)) {
        const std::string name = entry.path().filename().string();
        if (isNamedAsPart(name, stem))
            found.insert(name);
    }
    for (const fs::path& file : saved.files)
        found.erase(file.filename().string());
    return {found.begin(), found.end()};
}

} // namespace

Result<Saved> savePartition(const Partition& partition, const fs::path& folder, const SaveOptions& options,
                            const Control& control) {
    StagedFiles files(filesOf(*partition.source));
    if (const Result<void> made = files.addFolder(folder); !made)
        return errorOf(made);
    Saved all;
    std::set<std::string> absent;
    std::set<std::string> warnings;
    for (std::size_t part = 0; part < partition.parts.size(); ++part) {
        const auto report = [&](std::string_view, double fraction) {
            control.report("Writing the parts", (static_cast<double>(part) + fraction) /
                                                    static_cast<double>(partition.parts.size()));
        };
        report({}, 0);
        Result<Saved> saved = stageModel(partition.parts[part].blueprint, folder / partition.fileName(part),
                                         options, files, {control.stop, report});
        if (!saved)
            return saved;
        all.files.insert(all.files.end(), saved->files.begin(), saved->files.end());
        all.bytes += saved->bytes;
        absent.insert(saved->absentWeights.begin(), saved->absentWeights.end());
        // A fault of the source may recur in every part.
        if (constexpr std::size_t mostWarnings = 3; warnings.size() < mostWarnings)
            warnings.insert(saved->warnings.begin(), saved->warnings.end());
    }

    const std::string stem = partition.source->path.stem().string();
    const std::vector<Connections> connections = connectionsOf(partition);
    for (const auto& [ending, text] :
         {std::pair(".conn.ini", asIni(connections)), {".conn.json", asJson(connections)}}) {
        all.files.push_back(folder / (stem + ending));
        if (const Result<void> added = files.add(all.files.back(), text); !added)
            return errorOf(added);
    }
    std::set<fs::path> outdated = earlierFiles(folder, stem);
    for (const fs::path& file : all.files)
        outdated.erase(file);
    for (const fs::path& file : outdated)
        files.removeOnCommit(file);
    if (control.stopped())
        return cancelled();
    if (const Result<void> committed = files.commit(); !committed)
        return errorOf(committed);

    all.warnings.assign(warnings.begin(), warnings.end());
    all.absentWeights.assign(absent.begin(), absent.end());
    if (!absent.empty())
        all.warnings.push_back(absentWeightsWarning(all.absentWeights));
    if (const std::vector<std::string> others = leftOvers(folder, stem, all); !others.empty())
        all.warnings.push_back(
            "the folder also holds files that are named like parts of an earlier partition: " +
            quotedList(others));
    return all;
}

} // namespace opscope
