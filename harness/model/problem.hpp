#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "model/job.hpp"
#include "model/promise.hpp"

namespace gavel {

/// How a test's input is made.
struct Generation {
    ProgramSource generator;
    /// "{seed}" stands for the seed.
    Strings arguments{};
    std::uint32_t seed = 0;
    /// If set, the input is drawn from this spec, at this size, and there is no generator.
    std::optional<std::string> spec{};
    std::string size = "random";

    /// Whether a generator gives another input for another seed.
    bool is_repeatable() const { return !spec && contains(join(arguments, " "), "{seed}"); }
};

struct Test {
    std::string name;
    /// Until the tests are prepared, absent if it is generated.
    std::optional<Blob> input{};
    /// Absent if the reference writes it, or if there is none.
    std::optional<Blob> answer{};
    std::optional<Generation> generation{};
    /// The file that defines the test, for messages.
    std::string origin{};
    int origin_line = 0;
    /// By the validator's name, less any extension. The key "" is for the others.
    std::map<std::string, Strings> validator_arguments{};
};

struct Solution {
    ProgramSource source;
    Promise promise{};
};

struct RefereeSource {
    ProgramSource source;
    Protocol protocol = Protocol::testlib;
};

/// A program that reads an input and says whether it is legal.
struct Validator {
    ProgramSource source;
    std::vector<int> legal_codes{0, 42};
    bool takes_arguments = true;
};

/// A problem, whatever format it came from.
struct Problem {
    std::string name;
    std::filesystem::path folder;
    Limits limits{};
    std::string input_file{};
    std::string output_file{};
    /// In test order.
    std::vector<Test> tests{};
    std::vector<Solution> solutions{};
    /// Writes the answers that are missing.
    std::optional<ProgramSource> reference{};
    /// Whether the reference must pass the given answers even if it has none to write.
    bool reference_is_named = false;
    bool first_accepted_is_reference = true;
    Comparator comparator{};
    std::vector<RefereeSource> checkers{};
    std::optional<std::string> input_spec{};
    std::vector<Validator> validators{};
    /// Where failures may be kept as tests. Empty if the format has no such place.
    std::filesystem::path regressions_folder{};
    /// What the loader noticed but could work around.
    Diagnostics warnings{};
};

}  // namespace gavel
