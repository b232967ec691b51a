#pragma once

#include <memory>

#include "base/reader.hpp"
#include "model/job.hpp"
#include "store/cache.hpp"

namespace gavel {

/// A blob's bytes as they are, or decoded.
class TextSource final : public Reader {
public:
    TextSource(const Blob& blob, LineEnds line_ends);
    TextSource(const Blob& blob, Decoding decoding);
    std::size_t read(char* buffer, std::size_t capacity) override {
        return (decoded_ ? decoded_ : bytes_)->read(buffer, capacity);
    }

private:
    Blob blob_;
    std::unique_ptr<Reader> bytes_;
    std::unique_ptr<Reader> decoded_;
};

/// The content of a run's file: in memory if it is small, and else on the cache's disk.
Blob keep_file(Fd file, Cache& cache);

TextSource input_for_solution(const Job& job);
/// Never CRLF: that is a trial for solutions alone.
TextSource input_for_referee(const Job& job);
/// Empty if the job has no answer.
TextSource answer_of(const Job& job);

}  // namespace gavel
