// Finds the one program among a student's files.
#include <fmt/core.h>
#include <algorithm>

#include "base/display.hpp"
#include "base/files.hpp"
#include "base/value.hpp"
#include "course/course.hpp"

namespace gavel {
namespace {

constexpr std::size_t most_project_files = 2000;
constexpr std::uint64_t largest_project_file = 4 * mib;

bool is_makefile(const fs::path& file) {
    return contains({"Makefile", "makefile", "GNUmakefile"}, file.filename().native());
}

bool uses_test_framework(const std::string& text) {
    return contains_any(text, {"import unittest", "from unittest", "import pytest", "setuptools", "org.junit", "gtest/",
                               "catch2/", "catch.hpp", "doctest.h", "NUnit", "Xunit", "*testing.T"});
}

bool reads_input(const std::string& text) {
    return contains_any(text, {"input(", "input (", "stdin", "Stdin", "open(0", "cin", "scanf", "getchar", "System.in",
                               "ReadLine", "readLine", "readln", "fmt.Scan", "readFileSync"});
}

bool is_named_like_a_test(const fs::path& file) {
    const std::string stem = file.stem(), lower = ascii_lower(stem);
    const auto is_folder_of_tests = [](const fs::path& part) { return part == "test" || part == "tests"; };
    return lower.starts_with("test") || lower.ends_with("_test") || stem.ends_with("Test") || stem.ends_with("Tests") ||
           lower.ends_with(".test") || lower == "setup" || lower == "conftest" ||
           std::ranges::any_of(file, is_folder_of_tests);
}

/// A name is not enough: AdderTest.java may have the only `main`, and test_scores.py may be the exercise.
bool is_unit_test(const fs::path& file, const std::string& text) {
    const bool drives_another = !reads_input(text) || contains_any(text, {"assert", "subprocess", "StringIO"});
    return uses_test_framework(text) || (is_named_like_a_test(file) && drives_another);
}

/// Its code cells, without the lines that only a notebook understands.
std::string code_of_notebook(const fs::path& file) {
    std::string code;
    const Value notebook = parse_json(read_text_file(file), file);
    for (const Value& cell : notebook["cells"].items()) {
        if (cell["cell_type"].text_or("") != "code") continue;
        for (const std::string& line :
             split_lines(cell["source"].is_list() ? join(cell["source"].words(), "") : cell["source"].text_or("")))
            if (!line.starts_with('%') && !line.starts_with('!')) code += line + '\n';
    }
    return code;
}

class ProjectFinder {
public:
    ProjectFinder(Student& student, const Context& context)
        : student_(student),
          context_(context),
          folder_(context.cache.make_temporary_folder()),
          root_(full_path(folder_.path())) {}

    std::optional<Project> find(const ProgramSource& pattern) {
        read_sources();
        const Source* main = choose_main();
        if (!main) {
            Strings names;
            for (const HandedFile& file : student_.handed) names.push_back(file.name);
            for (const std::string& name : names)
                if (contains({".rar", ".7z", ".tar", ".gz", ".tgz", ".xz", ".bz2"},
                             ascii_lower(fs::path(name).extension().native())))
                    student_.notes.push_back(name + " was not opened. Only zip files are.");
            student_.notes.push_back(names.empty() ? "There is no file to judge."
                                                   : "There is no program in a known language among " +
                                                         join_first_few(names, ", ") + ".");
            return std::nullopt;
        }
        Project project{load(*main, pattern)};
        if (main->language->local_headers && pattern.companions.empty()) project.made = with_makefile(*main);
        return project;
    }

private:
    struct Source {
        std::string name;
        std::string text;
        const HandedFile* file;
        /// Null for a header or a makefile.
        const Language* language;
        SourceOutline outline{};
    };

    const Language* language_for(const fs::path& name) const {
        const Language* language = context_.loader.languages().for_file(name);
        return language && language->for_solutions ? language : nullptr;
    }

    void add(const std::string& name, const std::string& text, const HandedFile& file) {
        const Language* language = language_for(name);
        if (std::ranges::count(sources_, name, &Source::name) > 0) return;
        sources_.push_back(
            {name, text, &file, language, language ? outline_source(text, language->modules) : SourceOutline()});
    }

