// The validators of an exported package. Scripts make other protocols into the format's own.
#include <fmt/core.h>
#include <algorithm>

#include "base/resources.hpp"
#include "formats/export/parts.hpp"

namespace gavel::exporting {
namespace {

constexpr const char* script_start = "#!/bin/sh\nhere=$(dirname \"$0\")\n";

std::string shell_words(const Strings& words) {
    std::string text;
    for (const std::string& word : words) text += " " + shell_quote(word);
    return text;
}

/// A folder of the package with `build` and `run` scripts, and the programs that they call.
class ScriptedProgram {
public:
    ScriptedProgram(const ProblemExport& exported, std::string folder, PackageFiles& files)
        : exported_(exported), folder_(std::move(folder)), files_(files) {}

    /// Returns the command that runs it.
    std::string add(const Program& program, const std::string& role) {
        for (const SourceFile& file : program.files) add_file(file, role);
        Strings sources;
        for (const std::string& source : program.sources) sources.push_back("src/" + source);
        const std::string place = "\"$here\"/" + role, &language = program.language;
        const auto build_with = [&](const std::string& command) {
            build_ += fmt::format("(cd {} && {})\n", role, command);
        };
        if (language == "c" || language == "cpp") {
            build_with(fmt::format("{} -O2{} -o program{} -lm", language == "c" ? "gcc -std=gnu11" : "g++ -std=gnu++20",
                                   shell_words(program.flags), shell_words(sources)));
            return place + "/program";
        }
        if (language == "java") {
            build_with("javac -encoding UTF-8 -d ." + shell_words(sources));
            return fmt::format("java -cp {} {}", place, shell_quote(program.entry));
        }
        if (language == "scripts") {
            build_with("cd src && if [ -f build ]; then ./build; fi");
            return place + "/src/run";
        }
        if (language != "python" && language != "pypy")
            exported_.refuse(fmt::format("a {} in {}", role, language), "write it in C, C++, Java or Python",
                             program.files.front().origin);
        return fmt::format("python3 -B {}/src/{}", place, shell_quote(program.entry));
    }

    void finish(const std::string& run) {
        files_.push_back(text_file(folder_ + "/build", script_start + ("set -e\ncd \"$here\"\n" + build_), true));
        files_.push_back(text_file(folder_ + "/run", script_start + run, true));
    }

private:
    /// BAPCtools takes no folders inside a program, so the build script puts each file in its place.
    void add_file(const SourceFile& file, const std::string& role) {
        const fs::path place = fs::path(role) / "src" / file.name;
        const std::string name = fmt::format("{}-{}-{}", role, ++count_, allowed_name(place.filename().native()));
        files_.push_back({folder_ + "/" + name, file.content, file.content.read(2) == "#!"});
        build_ += fmt::format("mkdir -p {} && cp {} {}\n", shell_quote(place.parent_path().native()), name,
                              shell_quote(place.native()));
    }

    const ProblemExport& exported_;
    std::string folder_;
    PackageFiles& files_;
    std::string build_;
    int count_ = 0;
};

Strings arguments_for(const Validator& validator, const Test& test) {
    auto own = test.validator_arguments.find(validator.source.path.stem());
    if (own == test.validator_arguments.end()) own = test.validator_arguments.find("");
    return own == test.validator_arguments.end() || !validator.takes_arguments ? Strings() : own->second;
}

std::string validator_script(const std::string& command, const Validator& validator, const ValidatorGroups& groups) {
    std::string script = "case $2 in\n";
    for (const auto& [name, test] : groups)
        script += fmt::format("    {}) set --{} ;;\n", name, shell_words(arguments_for(validator, *test)));
    Strings codes;
    for (const int code : validator.legal_codes) codes.push_back(std::to_string(code));
    return script + fmt::format("    *) set -- ;;\nesac\n{} \"$@\"\ncase $? in {}) exit 42 ;; esac\nexit 43\n", command,
                                join(codes, " | "));
}

/// Ends the script unless the testlib program that has just run accepted.
constexpr const char* testlib_verdict = R"(status=$?
if [ "$status" -ne 0 ]; then
    rm -f "$output"
    if grep -qE '^(Traceback \(most recent|Exception in thread)' "$message"; then exit 1; fi
    if grep -q '^partially correct (' "$message"; then exit 43; fi
    case $status in 1 | 2 | 4 | 8) exit 43 ;; esac
    exit 1
fi
)";

constexpr const char* referee_start = R"(input=$1 answer=$2 feedback=$3
output=$feedback/output.txt message=$feedback/judgemessage.txt
shift 3
)";

std::string referee_step(const std::string& command, const Referee& referee, bool is_interactor) {
    if (referee.protocol == Protocol::testlib)
        return command + R"( "$input" "$output" "$answer" "$@" 2>"$message")" + '\n' + testlib_verdict;
    return command + R"( "$input" "$answer" "$feedback" "$@")" + (is_interactor ? "" : R"( <"$output")") +
           "\nstatus=$?\nif [ \"$status\" -ne 42 ]; then rm -f \"$output\"; exit \"$status\"; fi\n";
}

