#include "library/library.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "formats/documents.hpp"
#include "toolchain/flags.hpp"

namespace gavel {
namespace {

/// Those of the first environment for GCC, or else of the first. Without any, the verifiers use C++17.
Strings cpp_flags_in(const Value& config) {
    const std::vector<Value>& environments = config["languages"]["cpp"]["environments"].items();
    const auto is_gcc = [](const Value& each) { return !contains(each["CXX"].text_or(""), "clang"); };
    const auto gcc = std::ranges::find_if(environments, is_gcc);
    const Strings flags = environments.empty()
                              ? Strings()
                              : (gcc != environments.end() ? *gcc : environments.front())["CXXFLAGS"].words();
    return flags.empty() ? Strings{"-std=c++17"} : flags;
}

Strings flags_for(const Language* language, const LibrarySettings& library) {
    return language && language->has_extension_of("a.cpp") ? library.cpp_flags : Strings();
}

void add_sources_below(const fs::path& path, const std::vector<fs::path>& passed_over, std::vector<fs::path>& files) {
    if (!is_folder(path)) return files.push_back(path);
    for (const fs::path& entry : list_folder(path)) {
        const bool is_passed_over =
            is_folder(entry) && (fs::is_symlink(entry) || entry.filename() == "node_modules" ||
                                 fs::exists(entry / ".git") || std::ranges::count(passed_over, full_path(entry)) > 0);
        if (!is_passed_over) add_sources_below(entry.lexically_normal(), passed_over, files);
    }
}

}  // namespace

LibrarySettings library_settings(const fs::path& near) {
    LibrarySettings library{fs::current_path()};
    for (fs::path folder = fs::canonical(near); folder.has_relative_path(); folder = folder.parent_path()) {
        if (!fs::exists(folder / ".git") && !is_folder(folder / ".verify-helper") &&
            !is_folder(folder / ".competitive-verifier"))
            continue;
        library.root = folder;
        break;
    }
    for (const char* name : {".competitive-verifier/config.toml", ".verify-helper/config.toml", "config.toml"}) {
        if (library.config.empty() && is_file(library.root / name)) library.config = library.root / name;
    }
    return with_config(library, library.config);
}

LibrarySettings with_config(const LibrarySettings& library, const fs::path& config) {
    Strings flags =
        blaming_the_request([&] { return cpp_flags_in(config.empty() ? Value() : load_toml(config).root); });
    // Sanitizers need a build of gavel's own, and debugging information only costs time.
    const bool sanitize =
        std::erase_if(flags, [](const std::string& flag) { return flag.starts_with("-fsanitize="); }) > 0;
    std::erase(flags, "-g");
    return {library.root, config, flags, sanitize};
}

ProgramSource in_library(ProgramSource source, const LibrarySettings& library, const Languages& languages) {
    const Strings own_flags = std::exchange(source.flags, {});
    add_flags(source, flags_for(languages.for_file(source.path), library), library.root);
    append(source.flags, own_flags);
    source.include_folders.push_back(library.root);
    return source;
}

ProgramSource in_its_library(ProgramSource source, const Languages& languages) {
    const Strings marks{"define PROBLEM", "define STANDALONE", "competitive-verifier:", "verification-helper:"};
    if (!is_file(source.path) || !contains_any(read_file(source.path), marks)) return source;
    LibrarySettings library = library_settings(source.path);
    if (library.config.empty()) library.cpp_flags.clear();
    return in_library(std::move(source), library, languages);
}

std::vector<TestProgram> find_test_programs(const fs::path& path, const LibrarySettings& library,
                                            const std::vector<fs::path>& passed_over, const Context& context) {
    std::vector<fs::path> files;
    add_sources_below(path, passed_over, files);
    std::vector<TestProgram> programs;
    for (const fs::path& file : files) {
        const Language* language = context.loader.languages().for_file(file);
        if (!language || !language->for_solutions || !is_file(file)) continue;
        try {
            if (auto tags = read_tags(file, *language, flags_for(language, library), context))
                programs.push_back({file, std::move(*tags)});
        } catch (const Error& error) {
            append(context.diagnostics, error.faults());
        }
    }
    return programs;
}

}  // namespace gavel
