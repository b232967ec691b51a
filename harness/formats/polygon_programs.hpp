#pragma once

#include "base/value.hpp"
#include "formats/package_faults.hpp"
#include "model/problem.hpp"
#include "model/program.hpp"

namespace gavel {

/// Finds the programs of a Polygon package, and what each is built with.
class PolygonPrograms {
public:
    /// `files` is the <files> element.
    PolygonPrograms(fs::path folder, const Value& files, PackageFaults& faults);

    /// The resources for a kind of asset, such as "solution", with no path.
    ProgramSource template_for(const std::string& asset) const;
    /// The resources that a solution finds in its current folder.
    const std::vector<NamedBlob>& run_files() const { return run_files_; }
    /// The program of an element that has a <source>.
    ProgramSource read(const Value& element, const std::string& asset) const;
    /// The executable that a command starts with.
    ProgramSource generator(const std::string& name, const Value& command) const;

private:
    void add_resource(const Value& file);
    void provide_headers_of(const Blob& grader, ProgramSource& source) const;

    fs::path folder_;
    PackageFaults& faults_;
    std::vector<fs::path> include_folders_;
    std::map<std::string, decltype(ProgramSource::companions)> companions_by_asset_;
    std::map<std::string, Value> executables_;
    std::vector<NamedBlob> run_files_;
    std::vector<fs::path> headers_;
};

/// Whether the program's own file holds any of these words.
bool source_mentions(const ProgramSource& source, const Strings& words);

/// What a <test> says of its score.
struct PolygonShare {
    std::string group;
    /// Absent if it states none.
    std::optional<double> points;
};

/// What the package says of all of its tests' points.
struct PolygonScoringRules {
    bool checker_gives_percent = false;
    bool checker_gives_points = false;
    std::optional<ProgramSource> scorer{};
};

/// Scores the problem if anything has points. `shares` has one item for each of its tests, and `groups` is <groups>.
void add_polygon_scoring(const Value& groups, const std::vector<PolygonShare>& shares, const PolygonScoringRules& rules,
                         ProblemDefinition& problem, PackageFaults& faults);

/// The element's `points`, or 0.
double polygon_points(const Value& element);

}  // namespace gavel
