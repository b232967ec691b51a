#include "service/judge_server.hpp"

#include <fmt/core.h>
#include <httplib.h>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "service/routes.hpp"

namespace gavel {
namespace {

constexpr std::size_t largest_request = 64 * mib;
constexpr std::size_t most_values_in_request = 200'000;
constexpr std::int64_t most_held_bytes = 512 * mib;
/// Each open connection has a thread. Some are kept from waiting for runs, to answer polls and to turn requests down.
constexpr int most_connections = 256, most_waiting_requests = 192;
constexpr std::size_t shortest_token = 16;

bool is_loopback_host(const std::string& host) {
    return host == "localhost" || host == "::1" || host == "[::1]" ||
           (host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos);
}

std::string read_token(const ServeRequest& request) {
    if (!request.token_file && !is_loopback_host(request.host))
        throw RequestError("other machines could run code here, so this address needs a token",
                           "give --token-file a file that holds a long random one");
    if (!request.token_file) return "";
    std::string token(trim(blaming_the_request([&] { return read_text_file(*request.token_file); })));
    if (token.size() < shortest_token || split_words(token).size() > 1)
        throw RequestError(fmt::format("a token is one word of at least {} characters", shortest_token),
                           "make one with: openssl rand -hex 24", *request.token_file);
    return token;
}

/// A request's share of a total, for as long as it lives.
class Share {
public:
    explicit Share(std::atomic<std::int64_t>& total) : total_(total) {}
    Share(const Share&) = delete;
    ~Share() { total_ -= own_; }

