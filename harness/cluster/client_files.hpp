#pragma once

#include "cluster/codec.hpp"
#include "store/cache.hpp"
#include "toolchain/language.hpp"

namespace gavel {

/// The client's side of moving files: it serves them by digest, and takes in those that workers send back.
class ClientFiles {
public:
    /// The files stay on offer for as long as this lives.
    using Offer = std::vector<std::shared_ptr<const Blob>>;

    ClientFiles(const Languages& languages, Cache& cache) : languages_(languages), cache_(cache) {}

    std::string encode_job(const Job& job, Offer& offer);
    /// Throws if a file that it names has not arrived whole.
    Outcome decode_result(std::string_view bytes);

    /// The replies to a worker's requests. An empty one is a refusal.
    std::string fetch(std::string_view request) const;
    std::string store(std::string_view request);

private:
    std::string put_on_offer(const Blob& blob, Offer& offer);
    std::string export_program(const ProgramPtr& program);

    const Languages& languages_;
    Cache& cache_;
    std::map<std::string, std::weak_ptr<const Blob>> offered_;
    std::map<std::string, std::string> digests_by_path_;
    std::map<ProgramPtr, std::string> programs_;
    Offer program_files_;
    std::map<std::string, std::shared_ptr<const Fd>> arriving_;
};

}  // namespace gavel
