#include "base/reader.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>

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

}  // namespace gavel
