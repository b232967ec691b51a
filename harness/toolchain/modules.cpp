#include "toolchain/source_access.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "base/files.hpp"

namespace gavel {
namespace {

constexpr std::size_t max_modules = 2000;

Strings words_of(std::string text, std::string_view separators) {
    std::ranges::replace_if(
        text, [&](char c) { return separators.find(c) != std::string_view::npos; }, ' ');
    return split_words(text);
}

/// The texts between quotes.
Strings literals_in(std::string line) {
    std::ranges::replace(line, '\'', '"');
    const Strings parts = split(line, '"');
    Strings literals;
    for (std::size_t i = 1; i + 1 < parts.size(); i += 2) literals.push_back(parts[i]);
    return literals;
}

/// The dotted names that a Python source may import. Of `from a import b`, both a and a.b may be modules.
Strings python_imports(const std::string& text) {
    Strings names;
    const Strings lines = split_lines(replace_all(replace_all(text, "\\\n", " "), "import_module(", " import "));
    for (std::size_t i = 0; i < lines.size(); ++i) {
        std::string line = lines[i].substr(0, lines[i].find('#'));
        if (!contains(line, "import")) continue;
        while (contains(line, "import (") && !contains(line, ")") && ++i < lines.size())
            line += " " + lines[i].substr(0, lines[i].find('#'));
        for (const std::string& statement : split(line, ';')) {
            const Strings words = words_of(statement, ",():*'\"");
            const auto keyword = std::ranges::find(words, "import");
            if (keyword == words.end()) continue;
            std::string package;
            if (keyword - words.begin() >= 2 && keyword[-2] == "from") package = names.emplace_back(keyword[-1]);
            if (!package.empty() && !package.ends_with('.')) package += '.';
            for (auto word = keyword + 1; word != words.end(); ++word)
                if (*word != "as" && word[-1] != "as") names.push_back(package + *word);
        }
    }
    return names;
}

class ModuleSearch {
public:
    ModuleSearch(const FileContents& files, const fs::path& folder, const ProgramSource& source,
                 const Language& language, SourceAccess& access)
        : folder_(folder), source_(source), language_(language), access_(access), roots_{folder} {
        append(roots_, source.include_folders);
        for (const auto& [file, text] : files) {
            taken_.insert(file);
            if (language.has_extension_of(file) || file == full_path(source.path))
                pending_.push_back({{file, file}, text});
        }
    }

    std::vector<ModuleFile> run() {
        const std::string& kind = language_.modules;
        while (!pending_.empty()) {
            const Pending next = std::move(pending_.front());
            pending_.pop_front();
            if (kind == "python") follow_python(next);
            if (kind == "javascript") follow_javascript(next);
            if (kind == "rust") follow_rust(next);
            if (kind == "pascal") follow_pascal(next);
            if (kind == "names") note_names(next);
            if (kind == "names" && pending_.empty()) take_file_with_a_missing_name();
        }
        return std::move(found_);
    }

private:
    struct Pending {
        ModuleFile module;
        std::string text;
    };

    /// Returns whether the program has the file now.
    bool take(const fs::path& path, const fs::path& seen_at) {
        const fs::path file = full_path(path), place = full_path(seen_at);
        if (taken_.contains(place)) return true;
        if (!(is_header(file) ? access_.may_include(file, source_, language_)
                              : access_.may_import(file, source_, language_)))
            return false;
        if (found_.size() == max_modules)
            throw SubmissionError(fmt::format("it has more than {} modules", max_modules), "import fewer",
                                  source_.path);
        taken_.insert(place);
        found_.push_back({file, place, language_.modules == "names"});
        pending_.push_back({found_.back(), read_source(file, source_)});
        return true;
    }

    void take_first(const fs::path& folder, const Strings& names) {
        for (const std::string& name : names)
            if (fs::path(name).is_relative() && take(folder / name, folder / name)) return;
    }

    /// Takes a/b.py or a/b/__init__.py, and the packages on the way. Returns whether there were any.
    bool take_python_module(const std::string& dotted, fs::path folder, fs::path place) {
        bool found = false;
        for (const std::string& part : words_of(dotted, "./")) {
            found |= take(folder / part / "__init__.py", place / part / "__init__.py") ||
                     take(folder / (part + ".py"), place / (part + ".py"));
            folder /= part;
            place /= part;
        }
        return found;
    }

    void follow_python(const Pending& importer) {
        const auto& [file, place, is_named] = importer.module;
        for (const std::string& line : split_lines(importer.text))
            if (contains(line, "sys.path") && !literals_in(line).empty())
                roots_.push_back(full_path(file.parent_path() / join(literals_in(line), "/")));
        for (const std::string& name : python_imports(importer.text)) {
            const std::size_t dots = std::min(name.find_first_not_of('.'), name.size());
            fs::path up;
            for (std::size_t level = 0; level < dots; ++level) up /= "..";
            if (dots > 0) take_python_module(name, file / up, place / up);
            for (std::size_t root = 0; dots == 0 && root < roots_.size(); ++root)
                if (take_python_module(name, roots_[root], folder_)) break;
        }
    }

