#pragma once

#include <memory>

#include "base/cancellation.hpp"
#include "base/text.hpp"
#include "base/units.hpp"
#include "cluster/server_options.hpp"

namespace gavel {

class Message {
public:
    /// The library acknowledges a message through its subscription, which must therefore outlive it.
    explicit Message(void* handle, const std::shared_ptr<void>& subscription = {}, void* connection = nullptr);

    std::string_view subject() const;
    std::string_view data() const;
    std::string reply_subject() const;

    /// The rest are for a message from a queue.
    std::uint64_t deliveries() const;
    void acknowledge() const;
    void keep_alive() const;
    void give_back(Duration delay) const;

private:
    std::shared_ptr<void> handle_;
    void* connection_;
    std::uint64_t reconnections_;
};

class Subscription {
public:
    Subscription(void* handle, void* connection, bool is_queue);

    /// Nothing if none comes in time.
    std::optional<Message> next(Duration timeout) const;

private:
    std::shared_ptr<void> handle_;
    void* connection_;
    bool is_queue_;
};

/// A connection to a NATS server, which reconnects by itself, and the work queues there. Safe to use from several
/// threads.
class Connection {
public:
    /// Throws if the server cannot be reached, refuses us, or lacks JetStream.
    explicit Connection(const ServerOptions& options);
    ~Connection();

    const std::string& address() const { return address_; }
    bool is_connected() const;
    std::uint64_t reconnections() const;
    /// Throws if the server has shut us out for good.
    void require_open() const;

    Subscription subscribe(const std::string& subject) const;
    void publish(const std::string& subject, std::string_view data, const std::string& reply_subject = {}) const;
    /// Nothing if nobody answers in time. While it waits it sends empty messages to `probe_subject`, and gives up as
    /// soon
    /// as nobody listens there. Throws Cancelled.
    std::optional<std::string> request(const std::string& subject, std::string_view data, Duration timeout,
                                       const std::string& probe_subject, const Cancellation& cancellation) const;
    void flush() const;

    /// Does not wait. The server's receipt, which is JSON with "error" if it refused, goes to `receipt_subject`.
    void enqueue(const std::string& queue, const std::string& run, std::string_view data,
                 const std::string& receipt_subject) const;

    /// Each of these returns false or nothing while the server is away. A queue holds the jobs that need one set of
    /// languages. If the server refuses one, its reason is thrown.
    bool create_queue(const std::string& queue) const;

    bool purge_run(const std::string& run) const;
    Strings queue_names() const;
    std::optional<Subscription> open_queue(const std::string& queue) const;

private:
    struct Handles;
    std::unique_ptr<Handles> handles_;
    std::string address_;
};

}  // namespace gavel
