#include "cluster/roster.hpp"

#include <fmt/core.h>

namespace gavel {

void Roster::note(const protocol::WorkerInfo& worker) {
    if (worker.version != protocol::version())
        throw MachineError(fmt::format("the worker {} runs gavel {}, but this is gavel {}", worker.name, worker.version,
                                protocol::version()),
                    "install the same version on the client and on every worker");
    entries_[worker.name] = {worker, Clock::now()};
}

std::size_t Roster::slots() const {
    std::size_t total = 0;
    for (const auto& [name, entry] : entries_) total += entry.is_recent() ? entry.worker.slots : 0;
    return total;
}

void Roster::tell_if_unserved(const std::string& queue, const std::string& server, Progress& progress) {
    for (const auto& [name, entry] : entries_) {
        if (!entry.is_recent() || !protocol::can_serve(entry.worker, queue)) continue;
        told_.erase(queue);
        return;
    }
    if (told_.insert(queue).second)
        progress.notice(fmt::format("Waiting for a worker with {} at {}. Start one with gavel worker.",
                                    join(protocol::languages_of(queue), " and "), server));
}

}  // namespace gavel
