#include "tests/fuzz/targets.h"

#include "core/base/text.h"
#include "core/check/diagnosis.h"
#include "core/compose/completion.h"
#include "core/compose/draft.h"
#include "core/compose/ppq_writer.h"
#include "core/diagram/given_names.h"
#include "core/diagram/overview.h"
#include "core/diagram/part.h"
#include "core/edit/steps_file.h"
#include "core/elements/statistics.h"
#include "core/graph/display.h"
#include "core/graph/encoding.h"
#include "core/imports/node_data.h"
#include "core/imports/profile.h"
#include "core/imports/tensor_files.h"
#include "core/io/load_model.h"
#include "core/measure/costs.h"
#include "core/operations/find_origins.h"
#include "core/query/lexer.h"
#include "core/query/parser.h"
#include "core/query/printer.h"
#include "core/report/info_report.h"
#include "core/report/json_report.h"
#include "core/report/shape_report.h"
#include "core/suggest/proposals.h"
#include "core/trace/plain_english.h"
#include "core/transform/extract.h"
#include "core/transform/partition.h"
#include "core/transform/rewrite.h"
#include "core/view/view_file.h"
#include "tests/support/files.h"
#include "tests/support/queries.h"

#include <array>
#include <condition_variable>
#include <set>
#include <thread>

