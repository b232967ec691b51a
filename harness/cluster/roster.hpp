#pragma once

#include <map>
#include <set>

#include "base/progress.hpp"
#include "cluster/protocol.hpp"

namespace gavel {

/// The workers that a client has heard from.
class Roster {
public:
    /// Throws if the worker is of another version.
    void note(const protocol::WorkerInfo& worker);

    /// The jobs that the workers heard from lately can run at once.
    std::size_t slots() const;
    /// Says, once for each queue, that no worker can take its jobs.
    void tell_if_unserved(const std::string& queue, const std::string& server, Progress& progress);

private:
    struct Entry {
        protocol::WorkerInfo worker;
        Clock::time_point heard;

        bool is_recent() const { return Clock::now() - heard < std::chrono::seconds(10); }
    };

    std::map<std::string, Entry> entries_;
    std::set<std::string> told_;
};

}  // namespace gavel
