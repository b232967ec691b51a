// The parts of an exported package.
#pragma once

#include "formats/export/export.hpp"

namespace gavel::exporting {

/// With only the characters that the format allows in a name.
std::string allowed_name(std::string_view name);
/// As a YAML scalar or list.
inline std::string yaml_of(const Value& value) {
    return to_json(value);
}

inline PackageFile text_file(std::string name, std::string text, bool is_executable = false) {
    return {std::move(name), Blob::from_bytes(std::move(text)), is_executable};
}

/// For each `--group NAME` that the package passes to its input validators, a test that it stands for.
using ValidatorGroups = std::map<std::string, const Test*>;

/// Writes data/.
ValidatorGroups add_data(const ProblemExport& exported, PackageFiles& files);
void add_input_validators(const ProblemExport& exported, const ValidatorGroups& groups, PackageFiles& files);
/// Returns whether the problem needs one.
bool add_output_validator(const ProblemExport& exported, PackageFiles& files);
/// For a test's output validator, the default one or that one.
Strings output_validator_flags(const ProblemExport& exported, const Test& test);
void add_statement(const ProblemExport& exported, const std::string& title, PackageFiles& files, Diagnostics& warnings);

/// The spec as spec_validator.py reads it.
Value describe_spec(const Spec& spec, const ProblemExport& exported);

}  // namespace gavel::exporting
