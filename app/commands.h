#pragma once

#include "app/query_options.h"

namespace opscope {

struct InfoOptions {
    std::vector<std::string> models;
    bool json = false;
};

struct MatchOptions {
    enum class Format : std::uint8_t { Text, Json, Names, Python, Csv, Count };

    std::vector<std::string> models;
    QueryOptions query;
    Format format = Format::Text;
    std::optional<std::size_t> paths;
};

struct ExplainCommandOptions {
    std::string model;
    QueryOptions query;
    bool json = false;
    std::optional<std::string> node;
    std::size_t most = 100;
};

struct PatternsOptions {
    /// With none, the library is listed.
    std::vector<std::string> models;
    bool json = false;
};

struct RenderOptions {
    std::string model;
    QueryOptions query;
    std::string output;
    bool onlyMatches = false;
    std::optional<std::string> match;
    std::uint32_t context = 0;
    bool unfold = false;
    bool hideShapeArithmetic = false;
    bool eachMatch = false;
    bool contactSheet = false;
    bool steps = false;
    std::optional<std::string> startAt;
    std::size_t most = 100;
    bool hideNames = false;
    bool hideShapes = false;
    bool hideWeights = false;
    bool attributes = false;
    bool leftRight = false;
    bool dark = false;
    bool grey = false;
    bool transparent = false;
    bool legend = false;
    bool caption = false;
    std::optional<double> scale;
};

struct WindowOptions {
    /// A model, an .opq file, or both.
    std::vector<std::string> files;
    QueryOptions query;
};

ExitStatus runInfo(const InfoOptions& options);
ExitStatus runMatch(const MatchOptions& options);
ExitStatus runExplain(const ExplainCommandOptions& options);
ExitStatus runPatterns(const PatternsOptions& options);
/// These two start Qt, which wants the program's own name.
ExitStatus runRender(const RenderOptions& options, char* program);
ExitStatus runWindow(const WindowOptions& options, char* program);

} // namespace opscope