    void read_sources() {
        for (const HandedFile& file : student_.handed) {
            // Some sites and mail programs take only text files.
            const fs::path name =
                file.name.ends_with(".txt") ? fs::path(file.name).replace_extension() : fs::path(file.name);
            if (!language_for(name) && !is_header(name) && !is_makefile(name) && name.extension() != ".mk") continue;
            if (sources_.size() < most_project_files && fs::file_size(file.path) <= largest_project_file)
                add(name, read_text_file(file.path), file);
            else if (sources_.size() < most_project_files)
                student_.notes.push_back(fmt::format("{} was left out, since it is larger than {}.", file.name,
                                                     format_bytes(largest_project_file)));
        }
        for (const HandedFile& file : student_.handed) {
            if (!file.name.ends_with(".ipynb")) continue;
            try {
                add(fs::path(file.name).replace_extension(".py"), code_of_notebook(file.path), file);
            } catch (const Error& error) {
                if (error.blame() == Blame::machine) throw;
                student_.notes.push_back(file.name + " is not a notebook that can be read.");
            }
        }
    }

    static bool uses(const Source& user, const Source& source) {
        const fs::path file = source.name;
        return &user != &source && source.language &&
               (user.outline.imported_names.contains(file.stem()) || user.outline.used_types.contains(file.stem()) ||
                (source.language->local_headers && contains(user.text, '"' + file.filename().native() + '"')));
    }

    bool is_used_by_another(const Source& source) const {
        return std::ranges::any_of(sources_, [&](const Source& other) {
            return uses(other, source) && !is_unit_test(other.name, other.text);
        });
    }

    /// It may leave the reading to that other file.
    bool uses_another(const Source& source) const {
        return (source.language->local_headers && contains(source.text, "#include \"")) ||
               std::ranges::any_of(sources_, [&](const Source& other) { return uses(source, other); });
    }

    /// Each rule narrows the candidates, unless it would leave none. Of the rest the latest counts, or a `main` beside
    /// it.
    const Source* choose_main() {
        std::vector<const Source*> candidates;
        for (const Source& source : sources_)
            if (source.language) candidates.push_back(&source);
        const auto prefer = [&](auto rule) {
            if (std::ranges::any_of(candidates, rule)) std::erase_if(candidates, std::not_fn(rule));
        };
        prefer([](const Source* each) { return !uses_test_framework(each->text); });
        prefer([](const Source* each) { return !each->file->name.ends_with(".ipynb") && !trim(each->text).empty(); });
        // A Python program may leave all its printing to a module, and so not look like one.
        prefer([](const Source* each) { return each->outline.is_program || each->language->modules == "python"; });
        prefer([](const Source* each) { return !is_unit_test(each->name, each->text); });
        prefer([](const Source* each) { return each->outline.is_program; });
        prefer([&](const Source* each) { return !is_used_by_another(*each); });
        // An editor's template, a generated script and a self-check read nothing.
        prefer([&](const Source* each) { return reads_input(each->text) || uses_another(*each); });
        prefer([](const Source* each) {
            return last_match("[_ -](old|backup|bak|draft)$", ascii_lower(fs::path(each->name).stem().native()))
                .empty();
        });
        if (candidates.empty()) return nullptr;
        // With one date, sum_v2 comes after sum_v1, and sum_final after sum.
        const Source* main = std::ranges::max(candidates, [](const Source* a, const Source* b) {
            if (a->file->recency != b->file->recency) return a->file->recency < b->file->recency;
            return natural_less(fs::path(a->name).replace_extension().native(),
                                fs::path(b->name).replace_extension().native());
        });
        for (const Source* each : candidates)
            if (contains(Strings{"main", "__main__"}, ascii_lower(fs::path(each->name).stem().native())) &&
                fs::path(each->name).parent_path() == fs::path(main->name).parent_path())
                main = each;
        Strings rivals;
        for (const Source& each : sources_) {
            const bool is_program =
                each.outline.is_program && !uses_test_framework(each.text) && !is_used_by_another(each);
            if (&each != main && (is_program || std::ranges::count(candidates, &each) > 0)) rivals.push_back(each.name);
        }
        if (!rivals.empty())
            student_.notes.push_back(
                fmt::format("{} was judged, and not {}.", main->name, join_first_few(rivals, ", ")));
        return main;
    }

    /// The deepest folder above the main file that is not a project's own src/.
    static fs::path project_folder(const Source& main) {
        const fs::path folder = fs::path(main.name).parent_path();
        return contains({"src", "source", "app"}, folder.filename().native()) ? folder.parent_path() : folder;
    }

