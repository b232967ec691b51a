#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "model/results.hpp"

namespace gavel {

struct StressFailure {
    std::string path;
    /// Its verdict, message and evidence, from a fresh process.
    TestResult result;
    std::string input;
    std::optional<Blob> answer{};
    /// The size of the input that first failed.
    std::size_t found_bytes = 0;
    std::string input_file{};
    std::string answer_file{};
    std::string rerun_command{};
};

struct StressResult {
    Strings solutions{};
    bool has_reference = false;
    /// A checker program or an interactor.
    bool has_referee = false;
    std::uint64_t seed = 0;
    std::uint64_t iterations = 0;
    std::uint64_t distinct_inputs = 0;
    double seconds = 0;
    bool exhausted = false;
    std::vector<StressFailure> failures{};
    /// False if a fault or an interruption ended the search.
    bool is_complete = false;
};

}  // namespace gavel
