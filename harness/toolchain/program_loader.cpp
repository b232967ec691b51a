#include "toolchain/program_loader.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "base/display.hpp"
#include "base/files.hpp"
#include "base/resources.hpp"
#include "sandbox/isolation.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/source_outline.hpp"

namespace gavel {
namespace {

bool is_unchanged(const std::string& path, const Value& digest) {
    return is_file(path) && Blob::from_file(path).digest() == digest.text();
}

}  // namespace

Prebuilt::Prebuilt(const fs::path& list) : entries_(parse_json(read_text_file(list), list).at("entries")) {}

std::optional<std::string> Prebuilt::find(const fs::path& source, const Strings& flags) const {
    for (const Value& entry : entries_.items()) {
        std::error_code ignored;
        if (!fs::equivalent(entry.at("source").text(), source, ignored) || entry["flags"].words() != flags) continue;
        const auto& files = entry.at("files").members();
        if (std::ranges::all_of(files, [](const auto& file) { return is_unchanged(file.first, file.second); }) &&
            is_unchanged(entry.at("executable").text(), entry.at("executable_sha256")))
            return entry["executable"].text();
    }
    return std::nullopt;
}

namespace {

constexpr std::size_t max_program_files = 2000;

/// The folder that a program in memory seems to lie in. Nothing can exist below /dev/null.
constexpr const char* memory_folder = "/dev/null/submission";

/// Gives a program in memory the paths by which its files find each other, and nothing on disk.
void place_in_memory_folder(ProgramSource& source) {
    source.boundary = memory_folder;
    source.path = source.files.size() == 1 ? source.boundary / source.files.front().name : source.boundary;
    for (const NamedBlob& file : source.files)
        if (!is_safe_relative_path(file.name) || !fs::path(file.name).has_filename() ||
            !source.provided.emplace(full_path(source.boundary / file.name), file.content).second)
            throw SubmissionError(fmt::format("'{}' cannot name one of its files", file.name),
                                  "give each file its own relative path, without '..'");
}

bool has_scripts(const ProgramSource& source) {
    return source.scripts_allowed && (is_file(source.path / "build") || is_file(source.path / "run"));
}

/// The kernel would take the CR for part of the interpreter's name, and a byte-order mark hides the "#!".
bool is_script_saved_on_windows(const Blob& content) {
    const std::string start = content.read(256);
    return start.starts_with("\xef\xbb\xbf#!") ||
           (start.starts_with("#!") && start.substr(0, start.find('\n')).ends_with('\r'));
}

bool declares_encoding(const std::string& text) {
    const std::string start = text.substr(0, text.find('\n', text.find('\n') + 1));
    return start.starts_with('#') && (contains(start, "coding:") || contains(start, "coding=")) &&
           !contains(ascii_lower(start), "utf");
}

/// The sandbox shows these as they are, so nothing need be copied from them.
bool is_system_folder(const fs::path& folder) {
    const Strings paths = system_paths();
    return std::ranges::any_of(paths, [&](const std::string& path) { return is_within(folder, path); });
}

void require_allowed_language(const ProgramSource& source, const Language& language, const Languages& languages) {
    const auto allows = [&](const std::string& name) {
        const Language* allowed = languages.find(name);
        return allowed && language.is_variant_of(*allowed);
    };
    const Strings& names = source.allowed_languages;
    if (!names.empty() && std::ranges::none_of(names, allows))
        throw SubmissionError(language.title + " is not among the problem's languages", "use " + join(names, " or "));
}

/// Keeps just the files for that language, or else those for a variant of it, or else those for any.
void choose_companions(ProgramSource& source, const Language& language, const Languages& languages) {
    std::string chosen;
    for (const auto& [name, files] : source.companions)
        if (const Language* other = languages.find(name);
            other && language.is_variant_of(*other) && chosen != language.name)
            chosen = name;
    std::erase_if(source.companions, [&](const auto& entry) { return entry.first != chosen; });
}

/// Collects one program's files, and names them for its build.
class FileGatherer {
public:
    FileGatherer(const ProgramSource& source, const Language& language)
        : source_(source),
          language_(language),
          path_(full_path(source.path)),
          is_folder_(source.files.size() > 1 || is_folder(path_)),
          folder_(is_folder_ ? path_ : path_.parent_path()) {}

