#include "library/tags.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "sandbox/process.hpp"
#include "toolchain/source_lines.hpp"
#include "toolchain/toolchain.hpp"

namespace gavel {
namespace {

struct Tag {
    std::string value;
    int line = 0;
};

using Tags = std::map<std::string, Tag>;

bool is_macro_tag(const std::string& name) {
    return contains({"PROBLEM", "ERROR", "TLE", "MLE", "IGNORE", "STANDALONE"}, name);
}

Tags tags_in_comments(const std::string& text) {
    Tags tags;
    int number = 0;
    for (const std::string& line : split_lines(text)) {
        ++number;
        for (const std::string_view mark : {"competitive-verifier:", "verification-helper:", "verify-helper:"}) {
            const std::size_t at = line.find(mark);
            Strings words = split_words(at == std::string::npos ? "" : line.substr(at + mark.size()));
            if (!words.empty() && words.back() == "*/") words.pop_back();
            if (!words.empty()) tags[words[0]] = {join({words.begin() + 1, words.end()}, " "), number};
        }
    }
    return tags;
}

/// The macros that the source's own directives leave defined, as `#define` lines.
std::string defined_macros(const std::vector<SourceLine>& lines, const fs::path& source, const Language& language,
                           const Strings& flags, const Context& context) {
    std::string directives;
    for (const SourceLine& line : lines) {
        const Strings words = line.directive();
        if (nesting_change(line) != 0 || is_else(line) ||
            (!words.empty() && (words[0] == "define" || words[0] == "undef")))
            directives += line.code + '\n';
    }
    const TemporaryFolder folder = context.cache.make_temporary_folder();
    const fs::path file = folder.path() / ("macros." + language.extensions.front());
    write_private_file(file, *Blob::from_bytes(directives).open());
    Strings command{value_or_throw(find_toolchain(language, &context.cache)).tools.at(language.compile.front()), "-dM",
                    "-E", "-w", file};
    for (const std::string& flag : flags) {
        if (flag.starts_with("-D") || flag.starts_with("-std=") || flag.starts_with("--std=")) command.push_back(flag);
    }
    const ToolResult result = run_tool(command);
    if (!result.succeeded)
        throw RequestError("the conditions around its tags cannot be read: " + result.errors,
                           "write the tags as competitive-verifier comments", source);
    return result.output;
}

Tags tags_in_macros(const std::string& text, const fs::path& source, const Language& language, const Strings& flags,
                    const Context& context) {
    Tags tags;
    const auto read = [&](const std::vector<SourceLine>& lines) {
        int depth = 0, number = 1;
        bool is_conditional = false;
        for (const SourceLine& line : lines) {
            const Strings words = line.directive();
            depth += nesting_change(line);
            if (words.size() > 1 && is_macro_tag(words[1]) && (words[0] == "define" || words[0] == "undef")) {
                tags[words[1]] = {replace_all(join({words.begin() + 2, words.end()}, ""), "\"", ""), number};
                is_conditional |= depth > 0 || words[0] == "undef";
            }
            number += std::ranges::count(line.text, '\n');
        }
        return is_conditional;
    };
    const std::vector<SourceLine> lines = split_source_lines(text);
    if (!read(lines) || (!tags.contains("PROBLEM") && !tags.contains("STANDALONE"))) return tags;
    const Tags written = std::exchange(tags, {});
    read(split_source_lines(defined_macros(lines, source, language, flags, context)));
    for (auto& [name, tag] : tags) tag.line = written.contains(name) ? written.at(name).line : 0;
    return tags;
}

}  // namespace

std::optional<ProgramTags> read_tags(const fs::path& source, const Language& language, const Strings& flags,
                                     const Context& context) {
    const std::string text = read_text_file(source);
    if (!contains_any(text, {"PROBLEM", "STANDALONE", "LOCALCASE"})) return std::nullopt;
    Tags tags = tags_in_comments(text);
    if (language.local_headers && !tags.contains("PROBLEM") && !tags.contains("STANDALONE"))
        tags.merge(tags_in_macros(text, source, language, flags, context));
    const auto number = [&](const std::string& name) -> std::optional<double> {
        if (!tags.contains(name)) return std::nullopt;
        const auto value = to_number(replace_all(tags[name].value, "\"", ""));
        if (!value || *value <= 0 || *value > 1e6)
            throw RequestError(fmt::format("{} is '{}', which is no positive number", name, tags[name].value),
                               "write it as 1e-6 or 10", source, tags[name].line);
        return value;
    };
    ProgramTags found{
        .is_standalone = tags.contains("STANDALONE"),
        .is_ignored = tags.contains("IGNORE") || (tags.contains("IGNORE_IF_GCC") && language.local_headers)};
    if (tags.contains("PROBLEM")) found.url = tags["PROBLEM"].value;
    if (tags.contains("LOCALCASE") && found.url.empty())
        found.local_tests = (source.parent_path() / tags["LOCALCASE"].value).lexically_normal();
    if (found.url.empty() && found.local_tests.empty() && !found.is_standalone) return std::nullopt;
    if (found.is_ignored) return found;
    found.tolerance = number("ERROR");
    if (const auto seconds = number("TLE")) found.time_limit = from_seconds(*seconds);
    if (const auto megabytes = number("MLE")) found.memory_limit = static_cast<std::uint64_t>(*megabytes * mib);
    return found;
}

}  // namespace gavel
