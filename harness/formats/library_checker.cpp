#include "formats/load.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "formats/documents.hpp"
#include "formats/package_faults.hpp"

namespace gavel {
namespace {

constexpr std::int64_t max_tests = 100'000;
constexpr int max_levels_below_common = 3;

std::string definition(const std::string& name, const Value& value, bool is_float) {
    if (value.kind() == Value::Kind::text) return fmt::format("#define {} \"{}\"\n", name, value.text());
    if (value.kind() != Value::Kind::number)
        value.fail(fmt::format("the parameter {} cannot be a constant", name), "give an integer, a float or a string");
    if (!is_float) return fmt::format("#define {} (long long){}\n", name, value.text());
    return fmt::format("#define {} {}{}\n", name, value.text(), to_integer(value.text()) ? ".0" : "");
}

Promise read_promise(const Value& entry) {
    using enum Verdict;
    struct Failure {
        std::string expect, allow, promise;
        Verdicts verdicts;
    };
    // The format knows three failures, so each stands for those of ours that it would be reported as.
    const std::vector<Failure> failures{{"WA", "allow_wa", "wrong_answer", {WA, PE}},
                                        {"RE", "allow_re", "run_time_error", {RE, MLE}},
                                        {"TLE", "allow_tle", "time_limit_exceeded", {TLE}}};
    if (entry["wrong"].flag_or(false)) return {"rejected", run_failures()};
    const std::string expected = entry["expect"].text_or("AC");
    PromiseRule rule{.permitted = {AC}};
    Strings names{"accepted"};
    for (const Failure& each : failures) {
        if (expected == each.expect) {
            rule.required = each.verdicts;
            names.front() = each.promise;
        } else if (entry[each.allow].flag_or(false)) {
            names.push_back(each.promise);
        } else {
            continue;
        }
        rule.permitted.insert(each.verdicts.begin(), each.verdicts.end());
    }
    if (expected != "AC" && rule.required.empty())
        entry["expect"].fail(fmt::format("'{}' cannot be expected", expected), "use WA, RE or TLE");
    if (rule.permitted.size() == 1) return {};
    Promise promise{rule.required.empty() ? join(names, "_or_") : names.front(), rule.permitted, {rule}};
    if (!rule.required.empty()) promise.overall.erase(AC);
    return promise;
}

class LibraryCheckerLoader {
public:
    explicit LibraryCheckerLoader(const fs::path& folder)
        : folder_(folder),
          document_(load_toml(folder / "info.toml")),
          problem_{{full_path(folder).filename(), folder}} {}

    ProblemDefinition load() {
        const Value& info = document_.root;
        problem_.limits.memory_bytes = gib;
        problem_.first_accepted_is_reference = false;
        problem_.advice = {"add sol/correct.cpp", "add a [[tests]] entry to info.toml", "add verifier.cpp"};
        if (info["title"].kind() == Value::Kind::text) problem_.title = info["title"].text();
        if (is_file(folder_ / "task.md")) problem_.statement = folder_ / "task.md";
        faults_.required([&] { problem_.limits.time = info.at("timelimit").parsed(parse_duration); });
        faults_.required([&] { provide_headers(info["params"]); });
        faults_.required([&] { problem_.checkers = {{tool("checker")}}; });
        faults_.optional([&] { problem_.validators = {{tool("verifier"), {0}}}; });
        faults_.required([&] {
            for (const Value& entry : info.at("tests").items()) faults_.optional([&] { add_tests(entry); });
        });
        faults_.required([&] { read_solutions(info["solutions"]); });
        faults_.optional([&] { read_hashes(); });
        for (const fs::path& entry : list_folder(folder_))
            if (contains(Strings{"sol", "gen"}, entry.filename().native()) || entry.extension() == ".hpp" ||
                entry.extension() == ".h")
                problem_.jury_paths.push_back(entry);
        faults_.finish(problem_);
        return std::move(problem_);
    }

private:
    void provide_headers(const Value& params) {
        ProgramSource& base = problem_.solution_template;
        std::string text;
        for (const Value::Member& param : params.members())
            faults_.required([&] {
                text += definition(param.first, param.second, document_.floats.contains("params." + param.first));
            });
        base.provided[full_path(folder_ / "params.h")] = Blob::from_bytes(text);
        fs::path above = full_path(folder_);
        for (int level = 0; level <= max_levels_below_common; ++level, above = above.parent_path())
            if (is_folder(above / "common")) return base.include_folders.push_back(above / "common");
        faults_.add_warning({"there is no common/ folder above this problem, so its headers cannot be included",
                             "keep the problem in its repository", folder_});
    }

    ProgramSource program(const std::string& name, const Value& place) const {
        ProgramSource source = problem_.solution_template;
        source.path = package_file(folder_, name, place);
        if (source.path.extension() == ".cpp") source.flags = {"-std=c++17"};
        return source;
    }

