#include "formats/native.hpp"

#include <fmt/core.h>

#include <set>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "formats/native_groups.hpp"
#include "formats/settings.hpp"
#include "formats/test_folder.hpp"
#include "spec/spec.hpp"

namespace gavel {
namespace {

constexpr std::int64_t max_generated_tests = 100'000;

fs::path root_of_set(const fs::path& problem) {
    return (problem / "../..").lexically_normal();
}

Generation read_generation(const Value& entry, const fs::path& generators, const Problem& problem) {
    if (entry["generator"]) {
        if (entry["spec"] || entry["size"])
            entry.fail("'spec' and 'size' do not go with a 'generator'", "remove one or the other");
        if (entry["args"].is_map())
            entry["args"].fail("YAML reads this as a map", R"(put it in quotes: args: "{seed}")");
        return {named_program(entry["generator"], generators),
                entry["args"] ? entry["args"].words() : Strings{"{seed}"}};
    }
    if (entry["args"] || (!entry["spec"] && !problem.input_spec))
        entry.fail("'generator' is missing", "give a 'generator', or a 'spec' and no 'args'");
    if (entry["size"]) entry["size"].parsed(parse_input_size);
    return {.generator = {},
            .spec = entry["spec"] ? read_spec(entry["spec"]) : problem.input_spec,
            .size = entry["size"].text_or("random")};
}

void add_generated_tests(const Value& entry, const fs::path& generators, Problem& problem,
                         std::set<std::string>& names) {
    entry.allow_keys({"name", "generator", "args", "spec", "size", "count"});
    const std::string& group = entry.at("name").text();
    if (!is_safe_relative_path(group))
        entry["name"].fail(fmt::format("'{}' cannot name tests", group), "use a plain word such as random");
    const std::int64_t count = entry["count"] ? entry["count"].integer() : 1;
    if (count < 1 || count > max_generated_tests - std::ssize(problem.tests))
        entry["count"].fail(
            fmt::format("the count must be at least 1, and a problem has at most {} tests", max_generated_tests),
            "change it");
    Generation generation = read_generation(entry, generators, problem);
    for (std::int64_t number = 1; number <= count; ++number) {
        const std::string name = fmt::format("{}/{}", group, number);
        if (!names.insert(name).second)
            entry.fail(fmt::format("there is already a test named {}", name), "choose another name");
        generation.seed = sha256_prefix(name) >> 33;
        problem.tests.push_back(
            {.name = name, .generation = generation, .origin = entry.fault("").file, .origin_line = entry.line()});
    }
}

void add_solutions(const fs::path& folder, Problem& problem) {
    for (const fs::path& entry : list_folder(folder)) {
        if (!is_folder(entry)) {
            if (!contains(Strings{".md", ".txt", ".h", ".hpp", ".build"}, entry.extension().native()))
                problem.diagnostics.push_back(warning("this file makes no promise, so it is not judged",
                                                      "move it into a folder such as accepted/", shown_path(entry)));
            continue;
        }
        const std::string name = entry.filename();
        const auto promise = native_promise(name);
        if (!promise)
            throw Error(fmt::format("'{}' is not a promise", name),
                        fmt::format("did you mean '{}'?", nearest_word(name, native_promise_names())),
                        shown_path(entry));
        for (const fs::path& source : list_folder(entry)) problem.solutions.push_back({{source}, *promise});
    }
}

}  // namespace

bool is_native_problem(const fs::path& folder) {
    return is_folder(folder) && full_path(folder).parent_path().filename() == "testdata";
}

bool has_native_solutions(const fs::path& folder) {
    return is_folder(root_of_set(folder) / "solutions" / full_path(folder).filename());
}

void read_native_settings(const Value& settings, const fs::path& folder, Problem& problem) {
    read_common_settings(settings, {"reference", "generate", "groups"}, root_of_set(folder) / "checkers", problem);
    const fs::path root = root_of_set(folder);
    problem.jury_paths = {root / "solutions" / full_path(folder).filename(), root / "generators", root / "checkers"};
}

Problem load_native_problem(const fs::path& folder) {
    const fs::path root = root_of_set(folder);
    Problem problem{
        .name = full_path(folder).filename(), .folder = folder, .regressions_folder = folder / "regressions"};
    const Value settings = is_file(folder / "problem.yaml") ? load_yaml(folder / "problem.yaml") : Value();
    read_native_settings(settings, folder, problem);

    const fs::path solutions = root / "solutions" / problem.name;
    add_solutions(solutions, problem);

    problem.reference_is_named = bool(settings["reference"]);
    if (problem.reference_is_named) problem.reference = named_program(settings["reference"], solutions);

    problem.tests = find_tests(folder);
    std::set<std::string> names;
    for (const Test& test : problem.tests) names.insert(test.name);
    for (const Value& entry : settings["generate"].items())
        add_generated_tests(entry, root / "generators" / problem.name, problem, names);
    sort_tests(problem.tests);
    add_native_groups(settings["groups"], problem);
    return problem;
}

}  // namespace gavel
