#include "toolchain/program_loader.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "base/display.hpp"
#include "base/files.hpp"
#include "base/resources.hpp"
#include "toolchain/java_names.hpp"

namespace gavel {
namespace {

constexpr std::size_t max_program_files = 2000;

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

/// Collects one program's files, and names them for its build.
class Gatherer {
public:
    Gatherer(const ProgramSource& source, const Language& language)
        : source_(source),
          language_(language),
          path_(full_path(source.path)),
          is_folder_(is_folder(path_)),
          folder_(is_folder_ ? path_ : path_.parent_path()) {}

    Program gather(const SubmissionPaths& submissions) {
        for (const fs::path& file : is_folder_ ? list_files_below(path_) : std::vector{path_})
            add(file, Blob::from_file(file));
        const auto companions =
            source_.companions.find(source_.companions.contains(language_.name) ? language_.name : "");
        if (companions != source_.companions.end())
            for (const NamedBlob& file : companions->second) add(folder_ / file.name, file.content);
        const fs::path main = choose_main();
        if (language_.local_headers) add_local_headers(texts_, source_, submissions);
        return name_files(main);
    }

private:
    void add(const fs::path& file, const Blob& content) {
        if (texts_.size() + data_.size() > max_program_files)
            throw SourceTooLarge("this program has more than 2000 files", "check that it is the right folder", path_);
        const bool is_source = language_.has_extension_of(file) || (file == path_ && !language_.extensions.empty());
        const bool is_text = is_source || is_script_saved_on_windows(content) || !source_.constants.empty() ||
                             (language_.local_headers && contains(file.extension().native(), ".h"));
        if (is_source && std::find(sources_.begin(), sources_.end(), file) == sources_.end()) sources_.push_back(file);
        if (!is_text || contains(content.read(4), "\177ELF")) {
            data_[file] = content;
            return;
        }
        if (content.path() != file) source_.provided[file] = content;
        std::string text = read_source(file, source_);
        texts_[file] = language_.utf8_sources && !declares_encoding(text) ? valid_utf8(text) : std::move(text);
    }

    fs::path choose_main() const {
        if (sources_.empty()) return is_folder_ ? path_ / "run" : path_;
        for (const std::string& stem :
             {ascii_lower(fs::path(source_.entry).stem().native()), std::string("__main__"), std::string("main")})
            for (const fs::path& file : sources_)
                if (ascii_lower(file.stem().native()) == stem) return file;
        if (language_.java_naming)
            for (const fs::path& file : sources_)
                if (!find_java_names(texts_.at(file)).main_class.empty()) return file;
        return sources_.front();
    }

    /// The deepest folder that holds everything, so that relative includes work in the build as they do here.
    fs::path common_root() const {
        fs::path root = folder_;
        for (const auto& [file, text] : texts_)
            while (!is_within(file, root)) root = root.parent_path();
        return root;
    }

    /// A lone source loses its name, so that equal sources share a build and no name is mistaken for an option.
    std::string name_of(const fs::path& file, const fs::path& root) const {
        fs::path name = file.lexically_relative(root);
        const bool is_source = std::find(sources_.begin(), sources_.end(), file) != sources_.end();
        if (is_source && language_.java_naming && sources_.size() == 1)
            return find_java_names(texts_.at(file)).file_stem + ".java";
        if (file == path_ && is_source && sources_.size() == 1 &&
            !texts_.contains(folder_ / ("program" + file.extension().native())))
            name.replace_filename("program" + (language_.has_extension_of(file) ? ascii_lower(file.extension().native())
                                                                                : "." + language_.extensions.front()));
        return name;
    }

    Program name_files(const fs::path& main) const {
        const fs::path root = common_root();
        Program program{language_.name, {}, {}, name_of(main, root), source_.flags};
        const auto add_file = [&](const fs::path& file, Blob content) {
            program.files.insert(file == main ? program.files.begin() : program.files.end(),
                                 {name_of(file, root), std::move(content), shown_path(file)});
        };
        for (const auto& [file, text] : texts_) add_file(file, Blob::from_bytes(text));
        for (const auto& [file, content] : data_) add_file(file, content);
        for (const fs::path& file : sources_)
            program.sources.insert(file == main ? program.sources.begin() : program.sources.end(), name_of(file, root));
        for (const fs::path& given : source_.include_folders) {
            const fs::path folder = full_path(given);
            const bool used = std::any_of(texts_.begin(), texts_.end(), [&](const auto& file) {
                return file.first != path_ && is_within(file.first, folder);
            });
            if (used && is_within(folder, root))
                program.flags.push_back("-Isrc/" + folder.lexically_relative(root).native());
        }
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
};

}  // namespace

const Language* ProgramLoader::language_of(const ProgramSource& source) const {
    if (!source.language.empty()) return &languages_.named(source.language);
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

ProgramPtr ProgramLoader::load(const ProgramSource& source, const SubmissionPaths& submissions) const {
    if (!is_file(source.path) && !is_folder(source.path) && !source.provided.contains(full_path(source.path)))
        throw Error("there is no such file", "check the path", shown_path(source.path));
    const Language* language = language_of(source);
    if (!language) throw Error(languages_.unknown_language(source.path));
    Program program = Gatherer(source, *language).gather(submissions);
    if (!language->has_custom_compile && source.provided.empty() && source.companions.empty()) {
        Strings flags = language->flags;
        append(flags, program.flags);
        append(flags, language->link_flags);
        std::erase(flags, "-lm");
        program.prebuilt = prebuilt_.find(source.path, flags).value_or("");
    }
    return finish_program(std::move(program));
}

ProgramPtr with_sanitizers(const ProgramPtr& program, const Language& language) {
    if (language.sanitize_flags.empty()) return program;
    Program sanitized = *program;
    sanitized.sanitize = true;
    sanitized.prebuilt.clear();
    return finish_program(std::move(sanitized));
}

ProgramPtr with_fork_server(Program program, const Language& language) {
    if (language.fork_server.empty()) return nullptr;
    const fs::path entry = program.entry;
    const std::string name = entry.parent_path() / ("gavel_" + language.fork_server);
    std::string entry_in_hex;
    for (const unsigned char byte : entry.filename().string()) entry_in_hex += fmt::format("{:02x}", byte);
    program.files.push_back(
        {name, Blob::from_bytes(replace_all(resource(language.fork_server), "@ENTRY@", entry_in_hex))});
    if (language.artifact == "src")
        program.entry = name;
    else
        program.sources.push_back(name);
    program.prebuilt.clear();
    return finish_program(std::move(program));
}

void add_flags(ProgramSource& source, const Strings& flags) {
    for (std::size_t i = 0; i < flags.size(); ++i) {
        if (flags[i] == "-I" && i + 1 < flags.size())
            source.include_folders.push_back(full_path(flags[++i]));
        else if (flags[i].starts_with("-I"))
            source.include_folders.push_back(full_path(flags[i].substr(2)));
        else
            source.flags.push_back(flags[i]);
    }
}

}  // namespace gavel
