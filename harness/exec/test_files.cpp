#include "exec/test_files.hpp"

namespace gavel {

TextSource::TextSource(const Blob& blob, LineEnds line_ends) : blob_(blob), bytes_(blob_.open()) {
    if (line_ends != LineEnds::raw) decoded_ = decoding_reader(*bytes_, {line_ends});
}

TextSource::TextSource(const Blob& blob, Decoding decoding)
    : blob_(blob), bytes_(blob_.open()), decoded_(decoding_reader(*bytes_, decoding)) {}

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
