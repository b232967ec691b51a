#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "base/blob.hpp"
#include "base/fd.hpp"

namespace gavel {

/// Holds any number of blobs in one open file, and frees the space of each with its last copy. Safe to use from
/// several threads.
class SpillFile {
public:
    explicit SpillFile(Fd file) : file_(std::make_shared<const Fd>(std::move(file))) {}

    Blob add(const Blob& content);

private:
    std::shared_ptr<const Fd> file_;
    std::atomic<std::uint64_t> end_ = 0;
};

}  // namespace gavel
