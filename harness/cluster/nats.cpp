#include "cluster/nats.hpp"

#include <fmt/core.h>
#include <nats/nats.h>

#include <thread>

#include "base/digest.hpp"
#include "base/value.hpp"
#include "cluster/protocol.hpp"

namespace gavel {
namespace {

constexpr const char* stream_name = "GAVEL_JOBS";

std::int64_t nanoseconds(Duration duration) {
    return duration.count() * 1000;
}

std::int64_t milliseconds(Duration duration) {
    return std::max<std::int64_t>(duration.count() / 1000, 1);
}

natsMsg* as_message(const std::shared_ptr<void>& handle) {
    return static_cast<natsMsg*>(handle.get());
}

bool is_up(void* connection) {
    return natsConnection_Status(static_cast<natsConnection*>(connection)) == NATS_CONN_STATUS_CONNECTED;
}

std::uint64_t count_reconnections(void* connection) {
    natsStatistics* statistics = nullptr;
    std::uint64_t count = 0;
    if (natsStatistics_Create(&statistics) == NATS_OK &&
        natsConnection_GetStats(static_cast<natsConnection*>(connection), statistics) == NATS_OK)
        natsStatistics_GetCounts(statistics, nullptr, nullptr, nullptr, nullptr, &count);
    natsStatistics_Destroy(statistics);
    return count;
}

std::string job_subject(const std::string& queue, const std::string& run) {
    return fmt::format("gavel.jobs.{}.{}", queue, run);
}

/// The library puts credentials between the quotes of its JSON greeting as they are.
std::string json_escaped(const std::string& text) {
    const std::string quoted = to_json(text);
    return quoted.substr(1, quoted.size() - 2);
}

void configure(natsOptions* settings, const ServerOptions& options) {
    const auto require = [](natsStatus status, const std::string& file) {
        if (status != NATS_OK)
            throw MachineError("cannot use this file to connect", "check its path and its format", file);
    };
    natsOptions_SetURL(settings, ("nats://" + options.address()).c_str());
    natsOptions_SetTimeout(settings, 5000);
    natsOptions_SetMaxReconnect(settings, -1);
    natsOptions_SetReconnectWait(settings, 250);
    natsOptions_SetSendAsap(settings, true);
    // Credentials go only to the address that the user gave.
    natsOptions_SetIgnoreDiscoveredServers(settings, true);
    natsOptions_SetErrorHandler(
        settings, [](natsConnection*, natsSubscription*, natsStatus, void*) {}, nullptr);
    if (!options.password.empty())
        natsOptions_SetUserInfo(settings, json_escaped(options.user).c_str(), json_escaped(options.password).c_str());
    if (!options.token.empty()) natsOptions_SetToken(settings, json_escaped(options.token).c_str());
    if (!options.credentials_file.empty())
        require(natsOptions_SetUserCredentialsFromFiles(settings, options.credentials_file.c_str(), nullptr),
                options.credentials_file);
    if (!options.tls) return;
    natsOptions_SetSecure(settings, true);
    natsOptions_SetExpectedHostname(settings, options.host.c_str());
    if (!options.ca_file.empty())
        require(natsOptions_LoadCATrustedCertificates(settings, options.ca_file.c_str()), options.ca_file);
    if (!options.certificate_file.empty())
        require(natsOptions_LoadCertificatesChain(settings, options.certificate_file.c_str(), options.key_file.c_str()),
                options.certificate_file);
}

std::string remedy_for(natsStatus status) {
    if (status == NATS_CONNECTION_AUTH_FAILED || status == NATS_NOT_PERMITTED)
        return "check the user and password, the token or the credentials file";
    if (status == NATS_SSL_ERROR || status == NATS_SECURE_CONNECTION_REQUIRED ||
        status == NATS_SECURE_CONNECTION_WANTED)
        return "use tls:// exactly if the server has TLS, with the name in its certificate, and --tls-ca if that is "
               "private";
    return "check the address, and that nats-server is running there";
}

/// Throws if JetStream answered with an error. Without a code there was no answer.
void throw_if_refused(jsErrCode code, const std::string& what, const std::string& address) {
    if (code == 0) return;
    const char* last = nats_GetLastError(nullptr);
    const std::string reason = last ? last : "";
    // The library puts its own file and line first.
    const std::size_t start = reason.find("): ");
    throw MachineError(
        fmt::format("the NATS server at {} refuses {}: {} (error {})", address, what,
                    start == std::string::npos ? reason : reason.substr(start + 3), static_cast<int>(code)),
        code == JSNotEnabledErr ? "start it with -js"
                                : "check the JetStream limits and streams of the account, and the server's log");
}

bool create_stream(jsCtx* jetstream, const std::string& address) {
    const char* subjects[] = {"gavel.jobs.>"};
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = stream_name;
    config.Subjects = subjects;
    config.SubjectsLen = 1;
    config.Retention = js_WorkQueuePolicy;
    config.MaxAge = nanoseconds(protocol::job_lifetime);
    jsErrCode code{};
    if (js_AddStream(nullptr, jetstream, &config, nullptr, &code) == NATS_OK || code == JSStreamNameExistErr)
        return true;
    throw_if_refused(code, "the stream of jobs", address);
    return false;
}

}  // namespace

Message::Message(void* handle, const std::shared_ptr<void>& subscription, void* connection)
    : handle_(handle, [subscription](void* message) { natsMsg_Destroy(static_cast<natsMsg*>(message)); }),
      connection_(connection),
      reconnections_(connection ? count_reconnections(connection) : 0) {}

std::string_view Message::subject() const {
    return natsMsg_GetSubject(as_message(handle_));
}

std::string_view Message::data() const {
    return {natsMsg_GetData(as_message(handle_)), static_cast<std::size_t>(natsMsg_GetDataLength(as_message(handle_)))};
}

std::string Message::reply_subject() const {
    const char* subject = natsMsg_GetReply(as_message(handle_));
    return subject ? subject : "";
}

std::uint64_t Message::deliveries() const {
    jsMsgMetaData* data = nullptr;
    const std::uint64_t count = natsMsg_GetMetaData(&data, as_message(handle_)) == NATS_OK ? data->NumDelivered : 1;
    jsMsgMetaData_Destroy(data);
    return count;
}

void Message::acknowledge() const {
    // A server that came back without its store numbers messages anew, and this would acknowledge another.
    if (is_up(connection_) && count_reconnections(connection_) == reconnections_)
        natsMsg_Ack(as_message(handle_), nullptr);
}

void Message::keep_alive() const {
    natsMsg_InProgress(as_message(handle_), nullptr);
}

void Message::give_back(Duration delay) const {
    natsMsg_NakWithDelay(as_message(handle_), milliseconds(delay), nullptr);
}

Subscription::Subscription(void* handle, void* connection, bool is_queue)
    : handle_(handle,
              [](void* subscription) { natsSubscription_Destroy(static_cast<natsSubscription*>(subscription)); }),
      connection_(connection),
      is_queue_(is_queue) {}

std::optional<Message> Subscription::next(Duration timeout) const {
    auto* subscription = static_cast<natsSubscription*>(handle_.get());
    natsMsg* message = nullptr;
    natsMsgList list{};
    const natsStatus status = is_queue_ ? natsSubscription_Fetch(&list, subscription, 1, milliseconds(timeout), nullptr)
                                        : natsSubscription_NextMsg(&message, subscription, milliseconds(timeout));
    if (list.Count > 0) message = std::exchange(list.Msgs[0], nullptr);
    natsMsgList_Destroy(&list);
    // An error comes at once, and a caller's loop must not spin on it.
    if (!message && status != NATS_TIMEOUT && (is_queue_ || status != NATS_NO_RESPONDERS))
        std::this_thread::sleep_for(std::min<Duration>(timeout, std::chrono::milliseconds(100)));
    return message ? std::optional(Message(message, handle_, connection_)) : std::nullopt;
}

struct Connection::Handles {
    natsConnection* connection = nullptr;
    jsCtx* jetstream = nullptr;