    Program gather(SourceAccess& access) {
        const std::optional<fs::path> grader = grader_script();
        std::uint64_t own_bytes = 0;
        for (const auto& [file, content] : own_files()) {
            add(grader && file == path_ ? imported_place() : file, content);
            if (source_.max_bytes) own_bytes += content.size();
        }
        if (own_bytes > source_.max_bytes)
            throw SubmissionError(fmt::format("its code takes {}, and the problem allows {}", format_bytes(own_bytes),
                                              format_bytes(source_.max_bytes)),
                                  "shorten it");
        for (const auto& [language, files] : source_.companions)
            for (const NamedBlob& file : files) add(folder_ / file.name, file.content);
        const fs::path main = grader ? *grader : choose_main();
        if (language_.local_headers)
            add_headers(access);
        else if (!language_.modules.empty())
            add_modules(main.parent_path(), access);
        return name_files(main);
    }

private:
    std::optional<fs::path> grader_script() const {
        for (const auto& [language, files] : source_.companions)
            if (std::ranges::count(files, source_.grader_script, &NamedBlob::name) > 0)
                return folder_ / source_.grader_script;
        return std::nullopt;
    }

    /// Where the source goes for a grader to import it.
    fs::path imported_place() {
        fs::path place = folder_ / (source_.module_name + fs::path(source_.grader_script).extension().native());
        origins_[place] = path_;
        return place;
    }

    std::vector<std::pair<fs::path, Blob>> own_files() const {
        std::vector<std::pair<fs::path, Blob>> files;
        files.reserve(source_.files.size());
        for (const NamedBlob& file : source_.files)
            files.emplace_back(full_path(source_.boundary / file.name), file.content);
        if (!files.empty()) return files;
        for (const fs::path& file : is_folder_ ? list_files_below(path_) : std::vector{path_})
            files.emplace_back(file, Blob::from_file(file));
        return files;
    }

    Location origin_of(const fs::path& file) const {
        if (is_within(file, memory_folder)) return Location::labelled(file.lexically_relative(memory_folder));
        return origins_.contains(file) ? origins_.at(file) : file;
    }

    void add_headers(SourceAccess& access) {
        ProgramSource searched = source_;
        std::erase_if(searched.include_folders, is_system_folder);
        append(sources_, add_local_headers(texts_, searched, language_, access));
    }

    void add_modules(const fs::path& folder, SourceAccess& access) {
        for (const auto& [file, place, is_named] : find_modules(texts_, folder, source_, language_, access)) {
            if (origins_.contains(place) && origins_[place] == path_) continue;
            texts_[place] = as_compiler_wants(read_source(file, source_));
            origins_[place] = file;
            if (is_named) sources_.push_back(place);
        }
    }

    std::string as_compiler_wants(const std::string& text) const {
        return language_.utf8_sources && !declares_encoding(text) ? valid_utf8(text) : text;
    }

    void add(const fs::path& file, const Blob& content) {
        if (texts_.size() + data_.size() > max_program_files)
            throw SubmissionError("this program has more than 2000 files", "check that it is the right folder", path_);
        const bool is_source = language_.has_extension_of(file) || (file == path_ && !language_.extensions.empty());
        const bool is_text = is_source || is_script_saved_on_windows(content) || !source_.constants.empty() ||
                             (language_.local_headers && contains(file.extension().native(), ".h"));
        if (is_source && std::ranges::count(sources_, file) == 0) sources_.push_back(file);
        if (!is_text || contains(content.read(4), "\177ELF")) {
            data_[file] = content;
            return;
        }
        if (content.path() != file) source_.provided[file] = content;
        texts_[file] = as_compiler_wants(read_source(file, source_));
    }

    fs::path choose_main() const {
        if (sources_.empty()) return is_folder_ ? path_ / "run" : path_;
        if (!source_.files.empty() && source_.entry.empty()) return sources_.front();
        for (const std::string& stem :
             {ascii_lower(fs::path(source_.entry).stem().native()), std::string("__main__"), std::string("main")})
            for (const fs::path& file : sources_)
                if (ascii_lower(file.stem().native()) == stem) return file;
        // A helper may have an entry point too, for its own test, but then another file uses it.
        std::vector<fs::path> programs;
        std::set<std::string> used;
        for (const fs::path& file : sources_) {
            if (sources_.size() == 1 || !texts_.contains(file)) break;
            SourceOutline outline = outline_source(texts_.at(file), language_.modules);
            if (outline.is_program) programs.push_back(file);
            outline.imported_names.merge(outline.used_types);
            outline.imported_names.erase(file.stem());
            used.merge(outline.imported_names);
        }
        std::stable_partition(programs.begin(), programs.end(),
                              [&](const fs::path& file) { return !used.contains(file.stem()); });
        return programs.empty() ? sources_.front() : programs.front();
    }

