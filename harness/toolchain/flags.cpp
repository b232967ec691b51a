#include "toolchain/flags.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <cctype>

#include "base/files.hpp"

namespace gavel {
namespace {

/// The value of the option at `position`, joined to it or in the next word. Moves to the last word that it takes.
std::optional<std::string> take_value(const Strings& flags, std::size_t& position, std::string_view option) {
    const std::string& flag = flags[position];
    if (!flag.starts_with(option)) return std::nullopt;
    if (flag.size() > option.size()) return flag.substr(option.size());
    return position + 1 < flags.size() ? std::optional(flags[++position]) : std::nullopt;
}

/// No shell expands the tilde of -I~/lib.
fs::path path_from(const fs::path& base, const std::string& given) {
    return given.starts_with("~/") ? fs::path(environment_variable("HOME") + given.substr(1)) : base / given;
}

void add_include_folder(ProgramSource& source, const fs::path& given, bool is_system) {
    const fs::path folder = full_path(given);
    source.include_folders.push_back(folder);
    if (is_system) source.system_include_folders.push_back(folder);
}

bool take_include_flag(const Strings& flags, std::size_t& position, const fs::path& base, ProgramSource& source) {
    for (const std::string_view option : {"-I", "-iquote", "--include-directory=", "-isystem", "-idirafter"}) {
        const auto folder = take_value(flags, position, option);
        if (!folder) continue;
        add_include_folder(source, path_from(base, *folder), option == "-isystem" || option == "-idirafter");
        return true;
    }
    if (flags[position] != "-include" || position + 1 == flags.size()) return false;
    // One that is not here is looked for as an #include would be.
    const std::string& header = flags[++position];
    source.forced_includes.push_back(is_file(path_from(base, header)) ? full_path(path_from(base, header))
                                                                      : fs::path(header));
    return true;
}

/// The length of the longest of the language's patterns that matches. The flag itself outranks them all.
std::size_t claim_on(const Language& language, const std::string& flag) {
    if (contains(language.flag_patterns, flag)) return SIZE_MAX;
    std::size_t longest = 0;
    for (const std::string& pattern : language.flag_patterns)
        if (::fnmatch(pattern.c_str(), flag.c_str(), 0) == 0) longest = std::max(longest, pattern.size());
    return longest;
}

bool belongs_to(const Language& language, const std::string& flag, const Languages& languages) {
    const std::size_t own = claim_on(language, flag);
    return std::none_of(languages.all().begin(), languages.all().end(),
                        [&](const Language& other) { return claim_on(other, flag) > own; });
}

/// A program's flags, with -D and -U taken out of them.
struct SplitFlags {
    Strings plain;
    Macros macros{{"ONLINE_JUDGE", std::nullopt}};
};

SplitFlags split_flags(const Language& language, const Program& program) {
    Strings flags = program.base_flags.value_or(language.flags);
    if (program.sanitize) append(flags, language.sanitize_flags);
    append(flags, program.flags);
    // Nothing is known of the flags of such a compiler.
    if (language.flag_patterns.empty() && contains(language.compile, "{flags}")) return {flags};
    SplitFlags split;
    for (std::size_t i = 0; i < flags.size(); ++i) {
        if (const auto macro = take_value(flags, i, "-D")) {
            const std::size_t sign = macro->find('=');
            split.macros[macro->substr(0, sign)] =
                sign == std::string::npos ? std::nullopt : std::optional(macro->substr(sign + 1));
        } else if (const auto name = take_value(flags, i, "-U")) {
            split.macros.erase(*name);
            // The C preprocessor has macros of its own.
            if (language.local_headers) split.plain.push_back("-U" + *name);
        } else {
            split.plain.push_back(flags[i]);
        }
    }
    return split;
}

bool is_identifier(const std::string& name) {
    const auto is_part = [](unsigned char c) { return std::isalnum(c) || c == '_'; };
    return !name.empty() && std::ranges::all_of(name, is_part);
}

}  // namespace

void add_flags(ProgramSource& source, const Strings& flags, const fs::path& base) {
    for (std::size_t i = 0; i < flags.size(); ++i)
        if (!take_include_flag(flags, i, base, source)) source.flags.push_back(flags[i]);
}

bool holds_installed_packages(const fs::path& folder) {
    const auto is_record = [](const fs::path& entry) {
        return entry.extension() == ".dist-info" || entry.extension() == ".egg-info";
    };
    return folder.is_absolute() && !is_file(folder / "pyproject.toml") && !is_file(folder / "setup.py") &&
           std::ranges::any_of(list_folder(folder), is_record);
}

void add_search_path(ProgramSource& source, const Language& language) {
    append(source.include_folders, language.library.include_folders);
    append(source.system_include_folders, language.library.system_include_folders);
    append(source.forced_includes, language.library.forced_includes);
    for (const std::string& variable : language.search_variables)
        for (const std::string& folder : split(environment_variable(variable.c_str()), ':'))
            if (!holds_installed_packages(folder))
                if (!folder.empty()) add_include_folder(source, folder, variable != "CPATH");
}

Strings flags_for(const Language& language, const Strings& flags, const Languages& languages) {
    if (language.flag_patterns.empty()) return flags;
    Strings own;
    bool is_own = true;
    for (const std::string& flag : flags) {
        // Any other word is the value of the flag before it.
        if (flag.starts_with('-')) is_own = belongs_to(language, flag, languages);
        if (is_own) own.push_back(flag);
    }
    return own;
}

Macros macros_of(const Language& language, const Program& program) {
    return split_flags(language, program).macros;
}

Strings define_flags(const Macros& macros, const Strings& pattern) {
    Strings flags;
    for (const auto& [name, value] : macros) {
        for (const std::string& word : pattern) {
            if (contains(word, "{macro}"))
                flags.push_back(replace_all(word, "{macro}", value ? name + "=" + *value : name));
            else if (is_identifier(name))
                flags.push_back(replace_all(replace_all(word, "{name}", name), "{value}", value.value_or("true")));
        }
    }
    return flags;
}

Strings compile_flags(const Language& language, const Program& program) {
    SplitFlags split = split_flags(language, program);
    append(split.plain, define_flags(split.macros, language.define_flag));
    return split.plain;
}

}  // namespace gavel
