#include "toolchain/commands.hpp"

#include <algorithm>

#include "toolchain/flags.hpp"

namespace gavel {
namespace {

using Placeholders = std::vector<std::pair<std::string_view, Strings>>;

/// A word that is just a placeholder becomes as many words as that has.
Strings expand(const Strings& words, const Placeholders& placeholders) {
    Strings expanded;
    for (const std::string& word : words) {
        const auto whole = std::find_if(placeholders.begin(), placeholders.end(),
                                        [&](const auto& each) { return each.first == word; });
        if (whole != placeholders.end()) {
            append(expanded, whole->second);
            continue;
        }
        std::string& text = expanded.emplace_back(word);
        for (const auto& [name, value] : placeholders)
            if (contains(text, name)) text = replace_all(text, name, join(value, " "));
    }
    return expanded;
}

CommandLine fill_in(const Strings& command, const Language& language, const Toolchain& toolchain,
                    const Program& program, const std::string& scratch, std::uint64_t memory_bytes,
                    Placeholders placeholders) {
    const std::uint64_t heap = memory_bytes - std::min(language.heap_overhead, memory_bytes / 2);
    // A runtime must see its stack end before the kernel does, and the JVM refuses more than 1 GiB.
    const std::uint64_t stack = std::min(memory_bytes, gib) * 15 / 16;
    const Macros macros = macros_of(language, program);
    placeholders.insert(placeholders.end(), {{"{entry}", {program.entry}},
                                             {"{defines}", define_flags(macros, language.run_define_flag)},
                                             {"{scratch}", {scratch}},
                                             {"{heap_mib}", {std::to_string(std::max(heap / mib, std::uint64_t{1}))}},
                                             {"{stack_kib}", {std::to_string(stack / kib)}}});
    CommandLine line{expand(command, placeholders),
                     {"PATH=" + toolchain.search_path, "HOME=" + scratch, "TMPDIR=" + scratch, "LANG=C.UTF-8"}};
    if (const auto tool = toolchain.tools.find(command.front()); tool != toolchain.tools.end())
        line.arguments.front() = tool->second;
    append(line.environment, toolchain.environment);
    if (macros.contains("ONLINE_JUDGE")) line.environment.emplace_back("ONLINE_JUDGE=true");
    append(line.environment, expand(language.environment, placeholders));
    return line;
}

}  // namespace

CommandLine compile_command(const Language& language, const Toolchain& toolchain, const Program& program,
                            const std::string& scratch, const std::string& header_folder) {
    Strings flags = compile_flags(language, program), sources;
    // Sanitizers cannot be linked statically.
    Strings link_flags = program.sanitize ? Strings{} : language.link_flags;
    // A library counts only after the sources that need it.
    for (const std::string& flag : flags)
        if (language.local_headers && flag.starts_with("-l")) link_flags.push_back(flag);
    if (!header_folder.empty()) flags.push_back("-I" + header_folder);
    for (const std::string& source : program.sources) sources.push_back("src/" + source);
    return fill_in(language.compile, language, toolchain, program, scratch, gib,
                   {{"{flags}", flags},
                    {"{link_flags}", link_flags},
                    {"{linker}", program.sanitize ? Strings{} : toolchain.linker_flags},
                    {"{sources}", sources}});
}

CommandLine run_command(const Language& language, const Toolchain& toolchain, const Program& program,
                        const std::string& scratch, const std::string& program_folder, std::uint64_t memory_bytes) {
    return fill_in(language.run, language, toolchain, program, scratch, memory_bytes, {{"{dir}", {program_folder}}});
}

}  // namespace gavel
