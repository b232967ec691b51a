#pragma once

#include <linux/filter.h>
#include <sys/types.h>

#include <cstddef>
#include <span>

#include "base/process_facts.hpp"

/// The messages between gavel and its helper, on a SOCK_SEQPACKET socket that is the helper's standard input.
/// The helper's arguments are: the scratch folder, the program's folder, where that is seen, then the readable paths.
namespace gavel::wire {

enum class Tier : std::int32_t { none, landlock, namespaces };

constexpr std::size_t max_descriptors = 8;
constexpr std::size_t max_words_bytes = 120 << 10;
constexpr std::size_t max_filter_length = 768;
/// Of a long standard error, this much of the start and this much of the end are kept.
constexpr std::size_t error_part_bytes = 12 << 10;
/// Stands for the process's own id in a filter that is installed for each run.
constexpr std::uint32_t own_pid_placeholder = 0x7eadbeef;

/// Stands for a random number that only the helper knows. The lasting filter lets a call make a process, or choose
/// cores, only if it carries that number.
constexpr std::uint64_t secret_placeholder = 0x5ec7e701'5ec7e702;

struct Filter {
    std::uint16_t length;
    sock_filter instructions[max_filter_length];
};

struct Setup {
    Tier tier;
    bool allow_children;
    bool read_only_scratch;
    bool count_events;
    std::uint32_t event_type;
    std::uint64_t event_config;
    std::uint64_t scratch_bytes;
    Filter filter;
    /// Passes calls to the helper instead of refusing them; see helper/notifications.hpp. May be empty.
    Filter notification_filter;
};

/// A step of the helper's own that failed, unless `error` is 0. Alone, with the scratch folder, it answers a Setup.
struct Fault {
    std::int32_t error;
    char step[252];
};

/// Comes with standard input, standard output, and descriptors 3 and up. A shorter message cancels the run.
struct Request {
    ProcessLimits limits;
    std::uint64_t stack_bytes;
    std::uint64_t file_bytes;
    std::chrono::milliseconds check_interval;
    /// The core on which gavel waits for the reply, for the helper to join it there, or -1.
    std::int32_t core;
    std::uint32_t argument_count;
    bool output_to_errors;
    bool output_through_pipe;
    /// The third descriptor is standard error, and not descriptor 3.
    bool has_errors_descriptor;
    /// The arguments and then the environment, each ended by a NUL.
    char words[max_words_bytes];
};

constexpr ssize_t request_header_bytes = offsetof(Request, words);

struct Reply {
    Fault fault;
    ProcessFacts facts;
    char errors[2 * error_part_bytes + 16];
};

bool send(int socket, const void* message, std::size_t size, std::span<const int> descriptors = {});

struct Descriptors {
    int fds[max_descriptors];
    std::size_t count;
};

/// Returns the message's size, 0 when the other side has gone, or -1.
ssize_t receive(int socket, void* message, std::size_t capacity, Descriptors& descriptors);

}  // namespace gavel::wire
