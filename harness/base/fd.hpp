#pragma once

#include <cstdint>
#include <filesystem>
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

private:
    int fd_ = -1;
};

struct Pipe {
    Fd read_end;
    Fd write_end;
};

Fd open_for_reading(const std::filesystem::path& path);
Fd create_file(const std::filesystem::path& path, int mode = 0666);
Pipe make_pipe();

Fd make_memory_file();
/// Forbids every later change, even through a reopened /dev/stdin, and rewinds.
void seal_memory_file(int fd);
Fd sealed_memory_file(Reader& content);

void write_all(int fd, std::string_view bytes);
void copy_all(Reader& from, int to);
std::uint64_t size_of(int fd);

}  // namespace gavel
