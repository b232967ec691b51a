#include "base/fd.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include <sys/ioctl.h>
#include <termios.h>
#include "base/error.hpp"

namespace gavel {

std::size_t MemoryReader::read(char* buffer, std::size_t capacity) {
    const std::size_t count = rest_.copy(buffer, capacity);
    rest_.remove_prefix(count);
    return count;
}

std::size_t FdReader::read(char* buffer, std::size_t capacity) {
    for (;;) {
        ssize_t count = ::pread(fd_, buffer, capacity, offset_);
        if (count < 0 && errno == ESPIPE) count = ::read(fd_, buffer, capacity);
        if (count >= 0) {
            offset_ += count;
            return count;
        }
        if (errno != EINTR) throw_system_error("read a file");
    }
}

std::string read_all(Reader& reader, std::size_t limit) {
    std::string bytes;
    char buffer[1 << 16];
    while (bytes.size() < limit) {
        const std::size_t count = reader.read(buffer, std::min(sizeof buffer, limit - bytes.size()));
        if (count == 0) break;
        bytes.append(buffer, count);
    }
    return bytes;
}

void Fd::close() {
    if (fd_ >= 0) ::close(std::exchange(fd_, -1));
}

std::string descriptor_path(int fd) {
    return "/proc/self/fd/" + std::to_string(fd);
}

Fd open_for_reading(const fs::path& path) {
    Fd fd(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    if (!fd) throw_system_error("read this file", path);
    return fd;
}

Fd create_file(const fs::path& path, int mode) {
    Fd fd(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode));
    if (!fd) throw_system_error("write this file", path);
    return fd;
}

Pipe make_pipe() {
    int ends[2];
    if (::pipe2(ends, O_CLOEXEC) != 0) throw_system_error("make a pipe");
    return {Fd(ends[0]), Fd(ends[1])};
}

Pipe make_terminal() {
    constexpr int mode = O_RDWR | O_NOCTTY | O_CLOEXEC;
    Pipe ends{Fd(::posix_openpt(mode)), {}};
    if (ends.read_end && ::unlockpt(ends.read_end.get()) == 0)
        ends.write_end = Fd(::ioctl(ends.read_end.get(), TIOCGPTPEER, mode));
    termios settings{};
    if (!ends.write_end || ::tcgetattr(ends.write_end.get(), &settings) != 0) throw_system_error("make a terminal");
    ::cfmakeraw(&settings);
    ::tcsetattr(ends.write_end.get(), TCSANOW, &settings);
    return ends;
}

SocketPair make_socket_pair() {
    int ends[2];
    if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) throw_system_error("make a socket");
    return {Fd(ends[0]), Fd(ends[1])};
}

Fd make_memory_file() {
    Fd fd(::memfd_create("gavel", MFD_CLOEXEC | MFD_ALLOW_SEALING));
    if (!fd) throw_system_error("make a file in memory");
    return fd;
}

void seal_memory_file(int fd) {
    if (::fcntl(fd, F_ADD_SEALS, F_SEAL_WRITE | F_SEAL_GROW | F_SEAL_SHRINK) != 0 || ::lseek(fd, 0, SEEK_SET) != 0)
        throw_system_error("seal a file in memory");
}

Fd sealed_memory_file(Reader& content) {
    Fd fd = make_memory_file();
    copy_all(content, fd.get());
    seal_memory_file(fd.get());
    return fd;
}

void write_all(int fd, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t count = ::write(fd, bytes.data(), bytes.size());
        if (count >= 0)
            bytes.remove_prefix(count);
        else if (errno != EINTR)
            throw_system_error("write a file");
    }
}

void copy_all(Reader& from, int to) {
    char buffer[1 << 16];
    while (const std::size_t count = from.read(buffer, sizeof buffer)) write_all(to, {buffer, count});
}

std::string read_all(const Fd& file, std::size_t limit) {
    FdReader reader(file.get());
    return read_all(reader, limit);
}

std::uint64_t size_of(int fd) {
    struct stat status {};
    if (::fstat(fd, &status) != 0) throw_system_error("measure a file");
    return status.st_size;
}

}  // namespace gavel
