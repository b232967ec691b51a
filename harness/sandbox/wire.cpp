#include "sandbox/wire.hpp"

#include <sys/socket.h>

#include <cerrno>
#include <cstring>

namespace gavel::wire {

bool send(int socket, const void* message, std::size_t size, std::span<const int> descriptors) {
    iovec part{const_cast<void*>(message), size};
    alignas(cmsghdr) char control[CMSG_SPACE(max_descriptors * sizeof(int))] = {};
    msghdr header{};
    header.msg_iov = &part;
    header.msg_iovlen = 1;
    if (!descriptors.empty()) {
        header.msg_control = control;
        header.msg_controllen = CMSG_SPACE(descriptors.size_bytes());
        cmsghdr* rights = CMSG_FIRSTHDR(&header);
        rights->cmsg_level = SOL_SOCKET;
        rights->cmsg_type = SCM_RIGHTS;
        rights->cmsg_len = CMSG_LEN(descriptors.size_bytes());
        std::memcpy(CMSG_DATA(rights), descriptors.data(), descriptors.size_bytes());
    }
    while (::sendmsg(socket, &header, MSG_NOSIGNAL) < 0)
        if (errno != EINTR) return false;
    return true;
}

ssize_t receive(int socket, void* message, std::size_t capacity, Descriptors& descriptors) {
    iovec part{message, capacity};
    alignas(cmsghdr) char control[CMSG_SPACE(max_descriptors * sizeof(int))];
    msghdr header{};
    header.msg_iov = &part;
    header.msg_iovlen = 1;
    header.msg_control = control;
    header.msg_controllen = sizeof control;
    ssize_t size = 0;
    while ((size = ::recvmsg(socket, &header, MSG_CMSG_CLOEXEC)) < 0 && errno == EINTR) continue;
    descriptors.count = 0;
    if (size <= 0) return size;
    if (header.msg_flags & MSG_CTRUNC) {
        errno = EMFILE;
        return -1;
    }
    if (const cmsghdr* rights = CMSG_FIRSTHDR(&header)) {
        descriptors.count = (rights->cmsg_len - CMSG_LEN(0)) / sizeof(int);
        std::memcpy(descriptors.fds, CMSG_DATA(rights), descriptors.count * sizeof(int));
    }
    return size;
}

}  // namespace gavel::wire
