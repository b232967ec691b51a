#pragma once

#include "base/shared_values.hpp"
#include "cluster/codec.hpp"
#include "cluster/nats.hpp"
#include "store/cache.hpp"

namespace gavel {

/// The client of a run does not answer, or no longer wants what was asked about.
struct ClientLost {};

/// The files and programs that a worker has fetched, by digest.
struct FetchedFiles {
    explicit FetchedFiles(Cache& cache) : cache(cache) {}

    Cache& cache;
    SharedValues<CacheEntry> entries;
    SharedValues<Program> programs{16};
};

/// A worker's line to the client of one run. Each function may throw ClientLost.
class ClientLink {
public:
    ClientLink(const Connection& connection, std::string run, FetchedFiles& files, const Cancellation& cancellation)
        : connection_(connection), run_(std::move(run)), files_(files), cancellation_(cancellation) {}

    /// Asks again a few times, since the client may be reconnecting.
    std::string ask(const std::string& verb, std::string_view request, int tries = 6) const;

    /// Fetches what the job needs and this worker lacks.
    Job receive_job(std::string_view encoded) const;
    /// Sends the outcome's large files ahead.
    std::string send_files_of(const Outcome& outcome) const;

private:
    Blob fetch(const std::string& digest) const;
    CacheEntry download(const std::string& key, const std::string& digest) const;
    std::string upload(const Blob& blob) const;

    const Connection& connection_;
    std::string run_;
    FetchedFiles& files_;
    const Cancellation& cancellation_;
};

}  // namespace gavel