    ~Handles() {
        jsCtx_Destroy(jetstream);
        natsConnection_Destroy(connection);
    }
};

Connection::Connection(const ServerOptions& options)
    : handles_(std::make_unique<Handles>()), address_(options.address()) {
    options.require_usable();
    natsOptions* created = nullptr;
    if (natsOptions_Create(&created) != NATS_OK) throw MachineError("cannot start the NATS client");
    const std::unique_ptr<natsOptions, void (*)(natsOptions*)> settings(created, natsOptions_Destroy);
    configure(created, options);
    if (const natsStatus status = natsConnection_Connect(&handles_->connection, created); status != NATS_OK)
        throw MachineError(
            fmt::format("cannot connect to the NATS server at {}: {}", address_, natsStatus_GetText(status)),
            remedy_for(status));
    if (natsConnection_GetMaxPayload(handles_->connection) < 1 << 20)
        throw MachineError(fmt::format("the NATS server at {} takes only small messages", address_),
                           "set its max_payload to 1MB or more");
    jsOptions patience;
    jsOptions_Init(&patience);
    patience.Wait = 2000;
    if (natsConnection_JetStream(&handles_->jetstream, handles_->connection, &patience) != NATS_OK ||
        !(create_stream(handles_->jetstream, address_) || create_stream(handles_->jetstream, address_))) {
        natsStatus status = NATS_OK;
        nats_GetLastError(&status);
        if (status == NATS_NO_RESPONDERS)
            throw MachineError(fmt::format("the NATS server at {} does not offer JetStream", address_),
                               "start it with -js");
        const char* said = nullptr;
        natsConnection_GetLastError(handles_->connection, &said);
        throw MachineError(fmt::format("JetStream at {} does not answer: {}", address_,
                                       said && *said ? said : natsStatus_GetText(status)),
                           "check that this user may use $JS.API.> and _INBOX.>, and the server's log");
    }
}

Connection::~Connection() = default;

bool Connection::is_connected() const {
    return is_up(handles_->connection);
}

std::uint64_t Connection::reconnections() const {
    return count_reconnections(handles_->connection);
}

void Connection::require_open() const {
    if (natsConnection_IsClosed(handles_->connection))
        throw MachineError(fmt::format("the NATS server at {} closed the connection", address_),
                           "check its log, and that the credentials still hold");
}

Subscription Connection::subscribe(const std::string& subject) const {
    natsSubscription* subscription = nullptr;
    if (natsConnection_SubscribeSync(&subscription, handles_->connection, subject.c_str()) != NATS_OK)
        throw MachineError(fmt::format("cannot subscribe at the NATS server at {}", address_), "check its permissions");
    natsSubscription_SetPendingLimits(subscription, -1, -1);
    return {subscription, handles_->connection, false};
}

void Connection::publish(const std::string& subject, std::string_view data, const std::string& reply_subject) const {
    if (reply_subject.empty())
        natsConnection_Publish(handles_->connection, subject.c_str(), data.data(), data.size());
    else
        natsConnection_PublishRequest(handles_->connection, subject.c_str(), reply_subject.c_str(), data.data(),
                                      data.size());
}

std::optional<std::string> Connection::request(const std::string& subject, std::string_view data, Duration timeout,
                                               const std::string& probe_subject,
                                               const Cancellation& cancellation) const {
    constexpr std::int64_t slice_ms = 100, slices_per_probe = 5;
    const std::string inbox = "_INBOX." + random_name();
    natsSubscription* replies = nullptr;
    if (natsConnection_SubscribeSync(&replies, handles_->connection, inbox.c_str()) != NATS_OK) return std::nullopt;
    const Subscription owner(replies, handles_->connection, false);
    publish(subject, data, inbox);
    for (std::int64_t slice = 1; slice * slice_ms <= milliseconds(timeout); ++slice) {
        natsMsg* reply = nullptr;
        const natsStatus status = natsSubscription_NextMsg(&reply, replies, slice_ms);
        if (status == NATS_OK) return std::string(Message(reply).data());
        if (status != NATS_TIMEOUT) break;
        cancellation.throw_if_requested();
        if (slice % slices_per_probe == 0) publish(probe_subject, "", inbox);
    }
    return std::nullopt;
}

void Connection::flush() const {
    natsConnection_FlushTimeout(handles_->connection, 1000);
}

bool Connection::create_queue(const std::string& queue) const {
    const std::string filter = job_subject(queue, "*");
    jsConsumerConfig config;
    jsConsumerConfig_Init(&config);
    config.Durable = queue.c_str();
    config.FilterSubject = filter.c_str();
    config.AckPolicy = js_AckExplicit;
    config.AckWait = nanoseconds(protocol::redelivery_time);
    config.MaxAckPending = -1;
    config.MaxWaiting = 10'000;
    jsConsumerInfo* found = nullptr;
    const bool exists =
        js_GetConsumerInfo(&found, handles_->jetstream, stream_name, queue.c_str(), nullptr, nullptr) == NATS_OK;
    jsConsumerInfo_Destroy(found);
    if (exists || !create_stream(handles_->jetstream, address_)) return exists;
    jsErrCode code{};
    if (js_AddConsumer(nullptr, handles_->jetstream, stream_name, &config, nullptr, &code) == NATS_OK) return true;
    // Another client may have made it just now, which the next try will find.
    if (code != JSConsumerNameExistErr && code != JSConsumerWQConsumerNotUniqueErr)
        throw_if_refused(code, "a queue of jobs", address_);
    return false;
}

void Connection::enqueue(const std::string& queue, const std::string& run, std::string_view data,
                         const std::string& receipt_subject) const {
    publish(job_subject(queue, run), data, receipt_subject);
}

bool Connection::purge_run(const std::string& run) const {
    const std::string subject = job_subject("*", run);
    jsOptions options;
    jsOptions_Init(&options);
    options.Wait = 1000;
    options.Stream.Purge.Subject = subject.c_str();
    return js_PurgeStream(handles_->jetstream, stream_name, &options, nullptr) == NATS_OK;
}

Strings Connection::queue_names() const {
    jsConsumerNamesList* list = nullptr;
    if (js_ConsumerNames(&list, handles_->jetstream, stream_name, nullptr, nullptr) != NATS_OK) return {};
    Strings names(list->List, list->List + list->Count);
    jsConsumerNamesList_Destroy(list);
    return names;
}

std::optional<Subscription> Connection::open_queue(const std::string& queue) const {
    jsSubOptions options;
    jsSubOptions_Init(&options);
    options.Stream = stream_name;
    options.Consumer = queue.c_str();
    natsSubscription* subscription = nullptr;
    if (js_PullSubscribe(&subscription, handles_->jetstream, job_subject(queue, "*").c_str(), queue.c_str(), nullptr,
                         &options, nullptr) != NATS_OK)
        return std::nullopt;
    return Subscription(subscription, handles_->connection, true);
}

}  // namespace gavel
