#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace gavel {

/// A stream of bytes, so that a file of any size is handled in constant memory.
class Reader {
public:
    virtual ~Reader() = default;
    /// Reads at most `capacity` bytes. Zero means the end. Throws Error.
    virtual std::size_t read(char* buffer, std::size_t capacity) = 0;
};

class MemoryReader final : public Reader {
public:
    explicit MemoryReader(std::string_view bytes) : rest_(bytes) {}
    std::size_t read(char* buffer, std::size_t capacity) override;

private:
    std::string_view rest_;
};

/// Reads a file from an offset, leaving the descriptor's own alone, or else a pipe. Does not own the descriptor.
class FdReader final : public Reader {
public:
    explicit FdReader(int fd, std::int64_t offset = 0) : fd_(fd), offset_(offset) {}
    std::size_t read(char* buffer, std::size_t capacity) override;

private:
    int fd_;
    std::int64_t offset_;
};

/// Reads to the end, or until `limit` bytes are read.
std::string read_all(Reader& reader, std::size_t limit = SIZE_MAX);

}  // namespace gavel
