#include "app/python/answer_handle.h"
#include "app/python/bindings.h"
#include "app/python/measured_handle.h"
#include "core/base/text.h"
#include "core/graph/encoding.h"
#include "core/io/hand_over.h"
#include "core/io/staged_files.h"
#include "core/platform/host.h"
#include "core/readout/diff_report.h"
#include "core/report/text_report.h"
#include "core/transform/assignment.h"

#include <fmt/format.h>

// Drawing needs Qt, which could not share a process with PySide6's or PyQt's. So the program `opscope` draws.
namespace opscope::python {
namespace {

namespace fs = std::filesystem;
using Arguments = std::vector<std::string>;

constexpr std::uint64_t anyWeights = std::numeric_limits<std::uint64_t>::max();
/// A picture of a model in memory is not worth copying more.
constexpr std::uint64_t mostWeightsForPicture = 256U << 20U;

/// Arguments that have the program load this model, at its sizes.
Arguments argumentsFor(const ModelHandle& self, const fs::path& file) {
    Arguments arguments{file.string()};
    const Given& given = self.model()->inference->given;
    for (const auto& [name, size] : given.sizes)
        arguments.push_back(fmt::format("--dim={}={}", name, size));
    for (const auto& [name, type] : given.inputs)
        arguments.push_back(fmt::format("--input={}={}", name, spellValueType(type)));
    return arguments;
}

HandedOver handedOver(const ModelHandle& self, const fs::path& folder, std::uint64_t mostBytes) {
    return await([&](const Control& control) { return handOver(*self.model(), folder, mostBytes, control); });
}

/// The program has no measurements, and may lack the weights. Then it is told the nodes, and not the query.
bool canAskAgain(const ModelHandle& model, const HandedOver& handed) {
    const Measurements& measured = model.analyses()->measurements();
    return handed.hasWeights && !measured.run && !measured.timing && !measured.data && !measured.statuses;
}

nb::list bytesOf(const Arguments& arguments) {
    nb::list list;
    for (const std::string& argument : arguments)
        list.append(nb::bytes(argument.data(), argument.size()));
    return list;
}

/// One run of `opscope render`.
class Picture {
public:
    explicit Picture(const ModelHandle& model, std::uint64_t mostBytes = mostWeightsForPicture)
        : files_(filesOf(*model.model())),
          handed_(handedOver(model, folder_->path(), mostBytes)),
          arguments_(argumentsFor(model, handed_.file)) {}

    explicit Picture(const AnswerHandle& answer) : Picture(answer.model) {
        if (canAskAgain(answer.model, handed_))
            ask(answer.query->source);
        else if (!answer.isEmpty())
            ask(queryForNodes(answer.items->model(), answer.answer->nodes()));
    }

    explicit Picture(const MatchHandle& match) : Picture(match.whole->model) {
        const bool hasQuery = canAskAgain(match.whole->model, handed_);
        ask(hasQuery ? match.whole->query->source : queryForNodes(match.whole->items->model(), match.nodes));
        if (hasQuery)
            arguments_.push_back("--match=" + (match.place + 1).digits());
        arguments_.emplace_back("--only-matches");
    }

    explicit Picture(const DiffHandle& diff) : Picture(diff.a, anyWeights) {
        otherFolder_ = valueOrRaise(host::TemporaryFolder::make());
        std::ranges::copy(filesOf(*diff.b.model()), std::back_inserter(files_));
        arguments_.push_back("--against=" +
                             handedOver(diff.b, otherFolder_->path(), anyWeights).file.string());
        arguments_.emplace_back("--side-by-side");
    }

    void save(const fs::path& path, const nb::dict& flags) const {
        // The program guards only the files that it reads, which may be copies.
        if (const GuardedModel guard(files_); GuardedModel::objectionTo(path))
            raiseError("cannot write " + printable(path.string()) + ": the model was read from it");
        call(imported("opscope._program", "render"), bytesOf(arguments_), path, flags);
    }

    nb::str text(const char* ending, const char* flag = nullptr) const {
        const fs::path file = folder_->path() / (std::string("picture.") + ending);
        nb::dict flags;
        if (flag != nullptr)
            flags[flag] = true;
        save(file, flags);
        return nb::str(call(nb::cast(file).attr("read_text"), "utf-8"));
    }

private:
    /// In a file, since it may be longer than the system lets an argument be.
    void ask(const std::string& query) {
        const fs::path file = folder_->path() / "query.opq";
        await([&](const Control& /*quick*/) { return saveFile(file, query); });
        arguments_.push_back("--file=" + file.string());
    }