    /// The deepest folder that holds everything, so that relative includes work in the build as they do here.
    fs::path common_root() const {
        fs::path root = folder_;
        for (const auto& [file, text] : texts_)
            while (!is_within(file, root)) root = root.parent_path();
        // A header may be named from a folder above all of the files, as in -I.. with <lib/x.h>.
        for (const fs::path& given : source_.include_folders)
            if (language_.local_headers && texts_.size() > 1 && is_within(root, full_path(given)))
                root = full_path(given);
        return root;
    }

    /// A lone source loses its name, so that equal sources share a build and no name is mistaken for an option.
    std::string name_of(const fs::path& file, const fs::path& root) const {
        fs::path name = file.lexically_relative(root);
        const bool is_source = std::ranges::count(sources_, file) > 0;
        if (is_source && language_.java_naming) {
            const JavaNames names = find_java_names(texts_.at(file));
            if (sources_.size() == 1) return names.file_stem + ".java";
            return names.has_public_class ? name.replace_filename(names.file_stem + ".java") : name;
        }
        // A module may import the main file by its name.
        if (file == path_ && is_source && sources_.size() == 1 && origins_.empty() &&
            !texts_.contains(folder_ / ("program" + file.extension().native())))
            name.replace_filename("program" + (language_.has_extension_of(file) ? ascii_lower(file.extension().native())
                                                                                : "." + language_.extensions.front()));
        return name;
    }

    Strings include_flags(const fs::path& root) const {
        Strings flags;
        const std::vector<fs::path>& system = source_.system_include_folders;
        for (const fs::path& given : source_.include_folders) {
            const fs::path folder = full_path(given);
            const std::string option = std::ranges::count(system, given) == 0 ? "-I" : "-isystem";
            const bool used = std::ranges::any_of(
                texts_, [&](const auto& file) { return file.first != path_ && is_within(file.first, folder); });
            if (is_system_folder(folder))
                flags.push_back(option + folder.native());
            else if (used)
                flags.push_back(option + "src/" + folder.lexically_relative(root).native());
        }
        for (const fs::path& header : source_.forced_includes)
            append(flags, {"-include", texts_.contains(header) ? "src/" + name_of(header, root) : header.native()});
        return flags;
    }

    Program name_files(const fs::path& main) const {
        const fs::path root = common_root();
        Program program{language_.name, {}, {}, name_of(main, root), source_.flags};
        const auto add_file = [&](const fs::path& file, Blob content) {
            program.files.insert(file == main ? program.files.begin() : program.files.end(),
                                 {name_of(file, root), std::move(content), origin_of(file)});
        };
        for (const auto& [file, text] : texts_) add_file(file, Blob::from_bytes(text));
        for (const auto& [file, content] : data_) add_file(file, content);
        for (const fs::path& file : sources_)
            program.sources.insert(file == main ? program.sources.begin() : program.sources.end(), name_of(file, root));
        if (language_.local_headers) append(program.flags, include_flags(root));
        const auto implied =
            language_.extension_flags.find(replace_all(ascii_lower(main.extension().native()), ".", ""));
        if (implied != language_.extension_flags.end())
            program.flags.insert(program.flags.begin(), implied->second.begin(), implied->second.end());
        program.build_limits = source_.build_limits;
        if (language_.java_naming) {
            const std::string found = find_java_names(texts_.at(main)).main_class;
            program.entry = !source_.entry.empty() ? source_.entry : found.empty() ? "Main" : found;
        }
        return program;
    }

