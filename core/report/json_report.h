#pragma once

#include "core/explain/explain.h"
#include "core/match/census.h"
#include "core/report/alike.h"

/// The JSON of the command line, each on one line and valid UTF-8. docs/command-line.md lists the keys.
namespace opscope {

class ResultTable;

/// What answerJson() tells besides the answer itself.
struct AnswerDetails {
    /// These two are used only for a walk.
    BigCount pathCount;
    std::span<const Path> paths;
    /// None if the matches or paths were not compared.
    AlikeGroups alike;
    /// May be null.
    const ResultTable* rows = nullptr;
};

std::string answerJson(const Answer& answer, std::string_view query, const AnswerDetails& details = {});

std::string explanationJson(const Answer& answer, std::string_view query, const Explanation& explanation);
std::string libraryJson(std::span<const LibraryPattern> library);
std::string censusJson(const Model& model, std::span<const LibraryPattern> library,
                       std::span<const Result<Tally>> tallies);
std::string nodesJson(const Model& model, std::span<const NodeId> nodes);
std::string jsonString(std::string_view bytes);

} // namespace opscope
