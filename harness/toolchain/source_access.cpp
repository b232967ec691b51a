#include "toolchain/source_access.hpp"

#include <algorithm>

#include "base/files.hpp"

namespace gavel {
namespace {

constexpr std::size_t max_source_bytes = 16 << 20;

bool has_extension(const fs::path& path, std::string_view extensions) {
    return contains(split_words(extensions), ascii_lower(path.extension().native()));
}

bool is_within_any(const fs::path& real, const std::vector<fs::path>& places) {
    return std::ranges::any_of(
        places, [&](const fs::path& place) { return is_within(real, fs::weakly_canonical(full_path(place))); });
}

/// A solution that is named Stack.java is not what its neighbours mean by `new Stack()`.
bool is_named_like_a_library_type(const fs::path& file) {
    return contains(split_words("Array ArrayList Arrays BitSet Character Collections Console Deque HashMap HashSet "
                                "Integer LinkedList List Long Map Math Pair PriorityQueue Queue Random Scanner Set "
                                "Stack String StringBuilder System Thread TreeMap TreeSet Vector"),
                    file.stem().native());
}

/// A solution that is named bisect.py is not what its neighbours mean by `import bisect`.
bool is_named_like_a_python_library(const fs::path& file) {
    return contains(
        split_words(
            "abc array ast base64 bisect calendar cmath code collections copy ctypes dataclasses datetime decimal "
            "enum fractions functools gc graphlib hashlib heapq io itertools json keyword math numbers numpy operator "
            "os "
            "pprint queue random re resource scipy select signal stat statistics string struct sys threading time "
            "token "
            "traceback types typing"),
        file.stem().native());
}

}  // namespace

bool is_header(const fs::path& file) {
    return has_extension(file, ".h .hh .hpp .hxx .h++ .inc .inl .ipp .tcc .tpp");
}

std::string read_source(const fs::path& file, const ProgramSource& source) {
    const auto provided = source.provided.find(file);
    const Blob content = provided == source.provided.end() ? Blob::from_file(file) : provided->second;
    auto text = content.size() > max_source_bytes
                    ? std::nullopt
                    : fill_constants(decode_text(content.read()), source.constants, max_source_bytes);
    if (!text) throw SubmissionError("a source may be at most 16 MiB", "shorten it", file);
    return std::move(*text);
}

const SourceOutline& SourceAccess::outline(const fs::path& file, const Language& language) {
    if (const auto known = outlines_.find(file); known != outlines_.end()) return known->second;
    try {
        return outlines_[file] = outline_source(read_source(file, {}), language.modules);
    } catch (const Error&) {
        // What cannot be read is nobody's module.
        return outlines_[file] = {.is_program = true};
    }
}

bool SourceAccess::is_entry_point(const fs::path& file, const Language& language) {
    const bool imports_files = language.modules == "python" || language.modules == "javascript";
    if (!imports_files && !outline(file, language).is_program) return false;
    const auto imports_it = [&](const fs::path& other) {
        if (other == file || !is_within(other, file.parent_path()) || !language.has_extension_of(other)) return false;
        const SourceOutline& user = outline(other, language);
        return (imports_files ? user.imported_names : user.used_types).contains(file.stem());
    };
    return file.stem() != "__init__" && std::ranges::none_of(submissions_, imports_it);
}

bool SourceAccess::holds_several_programs(const fs::path& folder, const ProgramSource& source,
                                          const Language& language) {
    const bool is_top = folder == source.boundary;
    int programs = 0;
    for (const fs::path& file : submissions_) {
        if (file.parent_path() != folder) continue;
        if (!language.has_extension_of(file))
            programs += is_top;
        else if (is_top || file == full_path(source.path) || outline(file, language).is_program)
            programs += is_entry_point(file, language);
        if (programs > 1) return true;
    }
    return false;
}

bool SourceAccess::is_in_anothers_folder(const fs::path& file, const fs::path& own, const fs::path& boundary,
                                         const Language& language) {
    const bool own_folder_is_shared = own.parent_path() == boundary;
    return std::ranges::any_of(submissions_, [&](const fs::path& other) {
        const fs::path folder = other.parent_path();
        if (!is_within(file, folder) || is_within(own, folder)) return false;
        const bool is_below_own = is_within(folder, own.parent_path());
        if (is_below_own && !own_folder_is_shared) return false;
        // A folder of modules alone is a package: one's own if it is below, or beside it as src/ and lib/ are.
        const fs::path above = own.parent_path().parent_path();
        const bool is_beside_own = language.modules == "names" ||
                                   (boundary.has_relative_path() && above != boundary && is_within(folder, above) &&
                                    !own_folder_is_shared && own.parent_path().filename() == "src");
        const bool may_be_package = (is_below_own || is_beside_own) && (language.has_extension_of(other));
        return !may_be_package || outline(other, language).is_program;
    });
}

bool SourceAccess::is_in_reach(const fs::path& file, const ProgramSource& source, const Language& language) {
    if (!is_file(file)) return false;
    const fs::path own = full_path(source.path), real = fs::canonical(file);
    if (is_within_any(real, source.forbidden_paths)) return false;
    if (!is_within_any(real, {source.boundary}) && !is_within_any(real, source.include_folders)) return false;

    return !is_in_anothers_folder(file, own, source.boundary, language) &&
           !is_in_anothers_folder(real, fs::weakly_canonical(own), source.boundary, language);
}

bool SourceAccess::may_include(const fs::path& file, const ProgramSource& source, const Language& language) {
    if (source.provided.contains(file)) return true;
    if (!is_in_reach(file, source, language)) return false;
    const fs::path real = fs::canonical(file);
    if (is_header(real)) return true;
    if (!real.has_extension())
        return is_within_any(real, source.include_folders) && contains(Blob::from_file(real).read(4096), "#include");
    return has_extension(real, ".c .cc .cpp .cxx .c++") && may_import(file, source, language);
}

bool SourceAccess::may_import(const fs::path& file, const ProgramSource& source, const Language& language) {
    if (!is_in_reach(file, source, language)) return false;
    const fs::path real = fs::canonical(file);
    if (language.modules == "javascript" && real.extension() == ".json") return true;
    // A link may give any file the name of a source.
    if (!language.local_headers && !language.has_extension_of(real)) return false;
    const bool is_submission = submissions_.contains(file) || submissions_.contains(real);
    // Where the problem supplies the main function, no submission has one.
    if (is_submission && !source.companions.empty()) return false;
    // What one student hands in must not change the programs of the others.
    if (is_submission && file.parent_path() == source.boundary &&
        holds_several_programs(source.boundary, source, language))
        return false;
    return !outline(real, language).is_program ||
           may_import_program(submissions_.contains(file) ? file : real, source, language);
}

bool SourceAccess::may_import_program(const fs::path& file, const ProgramSource& source, const Language& language) {
    if (language.local_headers) return submissions_.empty();
    if (language.modules == "python" && is_named_like_a_python_library(file)) return false;
    const fs::path own = full_path(source.path);
    // An import names its file, but a name in Java may be a coincidence.
    if (language.modules == "names" &&
        (is_named_like_a_library_type(file) || !outline(own, language).used_types.contains(file.stem())))
        return false;
    if (!submissions_.contains(file)) return true;
    // What is listed as a solution is judged as one, and so is a file beside one that is not plainly the main file.
    const bool is_main = contains(Strings{"main", "__main__", "index"}, ascii_lower(own.stem().native()));
    if (!source.boundary.has_relative_path() || (own.parent_path() == source.boundary && !is_main)) return false;
    return !holds_several_programs(file.parent_path(), source, language);
}

}  // namespace gavel