    ProgramSource source_;
    const Language& language_;
    fs::path path_;
    bool is_folder_;
    fs::path folder_;
    std::vector<fs::path> sources_;
    FileContents texts_;
    std::map<fs::path, Blob> data_;
    /// The real file of each module, by its place in `texts_`.
    std::map<fs::path, fs::path> origins_;
};

}  // namespace

const Language* ProgramLoader::language_of(const ProgramSource& source) const {
    if (!source.language.empty()) return &languages_.preferred_variant(source.language);
    if (!source.files.empty()) return languages_.for_file(source.files.front().name);
    if (!is_folder(source.path)) {
        const Language* language = languages_.for_file(source.path);
        return language || ::access(source.path.c_str(), X_OK) != 0 ? language : languages_.find("executable");
    }
    if (has_scripts(source)) return languages_.find("scripts");
    const Language* found = nullptr;
    for (const fs::path& file : list_files_below(source.path)) {
        const Language* language = languages_.for_file(file);
        if (language && (!found || ascii_lower(file.stem().native()) == "main")) found = language;
    }
    return found;
}

ProgramPtr ProgramLoader::load(const ProgramSource& source) const {
    SourceAccess access;
    return load(source, access);
}

ProgramPtr ProgramLoader::load(const ProgramSource& source, SourceAccess& access) const {
    const bool is_in_memory = !source.files.empty();
    if (!is_in_memory && !is_file(source.path) && !is_folder(source.path) &&
        !source.provided.contains(full_path(source.path)))
        throw RequestError("there is no such file", "check the path", source.path);
    const Language* language = language_of(source);
    if (!language)
        throw RequestError(
            languages_.unknown_language(is_in_memory ? fs::path(source.files.front().name) : source.path));
    require_allowed_language(source, *language, languages_);
    ProgramSource completed = source;
    if (is_in_memory) place_in_memory_folder(completed);
    completed.flags = flags_for(*language, source.flags, languages_);
    add_search_path(completed, *language);
    choose_companions(completed, *language, languages_);
    Program program = FileGatherer(completed, *language).gather(access);
    if (!language->has_custom_compile && completed.provided.empty() && source.companions.empty()) {
        Strings flags = compile_flags(*language, program);
        append(flags, language->link_flags);
        std::erase(flags, "-lm");
        program.prebuilt = prebuilt_.find(source.path, flags).value_or("");
    }
    return finish_program(std::move(program));
}

void ProgramLoader::drop_modules(std::vector<Submission>& solutions, Diagnostics& warnings) const {
    if (solutions.size() < 2) return;
    SourceAccess access = access_among(solutions);
    // The program that each module is a part of.
    std::map<fs::path, ProgramPtr> modules;
    for (const Submission& solution : solutions) {
        const fs::path own = full_path(solution.source.path);
        const Language* language = language_of(solution.source);
        if (!language || !is_file(own) || modules.contains(own)) continue;
        try {
            const ProgramPtr program = load(solution.source, access);
            // Of two files that import each other, the one that is read first stays.
            for (const SourceFile& file : program->files)
                if (file.origin.path() != own) modules.emplace(file.origin.path(), program);
        } catch (const Error&) {
            // It gets its verdict when it is loaded to be judged.
        }
    }
    std::erase_if(solutions, [&](const Submission& solution) {
        const auto module = modules.find(full_path(solution.source.path));
        if (module == modules.end()) return false;
        if (access.outline(module->first, languages_.named(module->second->language)).is_program)
            warnings.push_back(warning("this is judged as a part of " + module->second->files.front().origin.text(),
                                       "name it alone to judge it by itself", module->first));
        return true;
    });
}

SourceAccess access_among(const std::vector<Submission>& solutions) {
    std::set<fs::path> paths;
    for (const Submission& solution : solutions)
        if (solution.source.files.empty()) paths.insert(full_path(solution.source.path));
    return SourceAccess(std::move(paths));
}

ProgramPtr with_sanitizers(const ProgramPtr& program, const Language& language) {
    if (language.sanitize_flags.empty()) return program;
    Program sanitized = *program;
    sanitized.sanitize = true;
    sanitized.prebuilt.clear();
    return finish_program(std::move(sanitized));
}

ProgramPtr with_fork_server(Program program, const Language& language, bool traced) {
    if (language.fork_server.empty() || program.reopens_output) return nullptr;
    const fs::path entry = program.entry;
    const std::string name = entry.parent_path() / ("gavel_" + language.fork_server);
    std::string entry_in_hex;
    for (const unsigned char byte : entry.filename().string()) entry_in_hex += fmt::format("{:02x}", byte);
    const std::string server = replace_all(resource(language.fork_server), "@ENTRY@", entry_in_hex);
    program.files.push_back({name, Blob::from_bytes(replace_all(server, "@COUNTERS@", traced ? "4096" : "0"))});
    if (traced && language.artifact != "src")
        append(program.flags, {"-O1", "-fsanitize-coverage=trace-pc,trace-cmp", "-DGAVEL_TRACED"});
    if (language.artifact == "src")
        program.entry = name;
    else
        program.sources.push_back(name);
    program.prebuilt.clear();
    program.is_fork_server = true;
    return finish_program(std::move(program));
}

}  // namespace gavel
