// Writing a problem as an ICPC package that needs no gavel.
#pragma once

#include "base/files.hpp"
#include "base/value.hpp"
#include "model/prepared_problem.hpp"
#include "spec/spec.hpp"

namespace gavel {

struct PackageFile {
    std::string name;
    Blob content;
    bool is_executable = false;
};

using PackageFiles = std::vector<PackageFile>;

struct ExportedSolution {
    /// Without the problem's graders. A C or C++ program's headers are in place.
    ProgramPtr program;
    fs::path path;
    Promise promise;
    /// Its folder in submissions/.
    std::string folder;
};

/// What a package is made of.
struct ProblemExport {
    const ProblemDefinition& definition;
    /// With all of its tests.
    const PreparedProblem& problem;
    bool is_legacy = false;
    std::vector<ExportedSolution> solutions{};
    /// In the order of the definition's.
    std::vector<ProgramPtr> validators{};

    /// Throws, since the format has no way to say this.
    [[noreturn]] void refuse(const std::string& feature, const std::string& remedy, const Location& place = {}) const;
};

/// The folder of submissions/ whose promise is this one, or else that of a verdict.
std::optional<std::string> submissions_folder(const Promise& promise);
std::string submissions_folder(Verdict verdict);

PackageFiles icpc_package_files(const ProblemExport& exported, Diagnostics& warnings);

/// Throws unless a package can be written there without replacing a folder's contents.
void require_room_for_package(const fs::path& out);
/// Writes a zip file if the path ends in .zip or .kpp, and else a folder. It appears whole or not at all.
void write_package(const PackageFiles& files, const fs::path& out);

}  // namespace gavel
