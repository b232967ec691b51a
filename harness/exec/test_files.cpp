#include "exec/test_files.hpp"

namespace gavel {

TextSource::TextSource(const Blob& blob, LineEnds line_ends) : blob_(blob), bytes_(blob_.open()) {
    if (line_ends != LineEnds::raw) decoded_ = decoding_reader(*bytes_, {line_ends});
}

TextSource::TextSource(const Blob& blob, Decoding decoding)
    : blob_(blob), bytes_(blob_.open()), decoded_(decoding_reader(*bytes_, decoding)) {}

Blob keep_file(Fd file, Cache& cache) {
    constexpr std::uint64_t max_bytes_in_memory = 16 * kib;
    const std::uint64_t size = size_of(file.get());
    if (size <= max_bytes_in_memory) return Blob::from_bytes(read_all(file));
    return cache.spill(Blob::from_range(std::make_shared<const Fd>(std::move(file)), 0, size));
}

TextSource input_for_solution(const Job& job) {
    return {job.input, job.line_ends};
}

TextSource input_for_referee(const Job& job) {
    return {job.input, job.line_ends == LineEnds::crlf ? LineEnds::lf : job.line_ends};
}

TextSource answer_of(const Job& job) {
    return {job.answer.value_or(Blob()), job.raw_answer ? LineEnds::raw : LineEnds::lf};
}

}  // namespace gavel
