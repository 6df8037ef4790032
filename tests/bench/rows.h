#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace opscope::bench {

/// One line of the report.
struct Row {
    std::string work;
    double measured = 0;
    /// 0 for none.
    double target = 0;
    std::string unit;
    std::string remark;
};

using Rows = std::vector<Row>;

struct Inputs {
    /// A model that is not there gets no rows.
    std::filesystem::path models;
    /// Reference cases, whose walks are timed.
    std::filesystem::path walks;
    /// Generated: transformers of 10,000 and 100,000 nodes, and a model with 1 GB of inline weights.
    std::filesystem::path smaller;
    std::filesystem::path larger;
    std::filesystem::path heavy;
    int dotSeconds = 0;
    /// Another build of the program, such as the last release; may be empty.
    std::filesystem::path peer;
    /// That of tests/environment.yml; may be empty.
    std::filesystem::path python;

    std::filesystem::path model(const std::string& name) const { return models / (name + ".onnx"); }
};

/// Measured within this process, by Google Benchmark.
Rows coreRows(const Inputs& inputs);
/// Measured from outside: the command line, and the window through its driver.
Rows processRows(const Inputs& inputs);
/// Structural patterns, the library and near misses.
Rows patternRows(const Inputs& inputs);
/// Proposals from marks, against the time of loading.
Rows proposalRows(const Inputs& inputs);
/// Finding repeated blocks, against the time of loading and against a tenth of the nodes.
Rows blockRows(const Inputs& inputs);
/// Costs, problems and tensor statistics.
Rows measureRows(const Inputs& inputs);
/// Shape inference, against ONNX Runtime's symbolic_shape_infer and against a tenth of the nodes.
Rows shapeRows(const Inputs& inputs);
/// Comparing two models, against the time of loading and against a tenth of the nodes.
Rows compareRows(const Inputs& inputs);
/// `run`, against a plain run in ONNX Runtime and against making every value an output.
Rows runRows(const Inputs& inputs);
/// Extracting, partitioning and rewriting.
Rows transformRows(const Inputs& inputs);
/// Commands on models of unusual proportions, at two sizes.
Rows growthRows(const Inputs& inputs);
/// Drawing such models, as a share of the time for llama_80 unfolded.
Rows layoutRows(const Inputs& inputs);
/// The Python package, against loading and against onnxscript's matcher.
Rows pythonRows(const Inputs& inputs);

/// Launching, a key press and matching, as a share of the time that the peer takes. Its window driver must be
/// beside it.
Rows peerRows(const Inputs& inputs);

} // namespace opscope::bench
