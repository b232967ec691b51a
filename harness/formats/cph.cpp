#include "formats/cph.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/value.hpp"

namespace gavel {
namespace {

Value read_saved_problem(const fs::path& path) {
    return parse_json(read_text_file(path, 64 * mib), path);
}

bool is_saved_for(std::string_view name, const fs::path& source) {
    const std::string prefix = "." + source.filename().native() + "_";
    return name.starts_with(prefix) && name.find_first_of("._", prefix.size()) == name.size() - 5 &&
           name.ends_with(".prob");
}

bool states_limit(const Value& limit) {
    return limit && limit.number() != 0;
}

}  // namespace

std::optional<fs::path> find_cph_file(const fs::path& source) {
    std::vector<fs::path> saved;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(source.parent_path() / ".cph", ignored))
        if (is_saved_for(entry.path().filename().native(), source)) saved.push_back(entry.path());
    if (saved.size() <= 1) return saved.empty() ? std::nullopt : std::optional(saved.front());
    // CPH starts a new file each time that the source moves.
    const auto rank = [&](const fs::path& path) {
        return std::tuple(read_saved_problem(path)["srcPath"].text_or("") == full_path(source).native(),
                          fs::last_write_time(path, ignored), path);
    };
    return *std::max_element(saved.begin(), saved.end(),
                             [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
}

ProblemDefinition load_cph_file(const fs::path& path) {
    const Value saved = read_saved_problem(path);
    const fs::path holder = full_path(path).parent_path();
    ProblemDefinition problem{{(holder.filename() == ".cph" ? holder.parent_path() : holder).filename(), path}};
    if (const Value& time = saved["timeLimit"]; states_limit(time))
        problem.limits.time = time.parsed([](const std::string& text) { return parse_duration(text + "ms"); });
    if (const Value& memory = saved["memoryLimit"]; states_limit(memory))
        problem.limits.memory_bytes = memory.parsed(parse_bytes);
    if (saved["interactive"].flag_or(false))
        problem.diagnostics.push_back(warning("this problem is interactive, so its saved tests may be only a dialogue",
                                              "name an interactor with --interactor", path));
    if (!saved["customCheckerPath"].text_or("").empty())
        problem.diagnostics.push_back(
            warning("CPH's custom checker is not used", "name a checker with --checker", path));
    int number = 0;
    for (const Value& test : saved.at("tests").items()) {
        const std::string name = std::to_string(++number), input = test.at("input").text();
        // CPH saves a blank test for a problem that has none yet.
        if (input.empty() && test["output"].text_or("").empty()) continue;
        problem.tests.push_back({{.name = name, .origin = path, .is_sample = true}, Blob::from_bytes(input)});
        if (test["output"]) problem.tests.back().answer = Blob::from_bytes(test["output"].text());
    }
    return problem;
}

}  // namespace gavel