namespace opscope::testing {
namespace {

void require(bool promise, const std::string& what) {
    if (!promise)
        throw std::logic_error(what);
}

/// Work may rightly take long. Cancelling it leaves the fuzzer's timeout for what cannot be cancelled.
class Patience {
public:
    Control control() const { return {source_.get_token(), {}}; }

private:
    std::stop_source source_;
    std::jthread timer_{[this](const std::stop_token& done) {
        std::mutex mutex;
        std::unique_lock lock(mutex);
        std::condition_variable_any().wait_for(lock, done, std::chrono::milliseconds(300),
                                               [] { return false; });
        source_.request_stop();
    }};
};

const ModelPtr& sampleModel() {
    static const ModelPtr model = mustLoad(modelPath("awkward/gelu_near_misses"));
    return model;
}

bool fuzzQuery(std::string_view bytes) {
    static const Vocabulary vocabulary = vocabularyOf(*sampleModel());
    const Result<QueryFile> file = decodeQueryFile(bytes);
    if (!file)
        return false;
    const std::string& text = file->query;
    complete(text, text.size() / 2, vocabulary);
    std::ignore = rowsOfPasted(text, Arity::Step, {});
    const Result<Query> query = parseQuery(text);
    if (!query) {
        require(!describe(query.error(), text).empty(), "an error has no text");
        return false;
    }
    const std::string printed = printQuery(*query);
    const Result<Query> again = parseQuery(printed);
    require(again && printQuery(*again) == printed, "the printed query does not parse back: " + printed);
    inPlainEnglish(*query);
    if (query->kind() == QueryKind::Walk)
        queryText(draftOf(*query));
    std::ignore = ppqCallOf(*query, *sampleModel());

    const Patience patience;
    if (const Result<Answer> answer = Answer::run(*sampleModel(), *query, patience.control())) {
        answerJson(*answer, text);
        std::ignore = explain(*answer, *query, text, {.most = 2}, patience.control());
    }
    // The search for proposals runs many queries, so only some inputs get it.
    if (std::hash<std::string_view>()(bytes) % 8 == 0) {
        const std::vector<Mark> marks{{{NodeId(2)}}, {{NodeId(10)}, false, false}};
        std::ignore = proposeChanges(Analyses::of(sampleModel()), *query, marks, patience.control());
    }
    if (checkRule(*query))
        std::ignore = rewrite(sampleModel(), *query, {.once = true}, patience.control());
    return true;
}

bool fuzzPartFile(std::string_view bytes) {
    const Result<PartFile> file = decodePartFile(bytes);
    if (!file)
        return false;
    const std::string encoded = encodePartFile(*file);
    const Result<PartFile> again = decodePartFile(encoded);
    require(again && encodePartFile(*again) == encoded, "the saved rules do not read back: " + encoded);
    const Patience patience;
    const Result<Assignment> assignment = assignBackends(*sampleModel(), *file, patience.control());
    if (!assignment)
        return false;
    if (const Result<Partition> parts = partition(sampleModel(), *assignment, {}, patience.control())) {
        for (std::size_t part = 0; part < parts->parts.size(); ++part)
            require(!fs::path(parts->fileName(part)).has_parent_path(), "a part's file leaves its folder");
    }
    return true;
}

bool fuzzModel(std::string_view bytes) {
    static const Query query =
        mustParse("from not known(inputs[-1].value[0]) or inputs[-1].value != 1 through y.fan_in < 9");
    static const Query rule = mustParse("find {Relu, Add, Mul, Neg}($a, ...) replace Max($a, 0)");
    static const PartFile rules = readPartFile(sourceFile("tests/data/npu.part")).value();
    writeFile(scratchFile("fuzzed.onnx"), bytes);
    const Result<ModelPtr> loaded = loadModel(scratchFile("fuzzed.onnx"));
    if (!loaded)
        return false;
    const Model& model = **loaded;
    shapesJson(model);
    const Architecture architecture(model);
    const Outline& outline = *architecture.modules;
    const auto isSmall = [&](const View& view) {
        return Fit{diagramOf(model, *view.outline, view).boxes.size() < 30};
    };
    for (const Graph& graph : model.graphs) {
        diagramOf(model, outline,
                  {.graph = graph.id, .folding = Folding::initial(model, outline), .hidesQuantizers = true});
        std::ignore = planOverview(model, architecture, Outline::rootOf(graph.id), {}, isSmall);
    }
    architecture.outlineWith(model, {.known = true, .repeated = true});

    const Patience patience;
    std::ignore = Answer::run(model, query, patience.control());
    for (const Value& value : model.values) {
        if (value.tensor)
            std::ignore = statisticsOf(*value.tensor, patience.control());
    }
    // These start further processes, so each input gets one of them.
    switch (std::hash<std::string_view>()(bytes) % 8) {
    case 0: std::ignore = examine(model, patience.control()); break;
    case 1:
        if (const Result<Costs> costs = costsOf(*loaded, patience.control()))
            infoJson(model, breakdownOf(*costs).all, architecture.summary);
        if (!model.values.empty())
            std::ignore = findOrigins(model, model.values.back().name, {}, patience.control());
        break;
    case 2:
        std::ignore =
            saveModel(*loaded, scratchFile("saved.onnx"), {WeightPlace::External}, patience.control());
        break;
    case 3: std::ignore = rewrite(*loaded, rule, {.once = true}, patience.control()); break;
    case 4:
        if (const Result<Assignment> backends = assignBackends(model, rules, patience.control()))
            std::ignore = partition(*loaded, *backends, {}, patience.control());
        break;
    default:
        if (const Result<Extraction> piece = extract(*loaded, model.graphs.back().nodes))
            std::ignore = footprintOf(piece->blueprint);
    }
    return true;
}

bool fuzzView(std::string_view bytes) {
    const Result<SavedView> view = decodeView(bytes, scratchFile(""));
    if (!view)
        return false;
    const Result<SavedView> again = encodeView(*view, scratchFile("")).and_then([](const std::string& text) {
        return decodeView(text, scratchFile(""));
    });
    SavedView expected = *view;
    // Links in the path are followed on writing.
    expected.model = again ? again->model : expected.model;
    require(again && *again == expected, "a view does not survive being written");

    static const ModelPtr model = mustLoad(modelPath("resnet_small"));
    static const Architecture architecture(*model);
    Referrer referrer(*model, *architecture.modules);
    Missing missing;
    View shown = view->overview ? unplannedOverview(*model, architecture, Outline::rootOf(mainGraphId),
                                                    view->overview->page, view->overview->coarseness)
                                : View{.outline = architecture.modules};
    shown.folding = foldingIn(*shown.outline, view->overview ? view->overview->folding : view->folding,
                              referrer, missing);
    shown.hidesShapeArithmetic = view->hidesShapeArithmetic;
    shown.retouches = std::make_shared<const Retouches>(retouchesIn(view->retouches, referrer, missing));
    missingNotice(missing, 3);
    std::vector<Item> selection;
    for (const Reference& selected : view->selection) {
        if (const std::optional<Referent> referent = referrer.find(selected))
            selection.push_back(itemOf(*shown.outline, *referent));
    }
    for (const View& drawn : {shown, partOf(*shown.outline, shown, selection).value_or(shown)})
        givenNamesIn(diagramOf(*model, *drawn.outline, drawn), *drawn.outline, drawn.retouches,
                     {.isClean = true});
    return true;
}

fs::path fileOf(std::string_view bytes) {
    writeFile(scratchFile("fuzzed"), bytes);
    return scratchFile("fuzzed");
}

void requireWhole(const FiledTensor& filed) {
    const Tensor& tensor = filed.tensor;
    const auto* strings = std::get_if<Tensor::Strings>(&tensor.storage);
    require(strings != nullptr ? strings->size() == tensor.elementCount()
                               : std::get<Tensor::Bytes>(tensor.storage).size() ==
                                     byteCount(tensor.element, tensor.elementCount()),
            "a tensor's elements do not fill its shape");
}

bool fuzzTensorFile(std::string_view bytes) {
    return readTensorFile(fileOf(bytes)).map(requireWhole).has_value();
}

bool fuzzTensorSet(std::string_view bytes) {
    const Result<std::vector<FiledTensor>> tensors = readTensorSet(fileOf(bytes));
    if (tensors)
        std::ranges::for_each(*tensors, requireWhole);
    return tensors.has_value();
}

const Model& measuredModel() {
    static const ModelPtr model = mustLoad(sourceFile("tests/data/imports/measured_model.bin"));
    return *model;
}

bool fuzzProfile(std::string_view bytes) {
    std::ignore = parseRuntimeProfile(bytes);
    const Result<Profile> profile = readProfile(measuredModel(), fileOf(bytes));
    if (!profile)
        return false;
    std::set<NodeId> seen;
    for (const Kernel& kernel : profile->kernels) {
        require(kernel.microseconds >= 0 && std::ranges::is_sorted(kernel.nodes), "a kernel is malformed");
        for (const NodeId node : kernel.nodes)
            require(measuredModel()[node].graph == mainGraphId && seen.insert(node).second,
                    "a node is in two kernels, or not in the main graph");
    }
    return true;
}

bool fuzzNodeData(std::string_view bytes) {
    const Result<NodeData> data = readNodeData(measuredModel(), fileOf(bytes));
    if (!data)
        return false;
    std::set<std::string> names;
    for (const DataColumn& column : data->columns) {
        require(isWord(column.name) && names.insert(column.name).second,
                "a query cannot name the column " + column.name);
        require(column.ofNodes.size() == measuredModel().nodes.size() &&
                    column.ofValues.size() == measuredModel().values.size(),
                "a column lacks cells");
    }
    return true;
}

bool fuzzSteps(std::string_view bytes) {
    Result<std::vector<Edit>> edits = decodeSteps(bytes, "/");
    if (!edits)
        return false;
    const std::string text = encodeSteps(*edits);
    require(encodeSteps(decodeSteps(text).value()) == text, "steps do not come back as they were written");
    // The fuzzer is not to choose files to read.
    std::erase_if(*edits, [](const Edit& edit) { return std::holds_alternative<ReplaceWeight>(edit); });
    static const ModelPtr model = mustLoad(modelPath("awkward/if_outer_scope"));
    for (const Edit& edit : *edits)
        require(!applyEdit(model, edit)
                     .map([](const Edited& edited) { return edited.summary.empty(); })
                     .value_or(false),
                "an edit has no summary");
    return true;
}

constexpr auto targets = std::to_array<FuzzTarget>({{"query", fuzzQuery, ".opq"},
                                                    {"part", fuzzPartFile, ".part"},
                                                    {"view", fuzzView, ".opv"},
                                                    {"steps", fuzzSteps, ".opsteps"},
                                                    {"model", fuzzModel, ".onnx"},
                                                    {"npy", fuzzTensorFile, ".npy"},
                                                    {"pb", fuzzTensorFile, ".pb"},
                                                    {"npz", fuzzTensorSet, ".npz"},
                                                    {"profile", fuzzProfile, ".json"},
                                                    {"data", fuzzNodeData, ".json"},
                                                    {"csv", fuzzNodeData, ".csv"}});

} // namespace

std::vector<fs::path> FuzzTarget::seeds() const {
    // Changes to a larger file mostly hit its weights, and each run is slow.
    constexpr std::uintmax_t largest = 8000;
    std::vector<fs::path> paths;
    for (const char* folder : {"resources", "tests"}) {
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(sourceFile(folder))) {
            if (entry.path().extension() == ending && entry.file_size() <= largest)
                paths.push_back(entry.path());
        }
    }
    std::ranges::sort(paths);
    return paths;
}

std::span<const FuzzTarget> fuzzTargets() {
    return targets;
}

} // namespace opscope::testing
