#include "app/cli/self_description.h"

#include "core/platform/program_folders.h"
#include "core/query/library.h"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

namespace opscope {
namespace {

constexpr const char* manPageEnd = R"(.SH FILES
.TP
.I ~/.local/share/opscope
Your own patterns and lessons, and unsaved work that is kept against a crash.
.TP
.I ~/.config/Opscope/Opscope.conf
The window's settings.
.SH SEE ALSO
The manual, with the query language, is in
.I share/doc/opscope
under the prefix that Opscope is installed in.
)";

/// As whole lines, none of which roff takes for a request.
std::string roff(const std::string& text) {
    std::string lines = "\\&";
    for (const char letter : text) {
        switch (letter) {
        case '\\': lines += "\\e"; break;
        case '-': lines += "\\-"; break;
        case '\'': lines += "\\(aq"; break;
        case '\n': lines += "\n\\&"; break;
        default: lines += letter;
        }
    }
    return lines + '\n';
}

std::vector<std::string> flagsOf(const CLI::Option& option) {
    std::vector<std::string> flags;
    for (const std::string& name : option.get_snames())
        flags.push_back("-" + name);
    for (const std::string& name : option.get_lnames())
        flags.push_back("--" + name);
    return flags;
}

bool takesValue(const CLI::Option& option) {
    return option.get_items_expected_max() > 0;
}

std::string valueName(const CLI::Option& option) {
    const std::string name =
        option.get_option_text().empty() ? option.get_type_name() : option.get_option_text();
    return name.substr(0, name.find(':'));
}

bool isListed(const CLI::Option* option) {
    return !option->get_group().empty();
}

std::string optionsAndExamples(const CLI::App& command) {
    std::string text;
    for (const CLI::Option* option : command.get_options(isListed)) {
        if (option == command.get_help_ptr() && command.get_parent() != nullptr)
            continue;
        std::string heading =
            option->get_positional() ? option->get_name() : CLI::detail::join(flagsOf(*option), ", ");
        if (!option->get_positional() && takesValue(*option))
            heading += " " + valueName(*option);
        text += ".TP\n.B " + roff(heading) + roff(option->get_description());
    }
    return text + ".PP\n.nf\n" + roff(command.get_footer()) + ".fi\n";
}

std::vector<std::string> valuesFor(const CLI::Option& option) {
    std::vector<std::string> values;
    if (option.check_lname("pattern")) {
        for (const LibraryPattern& pattern : readLibrary(patternFolders()))
            values.push_back(pattern.name);
    } else if (valueName(option).find('|') != std::string::npos) {
        values = CLI::detail::split(valueName(option), '|');
    }
    return values;
}

std::vector<std::string> candidatesFor(const CLI::App& program, std::span<char* const> words) {
    const CLI::App* command = &program;
    std::vector<std::string> candidates;
    for (const CLI::App* subcommand : program.get_subcommands({})) {
        if (words.size() == 1)
            candidates.push_back(subcommand->get_name());
        else if (subcommand->get_name() == words.front())
            command = subcommand;
    }
    for (const CLI::Option* option : command->get_options(isListed)) {
        const std::vector<std::string> flags = flagsOf(*option);
        if (words.size() > 1 && takesValue(*option) && std::ranges::count(flags, words[words.size() - 2]) > 0)
            return valuesFor(*option);
        if (*words.back() == '-')
            candidates.insert(candidates.end(), flags.begin(), flags.end());
    }
    return candidates;
}

} // namespace

std::string manPage(const CLI::App& program) {
    std::string page =
        ".TH OPSCOPE 1 \"\" \"Opscope " OPSCOPE_VERSION "\"\n"
        ".SH NAME\nopscope \\- explore ONNX graphs\n"
        ".SH SYNOPSIS\n.B opscope\n[FILE...] [OPTIONS]\n.br\n.B opscope\nSUBCOMMAND MODEL [OPTIONS]\n"
        ".SH DESCRIPTION\n" +
        roff(program.get_description()) + optionsAndExamples(program) + ".SH SUBCOMMANDS\n";
    for (const CLI::App* command : program.get_subcommands({}))
        page += fmt::format(".SS opscope {}\n{}{}", command->get_name(),
                            roff(command->get_description() + "."), optionsAndExamples(*command));
    return page + manPageEnd;
}

std::string completions(const CLI::App& program, std::span<char* const> words) {
    std::string lines;
    if (words.empty())
        return lines;
    for (const std::string& candidate : candidatesFor(program, words)) {
        if (candidate.starts_with(words.back()))
            lines += candidate + '\n';
    }
    return lines;
}

} // namespace opscope