    /// C and C++ name no source that they need, so all of the project's that are no programs are built.
    void add_other_sources(const Source& main, ProgramSource& source) const {
        std::set<fs::path> header_folders;
        std::vector<NamedBlob> others;
        for (const Source& other : sources_) {
            const fs::path path = root_ / other.name;
            if (!is_within(path, full_path(root_ / project_folder(main)))) continue;
            if (is_header(path)) header_folders.insert(path.parent_path());
            if (other.language == main.language && &other != &main && !other.outline.is_program &&
                !uses_test_framework(other.text) && !is_used_by_another(other))
                others.push_back({path, Blob::from_bytes(other.text)});
        }
        source.include_folders.insert(source.include_folders.end(), header_folders.begin(), header_folders.end());

        // The problem's own files come last, and win a clash of names.
        append(others, source.companions[main.language->name]);
        source.companions[main.language->name] = others;
    }

    /// A main file inside a package is meant for `python -m`, which starts in the folder above the package.
    void open_python_package(const Source& main, ProgramSource& source) const {
        const fs::path file = main.name;
        for (fs::path folder = file.parent_path(); !folder.empty(); folder = folder.parent_path())
            source.include_folders.push_back(root_ / folder.parent_path());
        if (!contains("\n" + main.text, "\nfrom .") || !file.has_parent_path()) return;
        fs::path package = file.parent_path();
        while (package.has_parent_path() && is_file(root_ / package.parent_path() / "__init__.py"))
            package = package.parent_path();
        const fs::path top = root_ / package.parent_path();
        const std::string module =
            replace_all((root_ / file).lexically_relative(top).replace_extension().native(), "/", ".");
        if (last_match("^[A-Za-z_][A-Za-z0-9_]*([.][A-Za-z_][A-Za-z0-9_]*)+$", module).empty()) return;
        // The import that never runs shows which files are needed.
        const std::string starter = fmt::format(
            "import runpy\nif False: import {0}\nrunpy.run_module('{0}', run_name='__main__', alter_sys=True)\n",
            module);
        source.path = top / "start_package.py";
        write_private_file(source.path, *Blob::from_bytes(starter).open());
    }

    /// The files are laid out under their own names, where nothing else is in their reach.
    Submission load(const Source& main, ProgramSource source) {
        for (const Source& each : sources_) write_private_file(root_ / each.name, *Blob::from_bytes(each.text).open());
        source.path = root_ / main.name;
        source.boundary = root_;
        if (main.language->local_headers) add_other_sources(main, source);
        if (main.language->modules == "python" && source.grader_script.empty()) open_python_package(main, source);
        Submission submission{.source = source, .id = student_.label()};
        SourceAccess access = access_among({submission});
        Program program = *context_.loader.load(source, access);
        for (SourceFile& file : program.files) {
            const fs::path origin = file.origin.path();
            const std::string name = is_within(origin, root_) ? origin.lexically_relative(root_) : origin.filename();
            if (std::ranges::count(sources_, name, &Source::name) > 0) student_.files.push_back(name);
            file = {file.name, Blob::from_bytes(file.content.read()), Location::labelled(name)};
        }
        submission.loaded = finish_program(std::move(program));
        submission.source = {.path = {}, .language = submission.loaded->language, .files = {{main.name, Blob()}}};
        return submission;
    }

    /// By the nearest makefile in or above the main file's folder.
    ProgramPtr with_makefile(const Source& main) const {
        std::optional<fs::path> top;
        for (const Source& each : sources_) {
            const fs::path folder = (root_ / each.name).parent_path();
            if (is_makefile(each.name) && is_within(root_ / main.name, folder) && (!top || is_within(folder, *top)))
                top = folder;
        }
        if (!top) return nullptr;
        Program program{"make", {}, {}, fs::path(main.name).stem()};
        for (const Source& each : sources_)
            if (is_within(root_ / each.name, *top))
                program.files.push_back({(root_ / each.name).lexically_relative(*top), Blob::from_bytes(each.text),
                                         Location::labelled(each.name)});
        return finish_program(std::move(program));
    }

    Student& student_;
    const Context& context_;
    TemporaryFolder folder_;
    fs::path root_;
    std::vector<Source> sources_;
};

}  // namespace

std::optional<Project> find_project(Student& student, const ProgramSource& pattern, const Context& context) {
    if (student.judge_error || (student.handed.empty() && !student.notes.empty())) return std::nullopt;
    try {
        return ProjectFinder(student, context).find(pattern);
    } catch (const SubmissionError& error) {
        student.notes.push_back("The program could not be read: " + error.faults().front().message + ".");
    } catch (const Error& error) {
        student.judge_error = error.what();
    }
    return std::nullopt;
}

}  // namespace gavel
