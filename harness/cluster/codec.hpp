#pragma once

#include <functional>

#include "model/job.hpp"

namespace gavel {

/// Gives a large file or a program the name under which it travels apart from its message.
struct Exporter {
    std::function<std::string(const Blob&)> blob{};
    std::function<std::string(const ProgramPtr&)> program{};
};

struct Importer {
    std::function<Blob(const std::string& name)> blob{};
    std::function<ProgramPtr(const std::string& name)> program{};
};

/// Jobs on their way to a worker. Each is encoded by itself, so that one can fail alone.
struct BatchMessage {
    std::string batch;
    Strings jobs;
};

/// The outcomes of a batch's jobs from `first` on.
struct ResultMessage {
    /// As JSON.
    std::string worker;
    std::string batch;
    std::uint64_t first = 0;
    Strings outcomes{};
};

/// For those two, a Job, a Program and an Outcome. No path on one machine means anything on the other.
template <class T>
std::string encode(const T& value, Exporter exporter = {});

/// Throws if the bytes are malformed. A Program must still be finished.
template <class T>
T decode(std::string_view bytes, Importer importer = {});

}  // namespace gavel