    std::shared_ptr<const host::TemporaryFolder> folder_ = valueOrRaise(host::TemporaryFolder::make());
    /// Two models that are compared may have one name.
    std::shared_ptr<const host::TemporaryFolder> otherFolder_;
    std::vector<fs::path> files_;
    HandedOver handed_;
    Arguments arguments_;
};

template <typename Handle>
void defineRender(nb::class_<Handle> type, const char* what) {
    type.def(
        "render",
        [](const Handle& self, const fs::path& path, const nb::kwargs& flags) {
            Picture(self).save(path, flags);
        },
        "path"_a, "flags"_a,
        nb::sig("def render(self, path: str | os.PathLike[str], **flags: object) -> None"),
        fmt::format(
            "Draws {} as .svg, .png, .pdf, .html or .dot.\n\n"
            "The keywords are the flags of `opscope render`: `render('a.pdf', fit='slide', dark=True)`.",
            what)
            .c_str());
}

nb::str answerHtml(const AnswerHandle& self) {
    // Beyond these, the page of the open groups takes megabytes of the notebook.
    constexpr std::size_t mostNodesInFull = 2000;
    constexpr std::size_t mostMatchedInFull = 300;
    const bool isLarge =
        self.items->model().nodes.size() > mostNodesInFull || self.answer->nodes().size() > mostMatchedInFull;
    const nb::object page =
        self.isEmpty() ? nb::none() : nb::object(Picture(self).text("html", isLarge ? "overview" : nullptr));
    return nb::str(call(imported("opscope._tables", "section"),
                        textsOf(Arguments{countText(*self.answer), self.answer->whyIncomplete()}),
                        self.summary(), page));
}

nb::str diffHtml(nb::pointer_and_handle<DiffHandle> self) {
    const Comparison& comparison = self.p->comparison();
    Arguments sentences{diffCountsText(comparison)};
    for (const Arguments* more : {&comparison.interface, &comparison.renamed, &comparison.warnings})
        sentences.insert(sentences.end(), more->begin(), more->end());
    if (self.p->measured.values)
        sentences.push_back(divergenceText(comparison, *self.p->measured.values));
    nb::list rows;
    for (const Comparison::Region& region : comparison.regions) {
        const Comparison::Place& first = region.places.front();
        nb::dict row;
        row["count"] = region.places.size();
        row["summary"] = textOf(region.summary);
        row["first at"] = textOf(first.a.empty() ? comparison.b->mention(first.b.front()) + " of the second"
                                                 : comparison.a->mention(first.a.front()));
        rows.append(row);
    }
    return nb::str(call(imported("opscope._tables", "section"), textsOf(sentences), tableOf(rows)));
}

Typed<"subprocess.Popen[bytes]"> show(const ModelOrSource& source, const Word& text, const Word& pattern) {
    const ModelHandle model = modelIn(source);
    const std::optional<AnswerHandle> answer =
        text || pattern ? std::optional(AnswerHandle::of(model, queryIn(text, pattern))) : std::nullopt;
    if (!host::hasDisplay())
        raiseError("there is no display to open a window on; render() needs none");
    const auto start = [&](const fs::path& folder) {
        const HandedOver handed = handedOver(model, folder, anyWeights);
        Arguments arguments = argumentsFor(model, handed.file);
        if (answer && canAskAgain(model, handed))
            arguments.push_back(answer->query->pattern.empty() ? "--query=" + answer->query->source
                                                               : "--pattern=" + answer->query->pattern);
        else if (answer && !answer->isEmpty())
            arguments.push_back("--query=" + queryForNodes(*model.model(), answer->answer->nodes()));
        return bytesOf(arguments);
    };
    return call(imported("opscope._program", "open_window"), nb::cpp_function(start));
}

} // namespace

void bindPictures(nb::module_& module, ModelClass& model) {
    defineRender(model, "the model");
    defineRender(classOf<AnswerHandle>(), "the model with the answer lit up");
    defineRender(classOf<MatchHandle>(), "these nodes alone");
    defineRender(classOf<DiffHandle>(), "both models side by side");
    model.def("_repr_svg_", [](const ModelHandle& self) { return Picture(self).text("svg", "overview"); });
    classOf<MatchHandle>().def("_repr_svg_",
                               [](const MatchHandle& self) { return Picture(self).text("svg"); });
    classOf<AnswerHandle>().def("_repr_html_", answerHtml);
    classOf<DiffHandle>().def("_repr_html_", diffHtml);
    module.def(
        "show", show, "model"_a, "query"_a = nb::none(), nb::kw_only(), "pattern"_a = nb::none(),
        "Opens the window on a model, with a query, and gives its process without waiting for its end.\n\n"
        "The window stays open when the interpreter ends.");
}

} // namespace opscope::python