    void follow_javascript(const Pending& importer) {
        for (const std::string& line : split_lines(importer.text)) {
            if (!contains_any(line, {"require", "import", "from"})) continue;
            for (const std::string& name : literals_in(line))
                if (name.starts_with("./") || name.starts_with("../"))
                    take_first(importer.module.file.parent_path(), {name, name + ".js", name + "/index.js"});
        }
    }

    void follow_rust(const Pending& importer) {
        const fs::path& file = importer.module.file;
        for (const std::string& line : split_lines(importer.text)) {
            if (contains_any(line, {"#[path", "include!"})) take_first(file.parent_path(), literals_in(line));
            const Strings words = words_of(replace_all(line, ";", " ; "), "])");
            for (std::size_t i = 0; i + 2 < words.size(); ++i) {
                if (words[i] != "mod" || words[i + 2] != ";") continue;
                const std::string &name = words[i + 1], nested = file.stem() / name;
                take_first(file.parent_path(), {nested + ".rs", nested + "/mod.rs", name + ".rs", name + "/mod.rs"});
            }
        }
    }

    void follow_pascal(const Pending& importer) {
        const fs::path folder = importer.module.file.parent_path();
        const Strings words = words_of(replace_all(ascii_lower(importer.text), ";", " ; "), ",}'");
        Strings names;
        bool in_list = false;
        for (std::size_t i = 0; i + 1 < words.size(); ++i) {
            in_list = words[i] == "uses" || (in_list && words[i] != ";");
            if (in_list) append(names, {words[i + 1] + ".pas", words[i + 1] + ".pp"});
            if (words[i] == "{$i" || words[i] == "{$include") names.push_back(words[i + 1]);
        }
        if (names.empty()) return;
        for (const fs::path& file : list_folder(folder))
            if (contains(names, ascii_lower(file.filename().native()))) take(file, file);
    }

    /// Adds the source's names to the program's, and the folders of the packages that it imports to those searched.
    void note_names(const Pending& source) {
        const SourceOutline outline = outline_source(source.text, language_.modules);
        names_.mentioned_names.insert(outline.mentioned_names.begin(), outline.mentioned_names.end());
        names_.declared_names.insert(outline.declared_names.begin(), outline.declared_names.end());
        names_.top_level_names.insert(outline.top_level_names.begin(), outline.top_level_names.end());
        fs::path root = source.module.file.parent_path();
        search_folder(root);
        const Strings package = words_of(outline.package, ".");
        for (auto part = package.rbegin(); part != package.rend() && root.filename() == *part; ++part)
            root = root.parent_path();
        for (const std::string& name : outline.imports) {
            fs::path folder = root;
            for (const std::string& part : words_of(name, ".")) search_folder(folder /= part);
        }
    }

    void search_folder(const fs::path& folder) {
        if (!searched_folders_.insert(folder).second) return;
        for (const fs::path& file : list_folder(folder))
            if (language_.has_extension_of(file) && !taken_.contains(file) && is_file(file))
                candidates_.push_back(file);
    }

    void take_file_with_a_missing_name() {
        const auto is_missing = [&](const std::string& name) {
            return names_.mentioned_names.contains(name) && !names_.declared_names.contains(name);
        };
        const auto clashes = [&](const std::string& name) { return names_.top_level_names.contains(name); };
        const auto is_program = [&](const fs::path& file) {
            return !taken_.contains(file) && access_.outline(file, language_).is_program;
        };
        const bool is_alone = std::ranges::none_of(candidates_, is_program);
        for (const fs::path& file : candidates_) {
            const SourceOutline& outline = access_.outline(file, language_);
            const bool is_needed =
                std::ranges::any_of(outline.top_level_names, is_missing) || (outline.extends_others && is_alone);
            if (taken_.contains(file) || !is_needed || std::ranges::any_of(outline.top_level_names, clashes)) continue;
            if (take(file, file)) return;
        }
    }

    const fs::path& folder_;
    const ProgramSource& source_;
    const Language& language_;
    SourceAccess& access_;
    std::vector<fs::path> roots_;
    std::set<fs::path> taken_;
    std::deque<Pending> pending_;
    std::vector<ModuleFile> found_;
    SourceOutline names_;
    std::set<fs::path> searched_folders_;
    std::vector<fs::path> candidates_;
};

}  // namespace

std::vector<ModuleFile> find_modules(const FileContents& files, const fs::path& folder, const ProgramSource& source,
                                     const Language& language, SourceAccess& access) {
    return ModuleSearch(files, folder, source, language, access).run();
}

}  // namespace gavel
