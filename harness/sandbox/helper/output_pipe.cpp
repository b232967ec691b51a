#include "sandbox/helper/output_pipe.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "sandbox/helper/fault.hpp"

namespace gavel::helper {

OutputPipe::OutputPipe(int file) : file_(file) {
    constexpr int wanted_capacity = 1 << 20;
    require(::pipe2(ends_, O_CLOEXEC) == 0 && ::fcntl(ends_[0], F_SETFL, O_NONBLOCK) == 0, "make a pipe");
    ::fcntl(ends_[0], F_SETPIPE_SZ, wanted_capacity);
    capacity_ = ::fcntl(ends_[0], F_GETPIPE_SZ);
}

OutputPipe::~OutputPipe() {
    for (const int end : ends_) ::close(end);
}

bool OutputPipe::drain() {
    char buffer[16 << 10];
    int moved = 0;
    while (moved < capacity_) {
        const ssize_t count = ::read(ends_[0], buffer, sizeof buffer);
        if (count <= 0) break;
        if (::write(file_, buffer, count) != count) return false;
        moved += count;
    }
    is_busy_ = moved >= capacity_ / 4;
    return true;
}

}  // namespace gavel::helper