    /// Returns the total.
    std::int64_t add(std::int64_t amount) {
        own_ += amount;
        return total_ += amount;
    }

private:
    std::atomic<std::int64_t>& total_;
    std::int64_t own_ = 0;
};

class JudgeServer {
public:
    JudgeServer(const ServeRequest& request, std::string token, Session& session)
        : request_(request),
          call_(session.call),
          token_(std::move(token)),
          service_(request.problems, session),
          judge0_(service_, session.context().executor.capacity()) {
        server_.new_task_queue = [] { return new httplib::ThreadPool(most_connections); };
        server_.set_tcp_nodelay(true).set_keep_alive_max_count(1'000'000).set_keep_alive_timeout(2).set_read_timeout(
            10);
        // The library's default would let two servers share the port.
        server_.set_socket_options([this](int socket) {
            const int yes = 1;
            ::setsockopt(socket_ = socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
        });
        server_.set_pre_routing_handler([this](const httplib::Request& asked, httplib::Response& response) {
            if (asked.method == "POST") return httplib::Server::HandlerResponse::Unhandled;
            const bool has_body =
                asked.has_header("Transfer-Encoding") || asked.get_header_value<std::uint64_t>("Content-Length") > 0;
            send(refusal_of(asked) ? *refusal_of(asked) : answer(asked, ""), has_body, response);
            return httplib::Server::HandlerResponse::Handled;
        });
        server_.Post(".*", [this](const httplib::Request& asked, httplib::Response& response,
                                  const httplib::ContentReader& read) { answer_post(asked, read, response); });
    }

    void serve() {
        const int port = request_.port ? request_.port : server_.bind_to_any_port(request_.host);
        if (port < 0 || (request_.port && !server_.bind_to_port(request_.host, port)))
            throw MachineError(fmt::format("cannot listen on {}, port {}", request_.host, request_.port),
                               "stop the program that has it, or give another --port");
        // The library has room for only five connections that arrive at once.
        ::listen(socket_, SOMAXCONN);
        request_.on_ready(fmt::format("http://{}:{}",
                                      contains(request_.host, ":") ? "[" + request_.host + "]" : request_.host, port));
        const std::jthread stopper([&](const std::stop_token& finished) {
            while (!finished.stop_requested()) {
                const bool is_drained = request_.drain.requested() && !judge0_.has_work_in_hand();
                if (server_.is_running() && (is_drained || call_.cancellation.requested())) return server_.stop();
                std::this_thread::sleep_for(std::chrono::milliseconds(20));
            }
        });
        server_.listen_after_bind();
    }

private:
    static JsonReply error_for(const httplib::Request& asked, int status, const std::string& message) {
        return asked.path == "/run_code" ? run_code_error(status, message)
                                         : JsonReply{status, Value::map({{"error", message}})};
    }

    /// A body that was not read must not be taken for the next request, and only a failed write makes the library hang
    /// up.
    static void send(const JsonReply& reply, bool has_unread_body, httplib::Response& response) {
        response.status = reply.status;
        const std::string text = to_json(reply.body);
        if (reply.status == 503) response.set_header("Retry-After", "1");
        if (!has_unread_body) return response.set_content(text, "application/json");
        response.set_content_provider(text.size(), "application/json",
                                      [text](std::size_t, std::size_t, httplib::DataSink& sink) {
                                          sink.write(text.data(), text.size());
                                          return false;
                                      });
    }

    bool has_token(const httplib::Request& asked) const {
        const std::string bearer = asked.get_header_value("Authorization");
        const std::string given = ascii_lower(bearer).starts_with("bearer ") ? bearer.substr(bearer.find(' ') + 1) : "";
        // Comparing digests takes no longer for a better guess.
        return sha256(given) == sha256(token_) || sha256(asked.get_header_value("X-Auth-Token")) == sha256(token_);
    }

    /// A browser names the page in Origin. A page whose own name leads to this machine shows in Host.
    std::optional<JsonReply> refusal_of(const httplib::Request& asked) const {
        const std::string host = ascii_lower(asked.get_header_value("Host"));
        const bool is_local =
            host.empty() || is_loopback_host(host.substr(0, host.ends_with(']') ? host.size() : host.rfind(':')));
        if (asked.has_header("Origin") || (token_.empty() && !is_local))
            return error_for(asked, 403, "web pages may not call this server");
        if (!token_.empty() && asked.path != "/health" && !has_token(asked))
            return error_for(asked, 401, "send the token as Authorization: Bearer, or as X-Auth-Token");
        return std::nullopt;
    }

    void answer_post(const httplib::Request& asked, const httplib::ContentReader& read, httplib::Response& response) {
        const JsonReply too_large =
            error_for(asked, 413, "the body is larger than the limit of " + format_bytes(largest_request));
        // A refused body is read too, up to a point, so that the sender gets the reply and not a reset.
        constexpr std::size_t most_read = 4 * largest_request;
        if (asked.get_header_value<std::uint64_t>("Content-Length") > most_read) return send(too_large, true, response);
        Share waiting(waiting_), held(held_bytes_);
        std::optional<JsonReply> refusal = refusal_of(asked);
        if (!refusal && request_.drain.requested()) refusal = error_for(asked, 503, "the server is stopping");
        if (!refusal && waiting.add(1) > most_waiting_requests) refusal = error_for(asked, 503, "the server is busy");
        std::string body;
        std::size_t size = 0;
        const bool is_whole = !asked.is_multipart_form_data() && read([&](const char* bytes, std::size_t count) {
            size += count;
            if (!refusal && size > largest_request) refusal = too_large;
            if (!refusal && held.add(count) > most_held_bytes) refusal = error_for(asked, 503, "the server is busy");
            if (!refusal) body.append(bytes, count);
            return size <= most_read;
        });
        if (!refusal && !is_whole) refusal = error_for(asked, 400, "send the whole body, as JSON");
        send(refusal ? *refusal : answer(asked, body), !is_whole, response);
    }

    JsonReply route(const httplib::Request& asked, const std::string& text) {
        const std::string path = asked.path.size() > 1 && asked.path.ends_with('/')
                                     ? asked.path.substr(0, asked.path.size() - 1)
                                     : asked.path;
        const QueryParameters query(asked.params.begin(), asked.params.end());
        std::optional<JsonReply> reply;
        if (asked.method == "POST") {
            const std::optional<Value> parsed = parse_bounded_json(text, {}, most_values_in_request);
            if (!parsed)
                return error_for(asked, 413, fmt::format("the body has more than {} values", most_values_in_request));
            const Value& body = *parsed;
            if (!body.is_map()) throw RequestError("the body is not a JSON object");
            if (path == "/judge") return {200, service_.judge(body)};
            reply = path == "/run_code" ? answer_run_code(body, service_) : judge0_.post(path, query, body);
        } else if (asked.method != "GET" && asked.method != "HEAD") {
            return error_for(asked, 405, "this server takes only GET and POST");
        } else if (path == "/health") {
            if (request_.drain.requested()) return error_for(asked, 503, "the server is stopping");
            return waiting_ < most_waiting_requests ? JsonReply{200, Value::map({{"status", "ok"}})}
                                                    : error_for(asked, 503, "the server is busy");
        } else {
            reply = judge0_.get(path, query);
        }
        return reply ? std::move(*reply) : error_for(asked, 404, "this server has no such route");
    }

    JsonReply answer(const httplib::Request& asked, const std::string& text) {
        try {
            return route(asked, text);
        } catch (const Cancelled&) {
            return error_for(asked, 503, "the server is stopping");
        } catch (const Error& error) {
            const Diagnostic& fault = error.faults().front();
            return error_for(asked,
                             error.blame() == Blame::machine ? 500
                             : asked.path == "/run_code"     ? 422
                                                             : 400,
                             fault.message + (fault.help.empty() ? "" : "; " + fault.help));
        } catch (const std::exception& error) {
            return error_for(asked, 500, error.what());
        }
    }

    const ServeRequest& request_;
    const Call& call_;
    const std::string token_;
    JudgeService service_;
    Judge0Routes judge0_;
    httplib::Server server_;
    int socket_ = -1;
    std::atomic<std::int64_t> waiting_ = 0;
    std::atomic<std::int64_t> held_bytes_ = 0;
};

}  // namespace

Messages serve_judging(const ServeRequest& request, const Call& call) {
    return Session::serve<Messages>(call, [&](Session& session, Messages& messages) {
        JudgeServer server(request, read_token(request), session);
        if (exit_status(messages, false) != 0) return;
        for (const Diagnostic& each : std::exchange(messages.diagnostics, {}))
            call.progress.notice("warning: " + one_line(each));
        server.serve();
    });
}

}  // namespace gavel