void require_whole_verdicts(const ProblemExport& exported, const Referee& referee) {
    const SourceFile& main = referee.program->files.front();
    if (referee.scored && referee.protocol == Protocol::testlib &&
        contains_any(main.content.read(), {"quitp", "_pc(", "_points", "partially correct"}))
        exported.refuse("partial points from a testlib program", "write it for 'protocol: icpc', with score.txt",
                        main.origin);
    if (referee.scored && exported.is_legacy &&
        contains_any(main.content.read(), {"score.txt", "score_multiplier.txt"}))
        exported.refuse("a share of a test's points", "export it with --format icpc", main.origin);
}

bool compares_lines(const Comparator& comparator) {
    return comparator.kind == Comparator::Kind::lines || comparator.kind == Comparator::Kind::unordered;
}

}  // namespace

void add_input_validators(const ProblemExport& exported, const ValidatorGroups& groups, PackageFiles& files) {
    Value specs = Value::map();
    if (exported.problem.input_spec) specs.set("", describe_spec(parse_spec(*exported.problem.input_spec), exported));
    for (const auto& [name, test] : groups)
        if (test->group_spec) specs.set(name, describe_spec(parse_spec(*test->group_spec), exported));
    if (!exported.problem.input_spec && exported.validators.empty())
        exported.refuse("a problem that does not say what a legal input is",
                        exported.definition.advice.add_input_rules);
    if (!specs.members().empty())
        files.push_back(text_file("input_validators/spec.py",
                                  replace_all(resource("spec_validator.py"), "@SPECS@", to_json(specs))));
    for (std::size_t i = 0; i < exported.validators.size(); ++i) {
        const Validator& validator = exported.definition.validators[i];
        const fs::path& path = validator.source.path;
        const std::string place = fmt::format("input_validators/{}-{}", i + 1, allowed_name(path.stem().native()));
        if (path.extension() == ".ctd" || path.extension() == ".viva") {
            files.push_back({place + path.extension().native(), exported.validators[i]->files.front().content});
            continue;
        }
        ScriptedProgram program(exported, place, files);
        program.finish(validator_script(program.add(*exported.validators[i], "validator"), validator, groups));
    }
}

bool add_output_validator(const ProblemExport& exported, PackageFiles& files) {
    const PreparedProblem& problem = exported.problem;
    const std::string folder = exported.is_legacy ? "output_validators/validator" : "output_validator";
    if (!problem.has_referee()) {
        if (!compares_lines(problem.comparator)) return false;
        files.push_back(text_file(folder + "/compare_lines.py", std::string(resource("compare_lines.py"))));
        return true;
    }
    ScriptedProgram program(exported, folder, files);
    std::string script = referee_start;
    if (problem.interactor) {
        require_whole_verdicts(exported, *problem.interactor);
        script += "# A solution that has ended must not kill the interactor.\ntrap '' PIPE\n: >\"$output\"\n" +
                  referee_step(program.add(*problem.interactor->program, "interactor"), *problem.interactor, true) +
                  "exec </dev/null >/dev/null\n";
    } else {
        script += "cat >\"$output\"\n";
    }
    for (std::size_t i = 0; i < problem.checkers.size(); ++i) {
        require_whole_verdicts(exported, problem.checkers[i]);
        const std::string role = i == 0 ? "checker" : fmt::format("checker{}", i + 1);
        script += referee_step(program.add(*problem.checkers[i].program, role), problem.checkers[i], false);
    }
    program.finish(script + "rm -f \"$output\"\nexit 42\n");
    return true;
}

Strings output_validator_flags(const ProblemExport& exported, const Test& test) {
    using enum Comparator::Kind;
    if (exported.problem.has_referee()) return test.referee_arguments.value_or(exported.definition.referee_arguments);
    const Comparator comparator = test.comparator.value_or(exported.problem.comparator);
    if (compares_lines(comparator)) return {comparator.kind == unordered ? "unordered" : "ordered"};
    if (comparator.kind != tokens && comparator.kind != spaced_tokens && comparator.kind != exact)
        exported.refuse("this comparator", "use another, or a checker program");
    Strings flags;
    if (!comparator.ignore_case) flags.emplace_back("case_sensitive");
    if (comparator.kind != tokens) flags.emplace_back("space_change_sensitive");
    if (comparator.absolute_tolerance)
        append(flags, {"float_absolute_tolerance", fmt::format("{}", *comparator.absolute_tolerance)});
    if (comparator.relative_tolerance)
        append(flags, {"float_relative_tolerance", fmt::format("{}", *comparator.relative_tolerance)});
    return flags;
}

}  // namespace gavel::exporting