    ProgramSource tool(const std::string& key) const {
        const Value& named = document_.root[key];
        return program(named.text_or(key + ".cpp"), named ? named : document_.root);
    }

    void add_tests(const Value& entry) {
        const fs::path name = entry.at("name").text();
        const std::int64_t count = entry.at("number").integer();
        if (count < 0 || count > max_tests - std::ssize(test_names_))
            entry["number"].fail(fmt::format("a problem has from 0 to {} tests", max_tests), "change the number");
        Strings names;
        for (std::int64_t i = 0; i < count; ++i) {
            names.push_back(fmt::format("{}_{:02}", name.stem().native(), i));
            if (!test_names_.insert(names.back()).second)
                entry.fail(fmt::format("there is already a test named {}", names.back()), "rename a generator");
        }
        if (name.extension() == ".in") {
            for (const std::string& each : names)
                faults_.optional([&] {
                    const fs::path file = package_file(folder_, "gen" / name.parent_path() / (each + ".in"), entry);
                    problem_.tests.push_back(
                        {TestSettings{.name = each, .origin = file, .is_sample = name.stem() == "example"},
                         Blob::from_file(file)});
                });
            return;
        }
        const ProgramSource generator = program("gen/" + name.native(), entry["name"]);
        for (std::size_t i = 0; i < names.size(); ++i)
            problem_.tests.push_back(
                {{names[i], folder_ / "info.toml", entry.line()}, {}, {}, Generation{generator, {std::to_string(i)}}});
    }

    void read_solutions(const Value& entries) {
        faults_.required([&] {
            problem_.reference = program("sol/correct.cpp", document_.root);
            problem_.solutions.push_back({*problem_.reference});
        });
        for (const Value& entry : entries.items()) faults_.optional([&] { add_solution(entry); });
    }

    void add_solution(const Value& entry) {
        Submission solution{program("sol/" + entry.at("name").text(), entry["name"]), read_promise(entry)};
        if (entry["function"].flag_or(false)) {
            const fs::path grader = package_file(folder_, "grader/grader.cpp", entry["function"]);
            solution.source.companions["cpp"] = {{"grader.cpp", Blob::from_file(grader)}};
            solution.source.include_folders.push_back(full_path(folder_ / "grader"));
        }
        if (problem_.reference && solution.source.path == problem_.reference->path) {
            problem_.reference = solution.source;
            problem_.solutions.front() = std::move(solution);
        } else {
            problem_.solutions.push_back(std::move(solution));
        }
        const Strings keys{"name", "expect", "allow_wa", "allow_re", "allow_tle", "function", "wrong"};
        for (const auto& [key, value] : entry.members())
            if (!contains(keys, key))
                faults_.add_warning(value.fault(fmt::format("the key '{}' means nothing for a solution", key),
                                                fmt::format("did you mean '{}'?", nearest_word(key, keys))));
    }

    void read_hashes() {
        const fs::path file = package_file(folder_, "hash.json", document_.root);
        const std::string text = read_text_file(folder_ / "hash.json");
        const Value listed = parse_json(text, file);
        std::map<std::string, std::string> hashes;
        for (const auto& [name, hash] : listed.members()) {
            const fs::path path = name;
            const bool is_known =
                (path.extension() == ".in" || path.extension() == ".out") && test_names_.contains(path.stem());
            if (is_known && hash.kind() == Value::Kind::text && hash.text().size() == 64) {
                hashes[name] = hash.text();
                continue;
            }
            const std::string_view before = std::string_view(text).substr(0, text.find('"' + name + '"'));
            faults_.add_error({is_known ? fmt::format("the hash of {} is not a SHA-256", name)
                                        : fmt::format("{} has a hash, but info.toml makes no such file", name),
                               "write the hashes again", file, 1 + static_cast<int>(std::ranges::count(before, '\n'))});
        }
        const auto hash_of = [&](const std::string& name) {
            if (!hashes.contains(name)) faults_.add_error({name + " has no hash", "write the hashes again", file});
            return hashes[name];
        };
        for (TestDefinition& test : problem_.tests) {
            test.input_digest = hash_of(test.name + ".in");
            test.answer_digest = hash_of(test.name + ".out");
        }
    }

    fs::path folder_;
    TomlDocument document_;
    ProblemDefinition problem_;
    PackageFaults faults_;
    /// Those that are left out too.
    std::set<std::string> test_names_;
};

}  // namespace

bool is_library_checker_problem(const fs::path& folder) {
    return is_file(folder / "info.toml");
}

ProblemDefinition load_library_checker_problem(const fs::path& folder) {
    return LibraryCheckerLoader(folder).load();
}

}  // namespace gavel
