#include "formats/loose.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/files.hpp"
#include "base/value.hpp"
#include "formats/contest_folder.hpp"
#include "formats/load.hpp"
#include "formats/native.hpp"
#include "formats/settings.hpp"
#include "formats/test_folder.hpp"

namespace gavel {
namespace {

/// In order of preference.
Strings test_folder_names() {
    return {"tests", "test", "data", "samples"};
}

fs::path parent_of(const fs::path& path) {
    const fs::path parent = (path / "..").lexically_normal();
    return parent.has_filename() ? parent : parent.parent_path();
}

void read_settings_in(const fs::path& folder, ProblemDefinition& problem) {
    const fs::path path = (folder / "problem.yaml").lexically_normal();
    const std::string use_problem = "use --problem " + shell_quote(shown_path(folder));
    if (is_plainly_a_package(folder)) {
        problem.diagnostics.push_back(warning("the limits and checker of this contest package are not used",
                                              use_problem, is_file(path) ? path : folder));
        return;
    }
    if (!is_file(path)) return;
    const Value settings = load_yaml(path);
    if (!is_native_problem(folder)) {
        read_common_settings(settings, {"groups"}, folder, problem);
        if (!problem.tests.empty()) add_native_groups(settings["groups"], problem);
        return;
    }
    read_native_settings(settings, folder, problem);
    if (settings["groups"]) problem.diagnostics.push_back(warning("the groups are not scored", use_problem, path));
    if (settings["generate"]) problem.diagnostics.push_back(warning("generated tests are left out", use_problem, path));
}

/// The problem of a set that this folder of tests belongs to, such as its regressions.
std::optional<fs::path> native_problem_above(const fs::path& folder) {
    for (fs::path above = full_path(folder).parent_path(); above.has_relative_path(); above = above.parent_path())
        if (is_native_problem(above) && is_file(above / "problem.yaml") && !is_plainly_a_package(above)) return above;
    return std::nullopt;
}

void read_settings_of_owner(const fs::path& owner, ProblemDefinition& problem) {
    read_native_settings(load_yaml(owner / "problem.yaml"), owner, problem);
}

ProblemDefinition problem_of(const fs::path& folder, std::vector<TestDefinition> tests) {
    ProblemDefinition problem{{full_path(folder).filename(), folder}};
    problem.tests = std::move(tests);
    return problem;
}

/// The folders of a contest package that these tests lie in, which hold the jury's code.
std::vector<fs::path> folders_of_package_around(const fs::path& tests) {
    constexpr int max_levels = 5;
    fs::path above = full_path(tests);
    for (int level = 0; level < max_levels && above.has_relative_path(); ++level) {
        if (is_plainly_a_package(above)) {
            std::vector<fs::path> folders = list_folder(above);
            std::erase_if(folders, std::not_fn(is_folder));
            return folders;
        }
        above = above.parent_path();
    }
    return {};
}

/// Like every loader of a place, this reads no settings unless there are tests.
ProblemDefinition load_folder(const fs::path& folder) {
    ProblemDefinition problem = problem_of(folder, find_tests(folder));
    if (problem.tests.empty()) return problem;
    problem.jury_paths = folders_of_package_around(folder);
    if (const auto owner = native_problem_above(folder))
        read_settings_of_owner(*owner, problem);
    else if (contains(test_folder_names(), ascii_lower(problem.name)))
        read_settings_in(parent_of(folder), problem);
    read_settings_in(folder, problem);
    return problem;
}

ProblemDefinition load_own_folder(const fs::path& folder) {
    ProblemDefinition problem = problem_of(folder, find_tests_directly_in(folder));
    if (!problem.tests.empty()) read_settings_in(folder, problem);
    return problem;
}

ProblemDefinition load_saved_tests(const fs::path& file) {
    ProblemDefinition problem = load_cph_file(file);
    if (!problem.tests.empty() && full_path(file).parent_path().filename() == ".cph")
        read_settings_in(parent_of(parent_of(file)), problem);
    return problem;
}

ProblemDefinition load_archive(const fs::path& archive, Archives& archives) {
    ProblemDefinition problem = load_folder(archives.unpack(archive));
    problem.folder = archive;
    return problem;
}

/// Somewhere that tests may be.
struct Place {
    fs::path path;
    ProblemDefinition (*load)(const fs::path&);
};

void add_test_folders(const fs::path& folder, std::vector<Place>& places) {
    const std::vector<fs::path> entries = list_folder(folder);
    for (const std::string& name : test_folder_names())
        for (const fs::path& entry : entries)
            if (ascii_lower(entry.filename().native()) == name && is_folder(entry))
                places.push_back({entry.lexically_normal(), load_folder});
}

std::vector<Place> places_beside(const fs::path& source) {
    std::vector<Place> places;
    const fs::path folder = is_folder(source) ? source : parent_of(source);
    add_test_folders(folder, places);
    if (const auto saved = find_cph_file(source)) places.push_back({*saved, load_saved_tests});
    places.push_back({folder, load_own_folder});
    if (is_folder(source)) add_test_folders(parent_of(source), places);
    return places;
}

ProblemDefinition load_for_source(const Place& place, const fs::path& source) {
    ProblemDefinition problem = place.load(place.path);
    const std::size_t all = problem.tests.size();
    if (all > 0 && !is_folder(source) && place.load != load_saved_tests) keep_tests_of(source, problem.tests);
    if (problem.tests.empty()) return problem;
    if (problem.tests.size() < all) problem.name = source.stem();
    // The groups were over all the tests.
    if (problem.tests.size() < all) problem.scoring.reset();
    const fs::path own_folder = place.path / *fs::path(problem.tests.front().name).begin();
    if (ascii_lower(own_folder.filename().native()) == ascii_lower(source.stem().native()) && is_folder(own_folder))
        read_settings_in(own_folder, problem);
    return problem;
}

/// A fault in a place that is not used stops nothing.
bool holds_usable_tests(const Place& place, const fs::path& source) {
    try {
        return !load_for_source(place, source).tests.empty();
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

ProblemDefinition load_test_folder(const fs::path& path, Archives& archives) {
    const bool is_saved = is_file(path) && ascii_lower(path.extension().native()) == ".prob";
    if (!is_saved && !is_archive(path) && !is_folder(path))
        throw RequestError(is_file(path) ? "this is not a folder of tests" : "there is no such folder of tests",
                           "name a folder, a .zip file or a CPH .prob file", path);
    ProblemDefinition problem = is_saved           ? load_saved_tests(path)
                                : is_archive(path) ? load_archive(path, archives)
                                                   : load_folder(path);
    if (problem.tests.empty())
        throw RequestError("there are no tests here", is_saved ? "add one in CPH" : understood_test_names(), path);
    return problem;
}

ProblemDefinition load_tests_beside(const fs::path& source) {
    const std::vector<Place> places = places_beside(source);
    for (auto place = places.begin(); place != places.end(); ++place) {
        ProblemDefinition problem = load_for_source(*place, source);
        if (problem.tests.empty()) continue;
        Strings unused;
        for (auto other = place + 1; other != places.end(); ++other)
            if (holds_usable_tests(*other, source)) unused.push_back("'" + shown_path(other->path) + "'");
        if (!unused.empty())
            problem.diagnostics.push_back(warning(
                fmt::format("using the tests in '{}', not those in {}", shown_path(place->path), join(unused, " or ")),
                "choose with --tests"));
        return problem;
    }
    if (const auto others = sources_of_contest_in(parent_of(source)); !others.empty() && !is_folder(source))
        throw RequestError("the tests beside this are named after other sources, such as " + shown_path(others.front()),
                           fmt::format("add {}1.in, or name a folder with --tests", source.stem().native()), source);
    throw RequestError(fmt::format("there are no tests beside this, in {}/, .cph/ or its own folder",
                                   join(test_folder_names(), "/, ")),
                       "add some, or name their folder with --tests; " + understood_test_names(), source);
}

ProblemDefinition load_settings_beside(const fs::path& source) {
    for (const Place& place : places_beside(source)) {
        if (holds_usable_tests(place, source)) return load_for_source(place, source);
    }
    ProblemDefinition problem = problem_of(parent_of(source), {});
    read_settings_in(parent_of(source), problem);
    return problem;
}

std::vector<SavedFlags> saved_flags_beside(const fs::path& source) {
    std::vector<fs::path> folders{parent_of(source)};
    for (const std::string& name : test_folder_names())
        append(folders, {folders.front() / name, folders.front() / name / source.stem()});
    std::vector<SavedFlags> flags;
    for (const fs::path& folder : folders) {
        if (!is_file(folder / "problem.yaml") || is_plainly_a_package(folder)) continue;
        if (const Value settings = load_yaml(folder / "problem.yaml"); settings["flags"])
            flags.push_back({settings["flags"].words(), full_path(folder)});
    }
    return flags;
}

std::vector<fs::path> sources_of_contest_in(const fs::path& folder) {
    std::vector<Place> places;
    add_test_folders(folder, places);
    places.push_back({folder, load_own_folder});
    std::set<fs::path> sources;
    std::set<std::string> problems;
    for (const Place& place : places) {
        try {
            const std::vector<TestDefinition> tests =
                place.load == load_folder ? find_tests(place.path) : find_tests_directly_in(folder);
            for (const fs::path& source : sources_with_own_tests(folder, tests)) {
                sources.insert(source);
                problems.insert(ascii_lower(source.stem().native()));
            }
        } catch (const Error&) {
            // It is told of if those tests are used.
        }
    }
    return problems.size() > 1 ? std::vector(sources.begin(), sources.end()) : std::vector<fs::path>();
}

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
    return *std::ranges::max_element(saved, [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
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
        problem.tests.push_back(
            {TestSettings{.name = name, .origin = path, .is_sample = true}, Blob::from_bytes(input)});
        if (test["output"]) problem.tests.back().answer = Blob::from_bytes(test["output"].text());
    }
    return problem;
}

}  // namespace gavel
