#include "formats/polygon_programs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "base/files.hpp"
#include "formats/documents.hpp"

namespace gavel {
namespace {

/// For a type such as "cpp.g++17" or "java11", or a pattern such as "cpp.*". Empty if it is unknown.
std::string language_of_type(std::string_view type) {
    const std::string family(type.substr(0, type.find_first_of(".*0123456789")));
    if (family == "pas" || family == "delphi") return "pascal";
    if (family == "js") return "javascript";
    return contains(split_words("c cpp csharp go java kotlin python rust"), family) ? family : "";
}

std::string cpp_standard(std::string_view type) {
    for (std::string year : {"11", "14", "17", "20", "23"})
        if (contains(type, "++" + year) || contains(type, "ms20" + year)) return year;
    return type == "cpp.g++" || type == "cpp.ms" ? "14" : "20";
}

bool has_pypy() {
    const char* path = std::getenv("PATH");
    const Strings folders = split(path ? path : "", ':');
    return std::ranges::any_of(folders, [](const fs::path& each) { return is_file(each / "pypy3"); });
}

}  // namespace

PolygonPrograms::PolygonPrograms(fs::path folder, const Value& files, PackageFaults& faults)
    : folder_(std::move(folder)), faults_(faults), include_folders_{full_path(folder_ / "files")} {
    for (const Value& file : xml_children(files["resources"], "file")) faults.required([&] { add_resource(file); });
    for (const Value& executable : xml_children(files["executables"], "executable"))
        faults.optional([&] {
            const Value& path = executable.at("source").at("path");
            executables_[package_path(folder_, path.text(), path).stem()] = executable;
        });
}

void PolygonPrograms::add_resource(const Value& file) {
    const std::string& name = file.at("path").text();
    const fs::path path = package_path(folder_, name, file), parent = full_path(path).parent_path();
    if (std::ranges::count(include_folders_, parent) == 0) include_folders_.push_back(parent);
    if (!file["for-types"]) {
        if (path.extension().native().starts_with(".h"))
            faults_.optional([&] { headers_.push_back(full_path(package_file(folder_, name, file))); });
        return;
    }
    const NamedBlob companion{path.filename(), Blob::from_file(package_file(folder_, name, file))};
    const auto stages = xml_children(file["stages"], "stage");
    const auto has_stage = [&](const char* stage) {
        return std::ranges::any_of(stages, [&](const Value& at) { return at["name"].text_or("") == stage; });
    };
    for (const Value& asset : has_stage("run") ? xml_children(file["assets"], "asset") : std::vector<Value>{}) {
        if (asset.at("name").text() == "solution")
            run_files_.push_back(companion);
        else
            faults_.add_error(file.fault(
                fmt::format("gavel cannot put {} in the folder where the {} runs", name, asset.at("name").text()),
                "build its content into that program"));
    }
    if (has_stage("run") && !has_stage("compile")) return;
    if (path.extension() == ".py" && path.stem() != "main" && path.stem() != "__main__")
        faults_.add_warning(file.fault(fmt::format("{} can be imported, but it is not the file that is started", name),
                                       "name it main.py if it is a grader that calls the solution"));
    for (const std::string& types :
         split_words(replace_all(replace_all(file["for-types"].text(), ";", " "), ",", " "))) {
        const std::string language = language_of_type(types);
        for (const Value& asset : xml_children(file["assets"], "asset")) {
            auto& companions = companions_by_asset_[asset.at("name").text()];
            if (!language.empty() || types == "*") companions[language].push_back(companion);
        }
    }
}

ProgramSource PolygonPrograms::template_for(const std::string& asset) const {
    ProgramSource source{.path = {}, .include_folders = include_folders_};
    if (companions_by_asset_.contains(asset)) source.companions = companions_by_asset_.at(asset);
    for (const auto& [language, graders] : source.companions)
        for (const NamedBlob& grader : graders) provide_headers_of(grader.content, source);
    return source;
}

/// A grader's headers go wherever it does, though the jury's other files are closed to a user's source.
void PolygonPrograms::provide_headers_of(const Blob& grader, ProgramSource& source) const {
    const std::string text = grader.read();
    for (const fs::path& header : headers_)
        if (contains(text, header.filename().native()) &&
            source.provided.try_emplace(header, Blob::from_file(header)).second)
            provide_headers_of(Blob::from_file(header), source);
}

ProgramSource PolygonPrograms::read(const Value& element, const std::string& asset) const {
    const Value& described = element.at("source");
    const std::string type = described["type"].text_or("");
    ProgramSource source = template_for(asset);
    source.path = package_file(folder_, described.at("path").text(), described);
    source.language = language_of_type(type);
    if (source.language == "cpp") source.flags = {"-std=gnu++" + cpp_standard(type)};
    if (type == "pas.dpr" || type.starts_with("delphi")) source.flags = {"-Mdelphi"};
    const std::string name = source.path.filename();
    if (type == "python.2" || type.starts_with("python.pypy2"))
        faults_.add_error(described.fault(name + " is Python 2 but is run as Python 3, so the results may be wrong",
                                          "port it, and give it the type python.3"));
    if (contains(type, "pypy") && has_pypy())
        source.language = "pypy";
    else if (contains(type, "pypy"))
        faults_.add_warning(described.fault(name + " is run by CPython, which is slower than PyPy", "install pypy3"));
    return source;
}

ProgramSource PolygonPrograms::generator(const std::string& name, const Value& command) const {
    auto found = executables_.find(name);
    if (found == executables_.end()) found = executables_.find(fs::path(name).stem());
    if (found == executables_.end())
        command.fail(fmt::format("there is no generator named '{}'", name), "list its source under <executables>");
    return read(found->second, "generator");
}

bool source_mentions(const ProgramSource& source, const Strings& words) {
    const std::string text = read_text_file(source.path);
    return std::ranges::any_of(words, [&](const std::string& word) { return contains(text, word); });
}

namespace {

using Source = TestPoints::Source;
using GroupIndexes = std::map<std::string, std::size_t>;

bool depends_on(const Scoring& scoring, std::size_t group, std::size_t other, std::set<std::size_t>& seen) {
    if (group == other) return true;
    const auto& needed = scoring.groups[group].prerequisites;
    return seen.insert(group).second &&
           std::ranges::any_of(needed, [&](std::size_t each) { return depends_on(scoring, each, other, seen); });
}

void add_dependency(const Value& dependency, std::size_t index, const GroupIndexes& indexes, Scoring& scoring) {
    const std::string& name = dependency.at("group").text();
    if (!indexes.contains(name))
        dependency.fail(fmt::format("there is no group named '{}'", name), "name a group of this testset");
    if (std::set<std::size_t> seen; depends_on(scoring, indexes.at(name), index, seen))
        dependency.fail(fmt::format("the group '{}' depends on itself", name), "remove a dependency");
    scoring.groups[index].prerequisites.push_back(indexes.at(name));
}

void apply_policy(const Value& element, bool percent, Group& group, std::vector<TestDefinition>& tests) {
    const std::string policy = element["points-policy"].text_or("each-test");
    if (policy == "each-test") return;
    if (policy != "complete-group")
        element.fail(fmt::format("'{}' is not a points policy", policy), "use each-test or complete-group");
    group.all_or_nothing = true;
    double sum = 0;
    int with_points = 0;
    for (const Group::Member& member : group.members) {
        sum += tests[member.index].points.accepted;
        with_points += tests[member.index].points.accepted > 0;
    }
    const double value = polygon_points(element) > 0 ? polygon_points(element) : sum;
    if (!percent && with_points > 1 && std::abs(value - sum) < 1e-6) return;
    // The value is the group's and not any one test's, so the worst test decides what part of it is paid.
    group.combine = Group::Combine::min;
    for (const Group::Member& member : group.members) tests[member.index].points.accepted = value;
}

}  // namespace

double polygon_points(const Value& element) {
    const double points = element["points"].number_or(0);
    if (points < 0) element.fail("points cannot be negative", "give 0 or more");
    return points;
}

void add_polygon_scoring(const Value& groups, const std::vector<PolygonShare>& shares, const PolygonScoringRules& rules,
                         ProblemDefinition& problem, PackageFaults& faults) {
    Scoring scoring{.groups = {Group{.name = problem.name}},
                    .scorer = rules.scorer,
                    .scorer_counts_passes = rules.scorer.has_value(),
                    .prerequisites_need_full_score = true};
    GroupIndexes indexes;
    const auto index_of = [&](const std::string& name) {
        if (indexes.try_emplace(name, scoring.groups.size()).second) {
            scoring.groups.front().members.push_back({true, scoring.groups.size()});
            scoring.groups.push_back({.name = name});
        }
        return indexes.at(name);
    };
    for (std::size_t i = 0; i < shares.size(); ++i) {
        const std::size_t group = shares[i].group.empty() ? 0 : index_of(shares[i].group);
        scoring.groups[group].members.push_back({false, i});
        problem.tests[i].points.accepted = shares[i].points.value_or(0);
    }
    const std::vector<Value> elements = xml_children(groups, "group");
    for (const Value& element : elements)
        faults.required([&] {
            const std::size_t index = index_of(element.at("name").text());
            apply_policy(element, rules.checker_gives_percent, scoring.groups[index], problem.tests);
        });
    for (const Value& element : elements)
        for (const Value& dependency : xml_children(element["dependencies"], "dependency"))
            faults.required([&] { add_dependency(dependency, index_of(element.at("name").text()), indexes, scoring); });
    problem.allows_points = rules.scorer.has_value();
    for (std::size_t i = 0; i < shares.size(); ++i) {
        TestPoints& points = problem.tests[i].points;
        if (points.accepted > 0)
            points.source = rules.checker_gives_percent ? Source::checker_percent : Source::checker_up_to_maximum;
        else if (!shares[i].points && rules.checker_gives_points && !rules.checker_gives_percent)
            points.source = Source::checker_or_nothing;
        problem.allows_points |= points.source != Source::fixed;
    }
    if (problem.allows_points) problem.scoring = std::move(scoring);
}

}  // namespace gavel
