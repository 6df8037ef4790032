#pragma once

#include "app/options/measure_options.h"
#include "app/options/query_options.h"

/// What the program does without a subcommand.
namespace opscope {

struct WindowOptions {
    /// Models, an .opq file and a .part file, in any order.
    std::vector<std::string> files;
    QueryOptions query;
    SizeOptions sizes;
    MeasureFlags measures;
    /// These two are for Python's opscope.show(). The end of standard error tells it that the window is open.
    bool closesErrors = false;
    /// The one file is a copy in a folder of its own, which the window removes.
    bool isTemporary = false;

    bool given() const {
        return !files.empty() || query.given() || !sizes.sizes.empty() || !sizes.inputs.empty() ||
               measures.describesRun() || !measures.options().value_or(MeasureOptions()).isEmpty();
    }
};

void addWindowOptions(CLI::App& program, WindowOptions& options);

/// Qt wants the program's own name.
ExitStatus runWindow(const WindowOptions& options, char* program);

} // namespace opscope
