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
    library.cpp_flags = blaming_the_request(
        [&] { return cpp_flags_in(library.config.empty() ? Value() : load_toml(library.config).root); });
    // Sanitizers need a build of gavel's own, and debugging information only costs time.
    library.sanitize =
        std::erase_if(library.cpp_flags, [](const std::string& flag) { return flag.starts_with("-fsanitize="); }) > 0;
    std::erase(library.cpp_flags, "-g");
    return library;
}

std::vector<TestProgram> find_test_programs(const fs::path& path, const LibrarySettings& library,
                                            const std::vector<fs::path>& passed_over, const Context& context) {
    std::vector<fs::path> files;
    add_sources_below(path, passed_over, files);
    std::vector<TestProgram> programs;
    for (const fs::path& file : files) {
        const Language* language = context.loader.languages().for_file(file);
        if (!language || !language->for_solutions || !is_file(file)) continue;
        const Strings flags = language->has_extension_of("a.cpp") ? library.cpp_flags : Strings();
        try {
            auto tags = read_tags(file, *language, flags, context);
            if (!tags) continue;
            ProgramSource source{file};
            add_flags(source, flags, library.root);
            source.include_folders.push_back(library.root);
            programs.push_back({std::move(source), std::move(*tags)});
        } catch (const Error& error) {
            append(context.diagnostics, error.faults());
        }
    }
    return programs;
}

}  // namespace gavel
