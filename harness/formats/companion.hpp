#pragma once

#include <vector>

#include "base/blob.hpp"

namespace gavel {

/// A problem as the Competitive Companion browser extension sends it.
struct ReceivedProblem {
    std::string name;
    bool interactive = false;
    /// Problems of one contest share a batch.
    std::string batch{};
    std::int64_t batch_size = 1;
    /// The samples and problem.yaml.
    std::vector<NamedBlob> files{};
};

/// Throws if the body is not such a problem.
ReceivedProblem parse_companion_request(std::string_view body);

/// Writes the files into a new folder directly in `parent`, named after the problem, all at once. Returns the folder.
std::filesystem::path write_received_problem(const ReceivedProblem& problem, const std::filesystem::path& parent);

}  // namespace gavel
