#include "formats/icpc/package.hpp"

#include <algorithm>

namespace gavel::icpc {
namespace {

std::vector<fs::path> files_of(const fs::path& program) {
    return is_folder(program) ? list_files_below(program) : std::vector{program};
}

bool has_scripts(const fs::path& program) {
    return is_file(program / "build") || is_file(program / "run");
}

std::vector<fs::path> output_validators_of(const Package& package) {
    const fs::path single = package.folder / "output_validator";
    const std::vector<fs::path> inside = entries_of(single);
    if (inside.empty()) return programs_in(package.folder / "output_validators");
    // Some drafts keep the program one folder further down.
    return {inside.size() == 1 && is_folder(inside.front()) ? inside.front() : single};
}

}  // namespace

std::optional<std::string> language_for_code(const std::string& code) {
    if (code == "python3" || code == "python3numpy") return "python";
    if (code == "cppgmp") return "cpp";
    if (code == "cgmp") return "c";
    if (contains(split_words("c cpp csharp go java javascript kotlin pascal rust"), code)) return code;
    return std::nullopt;
}

std::vector<fs::path> programs_in(const fs::path& folder) {
    const Strings not_programs = split_words(".h .hh .hpp .hxx .inc .md .txt .yaml .pyc .bak .orig");
    std::vector<fs::path> programs = entries_of(folder);
    std::erase_if(programs, [&](const fs::path& path) {
        if (is_folder(path)) return entries_of(path).empty();
        return path.filename() == "README" || contains(not_programs, path.extension().native());
    });
    return programs;
}

ProgramSource program_at(const fs::path& path, const Package& package) {
    const std::vector<fs::path> files = files_of(path);
    const bool has_capital_c =
        std::ranges::any_of(files, [](const fs::path& file) { return file.extension() == ".C"; });
    return {.path = path, .language = has_capital_c ? "cpp" : "", .constants = package.constants};
}

bool asks_for_python2(const fs::path& program) {
    const std::vector<fs::path> files = files_of(program);
    return std::ranges::any_of(files, [](const fs::path& file) {
        if (file.extension() != ".py" || !is_file(file)) return file.extension() == ".py2";
        const std::string start = Blob::from_file(file).read(200), line = start.substr(0, start.find('\n'));
        return line.starts_with("#!") && (contains(line, "python2") || contains(line, "pypy2"));
    });
}

ProgramSource tool_at(const fs::path& path, Package& package) {
    ProgramSource source = program_at(path, package);
    source.scripts_allowed = true;
    if (has_scripts(path))
        source.language.clear();
    else if (asks_for_python2(path))
        package.faults.add_error({"this asks for Python 2 but is run with Python 3, so the results may be wrong",
                                  "port it to Python 3", path});
    return source;
}

void read_input_validators(Package& package) {
    for (const char* folder : {"input_validators", "input_format_validators"}) {
        package.warn_of_forbidden_names(package.folder / folder);
        for (const fs::path& path : programs_in(package.folder / folder)) {
            const bool is_grammar = path.extension() == ".ctd" || path.extension() == ".viva";
            // Under Python 3 its crash would be taken for an illegal input.
            if (asks_for_python2(path) && !has_scripts(path))
                package.warn("this validator is not run: it is in Python 2", "port it to Python 3", path);
            else
                package.problem.validators.push_back(
                    {tool_at(path, package), {is_grammar ? 0 : 42}, !is_grammar, !is_grammar});
        }
    }
}

void read_output_validators(Package& package) {
    const std::vector<fs::path> programs = output_validators_of(package);
    package.has_custom_validator |= package.has_dialogue() || (!package.is_legacy() && !programs.empty());
    const fs::path folder = package.folder / (package.is_legacy() ? "output_validators" : "output_validator");
    if (!package.has_custom_validator) {
        for (const fs::path& path : programs)
            package.warn("this validator is not run, since problem.yaml asks for the default one",
                         "add 'validation: custom' to use it", path);
        return;
    }
    if (programs.empty())
        throw ProblemError("the problem needs an output validator, but there is none", "add it here", folder);
    if (programs.size() > 1 && package.has_dialogue())
        throw ProblemError("an interactive or multi-pass problem can have only one output validator",
                           "remove the others", programs.front().parent_path());
    for (const fs::path& path : programs) {
        const RefereeSource referee{tool_at(path, package), Protocol::icpc};
        if (package.is_interactive)
            package.problem.interactor = referee;
        else
            package.problem.checkers.push_back(referee);
    }
}

void read_included_files(Package& package) {
    ProgramSource& pattern = package.problem.solution_template;
    pattern.constants = package.constants;
    for (const fs::path& folder : entries_of(package.folder / "include")) {
        const std::string code = folder.filename();
        const auto language = code == "default" ? std::optional<std::string>("") : language_for_code(code);
        // The plain code sorts before its variants, and wins.
        if (!is_folder(folder) || pattern.companions.contains(language.value_or(code))) continue;
        std::vector<NamedBlob>& files = pattern.companions[language.value_or(code)];
        for (const fs::path& file : list_files_below(folder))
            files.push_back({file.lexically_relative(folder), Blob::from_file(file)});
    }
}

}  // namespace gavel::icpc
