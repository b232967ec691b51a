#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <utility>

#include "base/reader.hpp"

namespace gavel {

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
