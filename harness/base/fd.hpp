#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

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

/// Owns a file descriptor. Every descriptor made here is closed on exec.
class Fd {
public:
    Fd() = default;
    explicit Fd(int fd) : fd_(fd) {}
    Fd(Fd&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
    Fd& operator=(Fd&& other) noexcept {
        std::swap(fd_, other.fd_);
        return *this;
    }
    ~Fd() { close(); }

    int get() const { return fd_; }
    explicit operator bool() const { return fd_ >= 0; }
    void close();
    /// Leaves it open for good.
    void release() { fd_ = -1; }

private:
    int fd_ = -1;
};

struct Pipe {
    Fd read_end;
    Fd write_end;
};

/// Two ends that keep messages apart.
struct SocketPair {
    Fd own_end;
    Fd other_end;
};

/// A path that opens what the descriptor refers to.
std::string descriptor_path(int fd);

Fd open_for_reading(const std::filesystem::path& path);
Fd create_file(const std::filesystem::path& path, int mode = 0666);
Pipe make_pipe();
/// A pseudo-terminal that changes no byte. Most programs flush each line that they write to one.
Pipe make_terminal();
SocketPair make_socket_pair();

Fd make_memory_file();
/// Forbids every later change, even through a reopened /dev/stdin, and rewinds.
void seal_memory_file(int fd);
Fd sealed_memory_file(Reader& content);

void write_all(int fd, std::string_view bytes);
void copy_all(Reader& from, int to);
/// From the file's start, whatever the descriptor's offset.
std::string read_all(const Fd& file, std::size_t limit = SIZE_MAX);
std::uint64_t size_of(int fd);

}  // namespace gavel
