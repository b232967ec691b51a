#pragma once

#include "base/value.hpp"
#include "model/job.hpp"

/// What a client and a worker say to each other. Only batches of jobs rest on the server, in JetStream. All else is a
/// request from a worker to the client, on gavel.run.<run>.<verb>:
///
///   start    {worker, batch, deliveries}     Is this batch still wanted? "go" or "drop".
///   fetch    "<digest> <offset>"             A chunk of a file.
///   store    "<name> <offset>\n<bytes>"      A chunk of a file that a result will name.
///   result   {worker, batch, first, outcomes}
///   ping                                     Not answered. The server says so if the client has gone.
///   queued                                   Not a request: the server's receipt for a batch.
///   hello    {worker}                        Not a request: the answer to a roll call.
///
/// A batch and a result are in the codec's binary form. `start` and `hello` are JSON, which any version can read far
/// enough to see that it is another.
///
/// A batch is acknowledged only once the client has its results, so JetStream hands it out again after any fault.
namespace gavel::protocol {

/// Its message is the queues that the client uses.
constexpr const char* roll_call_subject = "gavel.roll-call";
/// Its message is the run.
constexpr const char* cancel_subject = "gavel.cancel";

constexpr std::chrono::seconds redelivery_time(8), keep_alive_interval(2), request_timeout(20);
constexpr std::chrono::minutes job_lifetime(10);
constexpr std::size_t chunk_bytes = 512 << 10;
/// A batch or a list of results stops growing here, well below the server's 1 MB.
constexpr std::size_t full_message_bytes = 128 << 10;
/// A smaller file travels inside its job or result.
constexpr std::size_t inline_bytes = 1024;

/// Both sides must have the same.
std::string version();

std::string run_subject(const std::string& run, const std::string& verb);

struct WorkerInfo {
    std::string version;
    std::string name;
    std::string isolation;
    std::size_t slots = 1;
    Strings languages{};
};

Value worker_value(const WorkerInfo& worker);
WorkerInfo read_worker(const Value& value);

/// The program that decides how long the job takes. Null if its earlier runs say nothing of that.
ProgramPtr timed_program_of(const Job& job);
/// A queue is named after the languages that its jobs need.
std::string queue_of(const Job& job);
Strings languages_of(const std::string& queue);
bool can_serve(const WorkerInfo& worker, const std::string& queue);

}  // namespace gavel::protocol
