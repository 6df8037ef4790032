#include "app/cli/self_description.h"
#include "app/cli/subcommand.h"
#include "app/cli/window_command.h"
#include "app/console/interruption.h"
#include "core/base/text.h"
#include "core/io/load_model.h"
#include "core/platform/host.h"

namespace opscope {
namespace {

std::string programExamples() {
    std::string text = R"(Examples:
  opscope model.onnx
  opscope model.onnx -q "from Conv through Relu | Add to Conv"
)";
    for (const Subcommand* subcommand : Subcommand::all())
        text += std::string("  ") + subcommand->description().typicalUse + '\n';
    return text + "\nExit status: 0 done or found, 1 nothing found, 2 an error.";
}

ExitStatus run(int argc, char** argv) {
    CLI::App app("Opscope explores ONNX graphs and answers questions about their structure.\n"
                 "Without a subcommand it opens the window.",
                 "opscope");
    app.set_version_flag("--version", "opscope " OPSCOPE_VERSION " (ONNX " + onnxVersion() + ")");
    app.require_subcommand(0, 1);
    std::map<std::string, Subcommand::Runner> runners;
    for (const Subcommand* subcommand : Subcommand::all())
        runners[subcommand->description().name] = subcommand->addTo(app);
    WindowOptions window;
    addWindowOptions(app, window);
    app.footer(programExamples());

    // These two are for the build and for shells. The words of an unfinished command would not parse.
    if (const std::string_view first = argc > 1 ? argv[1] : ""; first == "--man" || first == "--complete") {
        Report report;
        report.output = first == "--man" ? manPage(app) : completions(app, {argv + 2, argv + argc});
        return report.print();
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        if (error.get_exit_code() != 0)
            return Report().fail(printable(error.what()) + "\nRun with --help to see the options.").print();
        app.exit(error);
        return ExitStatus::Done;
    }
    if (app.get_subcommands().empty())
        return runWindow(window, argv[0]);
    if (window.given())
        return Report().fail("the subcommand comes first, then its files and options").print();
    return runners.at(app.get_subcommands().front()->get_name())(argv[0]);
}

} // namespace
} // namespace opscope

int main(int argc, char** argv) {
    opscope::host::surviveFileSizeLimit();
    try {
        const opscope::ExitStatus status = opscope::run(argc, argv);
        opscope::endIfInterrupted();
        return static_cast<int>(status);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "opscope: error: %s\n", error.what());
        return static_cast<int>(opscope::ExitStatus::Error);
    }
}
