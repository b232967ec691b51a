#include "formats/settings.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "spec/spec.hpp"

namespace gavel {

Result<Protocol> parse_protocol(std::string_view name) {
    if (name == "testlib" || name == "icpc") return name == "icpc" ? Protocol::icpc : Protocol::testlib;
    return failure(fmt::format("'{}' is not a protocol", name), "use testlib or icpc");
}

Result<std::string> parse_stream_file(std::string_view name) {
    if (is_safe_relative_path(name) && !contains(name, "/") && name != ".") return std::string(name);
    return failure(fmt::format("'{}' is not a plain file name", name), "give a name such as input.txt");
}

ProgramSource named_program(const Value& name, const fs::path& folder) {
    const fs::path path = (folder / name.text()).lexically_normal();
    if (is_file(path) || is_folder(path)) return {path};
    Strings present;
    for (const fs::path& file : list_files_below(folder)) present.push_back(file.lexically_relative(folder));
    name.fail(
        fmt::format("there is no {}", shown_path(path)),
        present.empty() ? "add that file" : fmt::format("did you mean '{}'?", nearest_word(name.text(), present)));
}

std::pair<double, double> read_score_range(const Value& score) {
    if (!score.is_list()) return {score.number(), score.number()};
    if (score.items().size() != 2 || score.items()[0].number() > score.items()[1].number())
        score.fail("a score is one number, or the two ends of a range", "write it as 30 or [20, 40]");
    return {score.items()[0].number(), score.items()[1].number()};
}

std::string read_spec(const Value& value) {
    return parse_spec(value.text(), value.fault("").file, value.line()).text;
}

void read_common_settings(const Value& settings, const Strings& other_keys, const fs::path& programs,
                          ProblemDefinition& problem) {
    Strings keys{"name", "limits", "checker", "interactor", "protocol", "input", "input_file", "output_file", "flags"};
    append(keys, other_keys);
    settings.allow_keys(keys);

    if (settings["name"].kind() == Value::Kind::text) problem.title = settings["name"].text();
    if (const Value& flags = settings["flags"])
        problem.flags.push_back({flags.words(), full_path(flags.fault("").file.path()).parent_path()});
    const Value& limits = settings["limits"];
    limits.allow_keys({"time", "memory", "output"});
    if (limits["time"]) problem.time_limit_is_inferred = limits["time"].text() == "auto";
    if (problem.time_limit_is_inferred)
        problem.time_rule = TimeRule();
    else if (limits["time"])
        problem.limits.time = limits["time"].parsed(parse_duration);
    if (limits["memory"]) problem.limits.memory_bytes = limits["memory"].parsed(parse_bytes);
    if (limits["output"]) problem.limits.output_bytes = limits["output"].parsed(parse_bytes);
    if (settings["input"]) problem.input_spec = read_spec(settings["input"]);
    if (settings["input_file"]) problem.input_file = settings["input_file"].parsed(parse_stream_file);
    if (settings["output_file"]) problem.output_file = settings["output_file"].parsed(parse_stream_file);

    const Protocol protocol = settings["protocol"] ? settings["protocol"].parsed(parse_protocol) : Protocol::testlib;
    if (settings["interactor"]) problem.interactor = {named_program(settings["interactor"], programs), protocol};
    if (const Value& checker = settings["checker"]) {
        if (names_comparator(checker.text()) ||
            (!contains(checker.text(), ".") && !fs::exists(programs / checker.text()))) {
            problem.comparator = checker.parsed(parse_comparator);
            // An outer problem.yaml may have named one, and it would outrank the comparator.
            problem.checkers.clear();
        } else {
            problem.checkers = {{named_program(checker, programs), protocol}};
        }
    }
}

}  // namespace gavel
