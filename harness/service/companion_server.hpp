#pragma once

#include "app/app.hpp"

namespace gavel {

struct ListenRequest {
    /// Zero means any free one.
    int port = 10043;
    /// Each problem becomes a new folder in it.
    fs::path folder = ".";
    /// Copied in as sol.EXT. By default it is template.* in the user's settings folder.
    fs::path starter{};
    /// Returns after one problem or contest.
    bool once = false;
};

/// Receives problems from the Competitive Companion browser extension, on the loopback address, until it is cancelled.
Messages listen_for_problems(const ListenRequest& request, const Call& call);

}  // namespace gavel
