#pragma once

#include "app/app.hpp"

namespace gavel {

struct ServeRequest {
    std::string host = "127.0.0.1";
    /// Zero means any free one.
    int port = 2358;
    std::optional<fs::path> token_file{};
    std::optional<fs::path> problems{};
    /// When this is requested, the server finishes the work in hand and returns.
    const Cancellation& drain;
    /// Gets the server's URL, once it takes requests.
    std::function<void(const std::string&)> on_ready{};
};

/// Judges and runs what comes over HTTP.
Messages serve_judging(const ServeRequest& request, const Call& call);

}  // namespace gavel
