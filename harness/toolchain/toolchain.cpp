#include "toolchain/toolchain.hpp"

#include <fmt/core.h>
#include <glob.h>
#include <sys/stat.h>

#include <algorithm>

#include "base/files.hpp"
#include "sandbox/process.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/shims.hpp"

namespace gavel {
namespace {

Strings tool_names(const Language& language) {
    Strings names;
    for (const Strings* command : {&language.compile, &language.run})
        if (!command->empty() && !command->front().starts_with('{') && !contains(names, command->front()))
            names.push_back(command->front());
    append(names, language.needs);
    return names;
}

void add_matches(const std::string& pattern, Strings& paths) {
    glob_t found{};
    if (::glob(pattern.c_str(), 0, nullptr, &found) == 0)
        paths.insert(paths.end(), found.gl_pathv, found.gl_pathv + found.gl_pathc);
    ::globfree(&found);
}

/// Only the usual parts of an installation: its root may be a home or project folder with much else in it.
void add_installation(const fs::path& tool, const Language& language, Strings& readable) {
    const fs::path root = tool.parent_path().parent_path();
    const std::string home = environment_variable("HOME");
    readable.push_back(tool);
    if (root == "/" || root == "/usr" || tool.parent_path().filename() != "bin" ||
        (!home.empty() && root == full_path(home)))
        return;
    Strings parts{"bin", "lib", "lib64", "libexec", "include", "pyvenv.cfg", "*-linux-gnu"};
    append(parts, language.toolchain_folders);
    for (const std::string& part : parts) add_matches(root / part, readable);
}

/// Where `pip install --user` puts packages. A run has another HOME, so Python would not find them by itself.
void add_python_user_site(Toolchain& toolchain) {
    std::string base = environment_variable("PYTHONUSERBASE");
    if (base.empty()) base = environment_variable("HOME") + "/.local";
    const std::size_t before = toolchain.readable.size();
    add_matches(full_path(base) / "lib/py*/site-packages", toolchain.readable);
    if (toolchain.readable.size() > before)
        toolchain.environment.push_back("PYTHONUSERBASE=" + full_path(base).native());
}

void add_installed_packages(Toolchain& toolchain) {
    Strings folders = split(environment_variable("PYTHONPATH"), ':');
    std::erase_if(folders, std::not_fn(holds_installed_packages));
    append(toolchain.readable, folders);
    if (!folders.empty()) toolchain.environment.push_back("PYTHONPATH=" + join(folders, ":"));
}

Result<fs::path> find_tool(const std::string& name, const Language& language, Cache* cache) {
    const std::string remedy = fmt::format("install {}, or add the folder of {} to PATH",
                                           language.package.empty() ? name : "the package " + language.package, name);
    const auto found = find_on_path(name);
    if (!found) return failure(fmt::format("{} needs {}, which is not installed", language.title, name), remedy);
    if (language.locate.empty() || !is_shim(*found)) return full_path(*found);
    Result<fs::path> located = follow_shim(*found, language.locate, cache);
    if (located) return located;
    return failure(fmt::format("{} does not lead to a working {}: {}", *found, name, located.error().message), remedy);
}

}  // namespace

Result<Toolchain> find_toolchain(const Language& language, Cache* cache) {
    Toolchain toolchain;
    for (const std::string& name : tool_names(language)) {
        const auto found = find_tool(name, language, cache);
        if (!found) return tl::unexpected(found.error());
        const fs::path real = fs::canonical(*found);
        // A virtual environment is known by the path that its interpreter is started through.
        const bool is_virtual = is_file(found->parent_path().parent_path() / "pyvenv.cfg");
        // A driver such as clang++ is a link to a program that reads its own name.
        const fs::path alias = real.parent_path() / found->filename();
        const fs::path tool = is_virtual ? *found : is_file(alias) && fs::equivalent(alias, real) ? alias : real;
        add_installation(real, language, toolchain.readable);
        if (tool != real) add_installation(tool, language, toolchain.readable);
        toolchain.tools[name] = tool;
        toolchain.search_path += tool.parent_path().native() + ":";
        struct stat status {};
        ::stat(real.c_str(), &status);
        toolchain.identity +=
            fmt::format("{} {} {}.{};", real.native(), status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    }
    toolchain.search_path += "/usr/local/bin:/usr/bin:/bin";
    if (contains(language.compile, "{linker}") && toolchain.search_path.starts_with("/usr/bin:") &&
        is_file("/usr/bin/ld.gold"))
        toolchain.linker_flags = {"-fuse-ld=gold", "-s", "-Wl,--build-id=none"};
    for (const std::string& pattern : language.readable) add_matches(pattern, toolchain.readable);
    if (language.modules == "python") {
        add_python_user_site(toolchain);
        add_installed_packages(toolchain);
    }
    return toolchain;
}

std::string toolchain_version(const Language& language, const Toolchain& toolchain) {
    const Strings names = tool_names(language);
    if (names.empty()) return {};
    Strings command{toolchain.tools.at(names.front())};
    append(command, language.version);
    const ToolResult result = run_tool(command);
    for (const std::string& line : split_lines(result.output + "\n" + result.errors))
        if (line.find_first_of("0123456789") != std::string::npos && !contains(line, "warning"))
            return std::string(trim(line));
    return "unknown version";
}

namespace {

using Placeholders = std::vector<std::pair<std::string_view, Strings>>;

/// A word that is just a placeholder becomes as many words as that has.
Strings expand(const Strings& words, const Placeholders& placeholders) {
    Strings expanded;
    for (const std::string& word : words) {
        const auto whole = std::ranges::find_if(placeholders, [&](const auto& each) { return each.first == word; });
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
                            const std::string& scratch, const Strings& header_flags) {
    Strings flags = compile_flags(language, program), sources;
    // Sanitizers cannot be linked statically.
    Strings link_flags = program.sanitize ? Strings{} : language.link_flags;
    // A library counts only after the sources that need it.
    for (const std::string& flag : flags)
        if (language.local_headers && flag.starts_with("-l")) link_flags.push_back(flag);
    append(flags, header_flags);
    for (const std::string& source : program.sources) sources.push_back("src/" + source);
    Strings linker_flags = program.sanitize ? Strings{} : toolchain.linker_flags;
    if (contains(program.flags, "-g")) std::erase(linker_flags, "-s");
    return fill_in(
        language.compile, language, toolchain, program, scratch, gib,
        {{"{flags}", flags}, {"{link_flags}", link_flags}, {"{linker}", linker_flags}, {"{sources}", sources}});
}

CommandLine run_command(const Language& language, const Toolchain& toolchain, const Program& program,
                        const std::string& scratch, const std::string& program_folder, std::uint64_t memory_bytes) {
    return fill_in(language.run, language, toolchain, program, scratch, memory_bytes, {{"{dir}", {program_folder}}});
}

}  // namespace gavel
