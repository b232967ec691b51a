#pragma once

#include <linux/filter.h>
#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <span>

#include "base/process_facts.hpp"

/// The messages between gavel and its helper, on a SOCK_SEQPACKET socket that is the helper's standard input.
/// The helper's arguments are: the scratch folder, the program's folder, where that is seen, then the readable paths.
namespace gavel::wire {

enum class Tier : std::int32_t { none, landlock, namespaces };

constexpr std::size_t max_descriptors = 8;
constexpr std::size_t max_words_bytes = 120 << 10;
constexpr std::size_t max_filter_length = 1024;
/// Of a long standard error, this much of the start and this much of the end are kept.
constexpr std::size_t error_part_bytes = 12 << 10;
/// Stands for the process's own id in a filter that is installed for each run.
constexpr std::uint32_t own_pid_placeholder = 0x7eadbeef;

struct Setup {
    Tier tier;
    bool allow_children;
    bool count_events;
    std::uint32_t event_type;
    std::uint64_t event_config;
    std::uint64_t scratch_bytes;
    /// The lasting filter lets a `clone` make a process only if it carries this number, which only the helper knows.
    std::uint64_t clone_secret;
    std::uint16_t filter_length;
    sock_filter filter[max_filter_length];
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
    std::uint32_t argument_count;
    bool output_to_errors;
    /// The arguments and then the environment, each ended by a NUL.
    char words[max_words_bytes];
};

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
