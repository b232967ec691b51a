// The settings and the submissions of an exported package.
#include <fmt/core.h>
#include <algorithm>

#include "base/digest.hpp"
#include "formats/export/parts.hpp"

namespace gavel {

namespace exporting {
namespace {

/// The same at every export of a problem.
std::string uuid_of(const ProblemExport& exported) {
    const std::string hash = KeyBuilder()
                                 .add(exported.problem.name)
                                 .add(exported.definition.title)
                                 .add(exported.problem.tests.front().input.digest())
                                 .key();
    return fmt::format("{}-{}-8{}-a{}-{}", hash.substr(0, 8), hash.substr(8, 4), hash.substr(12, 3), hash.substr(15, 3),
                       hash.substr(18, 12));
}

std::string credits_of(const ProblemExport& exported) {
    std::map<std::string, std::string> credits = exported.definition.credits;
    credits.try_emplace("uuid", uuid_of(exported));
    if (auto names = credits.extract(exported.is_legacy ? "credits" : "author"))
        credits[exported.is_legacy ? "author" : "credits"] = names.mapped();
    if (!exported.is_legacy) credits.erase("source_url");
    std::string text;
    for (const auto& [key, value] : credits) text += key + ": " + yaml_of(value) + '\n';
    return text;
}

std::string limits_of(const ProblemExport& exported) {
    const Limits& limits = exported.problem.limits;
    std::uint64_t output = limits.output_bytes ? limits.output_bytes : 64 * mib;
    for (const Test& test : exported.problem.tests)
        if (test.answer && !limits.output_bytes) output = std::max(output, 2 * test.answer->size());
    std::string text = fmt::format("limits:\n  memory: {}\n  output: {}\n", (limits.memory_bytes + mib - 1) / mib,
                                   (output + mib - 1) / mib);
    if (const std::uint64_t code = exported.definition.solution_template.max_bytes)
        text += fmt::format("  code: {}\n", code / kib);
    if (!exported.is_legacy) text += fmt::format("  time_limit: {}\n", to_seconds(limits.time));
    if (exported.problem.max_passes > 1) text += fmt::format("  validation_passes: {}\n", exported.problem.max_passes);
    return text;
}

std::string problem_yaml(const ProblemExport& exported, const std::string& title, bool has_validator) {
    const PreparedProblem& problem = exported.problem;
    Strings types{problem.scoring ? "scoring" : "pass-fail"};
    const std::string common = "name: " + yaml_of(title) + '\n' + credits_of(exported) + limits_of(exported);
    if (exported.is_legacy)
        return common + fmt::format("type: {}\nvalidation: {}{}\n", types.front(), has_validator ? "custom" : "default",
                                    problem.interactor ? " interactive" : "");
    if (problem.interactor) types.emplace_back("interactive");
    if (problem.max_passes > 1) types.emplace_back("multi-pass");
    std::string text = "problem_format_version: 2025-09\n" + common +
                       "type: " + (types.size() == 1 ? types.front() : yaml_of(types)) + '\n';
    if (problem.limits.may_write_files) text += "allow_file_writing: true\n";
    Value constants = Value::map();
    for (const auto& [name, value] : exported.definition.solution_template.constants)
        if (!contains(name, ".")) constants.set(name, value);
    return constants.members().empty() ? text : text + "constants: " + yaml_of(constants) + '\n';
}

std::string language_code(const std::string& language) {
    return language.empty() ? "default" : language == "python" ? "python3" : language;
}

void require_expressible(const ProblemExport& exported) {
    const ProblemDefinition& definition = exported.definition;
    const ProgramSource& solution = definition.solution_template;
    if (!definition.input_file.empty() || !definition.output_file.empty())
        exported.refuse("input and output through files", "have solutions use the standard streams");
    if (!solution.grader_script.empty())
        exported.refuse("a Python grader, which imports the solution by a name of its own", "remove it from 'grader'");
    if (!solution.allowed_languages.empty())
        exported.refuse("a list of allowed languages", "remove it, and add it to the package again");
    if (exported.is_legacy &&
        (definition.max_passes > 1 || !solution.constants.empty() || solution.companions.contains("")))
        exported.refuse("several passes, constants, or files for every language", "export it with --format icpc");
}

void add_submission(const ProblemExport& exported, const ExportedSolution& solution, const std::string& place,
                    PackageFiles& files) {
    const Program& program = *solution.program;
    for (const std::string& flag : program.flags)
        if (flag.starts_with("-D")) exported.refuse("the flag " + flag, "define it in the source", solution.path);
    if (program.files.size() == 1) return files.push_back({place, program.files.front().content});
    for (const SourceFile& file : program.files) {
        fs::path name = file.name;
        if (file.name == program.entry && name.extension() == ".py")
            name.replace_filename(exported.is_legacy ? "main.py" : "__main__.py");
        files.push_back({place + "/" + name.native(), file.content});
    }
}

/// A promise that speaks only of the first failure allows any verdict after it.
std::string submission_rules(const ExportedSolution& solution) {
    std::string rules = solution.folder == "accepted" ? "" : "  permitted: [AC, WA, TLE, RTE]\n";
    const auto has_score = [](const PromiseRule& rule) {
        return rule.tests.empty() && rule.score && std::isfinite(rule.score->second);
    };
    if (const auto rule = std::ranges::find_if(solution.promise.rules, has_score); rule != solution.promise.rules.end())
        rules += fmt::format("  score: [{}, {}]\n", rule->score->first, rule->score->second);
    return rules;
}

void add_submissions(const ProblemExport& exported, PackageFiles& files) {
    std::set<std::string> taken;
    std::string rules;
    for (const ExportedSolution& solution : exported.solutions) {
        // A legacy group that fails costs its points, and the whole is still accepted.
        const bool is_partial = exported.is_legacy && exported.problem.scoring && solution.folder != "accepted";
        const std::string folder = is_partial ? "partially_accepted" : solution.folder,
                          stem = allowed_name(solution.path.stem().native());
        const std::string extension =
            solution.program->files.size() == 1 ? fs::path(solution.program->files.front().name).extension() : "";
        const bool is_java = extension == ".java";
        std::string name = fmt::format("{}/{}{}", folder, stem, is_java ? "" : extension);
        for (int number = 2; !taken.insert(name).second; ++number)
            name = fmt::format("{}/{}-{}{}", folder, stem, number, is_java ? "" : extension);
        // A Java file must keep the name of its class.
        add_submission(exported, solution,
                       "submissions/" + name + (is_java ? "/" + solution.program->files.front().name : ""), files);
        if (const std::string own = submission_rules(solution); !own.empty()) rules += name + ":\n" + own;
    }
    if (!exported.is_legacy && !rules.empty()) files.push_back(text_file("submissions/submissions.yaml", rules));
    for (const auto& [language, companions] : exported.definition.solution_template.companions)
        for (const NamedBlob& file : companions)
            files.push_back({"include/" + language_code(language) + "/" + file.name, file.content});
}

}  // namespace

std::string allowed_name(std::string_view name) {
    std::string allowed;
    for (const char c : name) {
        if (c > 0 && (std::isalnum(c) != 0 || (!allowed.empty() && (c == '_' || c == '.'))))
            allowed += c;
        else if (!allowed.empty() && !allowed.ends_with('-'))
            allowed += '-';
    }
    allowed.erase(allowed.find_last_not_of("-._") + 1);
    return allowed.empty() ? "unnamed" : allowed;
}

}  // namespace exporting

void ProblemExport::refuse(const std::string& feature, const std::string& remedy, const Location& place) const {
    throw ProblemError(fmt::format("{} cannot be exported to the {} format", feature, is_legacy ? "legacy" : "2025-09"),
                       remedy, place.empty() ? Location(definition.folder) : place);
}

std::string submissions_folder(Verdict verdict) {
    using enum Verdict;
    return verdict == AC                    ? "accepted"
           : verdict == WA || verdict == PE ? "wrong_answer"
           : verdict == TLE                 ? "time_limit_exceeded"
                                            : "run_time_error";
}

std::optional<std::string> submissions_folder(const Promise& promise) {
    if (contains({"wrong_answer", "time_limit_exceeded", "run_time_error"}, promise.name)) return promise.name;
    std::set<std::string> folders;
    for (const Verdict verdict : promise.overall) folders.insert(submissions_folder(verdict));
    if (folders.size() != 1 || (folders.contains("accepted") && !promise.is_accepted())) return std::nullopt;
    return *folders.begin();
}

PackageFiles icpc_package_files(const ProblemExport& exported, Diagnostics& warnings) {
    using namespace exporting;
    require_expressible(exported);
    const std::string title = exported.definition.title.empty() ? exported.problem.name : exported.definition.title;
    PackageFiles files;
    add_input_validators(exported, add_data(exported, files), files);
    const bool has_validator = add_output_validator(exported, files);
    add_submissions(exported, files);
    add_statement(exported, title, files, warnings);
    files.push_back(text_file("problem.yaml", problem_yaml(exported, title, has_validator)));
    // The legacy format has no key for it, and judges read this file.
    if (exported.is_legacy)
        files.push_back(text_file(".timelimit", fmt::format("{}\n", to_seconds(exported.problem.limits.time))));
    return files;
}

}  // namespace gavel
