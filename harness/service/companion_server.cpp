#include "service/companion_server.hpp"

#include <fmt/core.h>
#include <httplib.h>

#include <thread>

#include "base/files.hpp"

namespace gavel {
namespace {

constexpr std::size_t max_body_bytes = 16 * mib;

struct Reply {
    int status;
    std::string text;
};

/// A browser names the sending page in Origin, and a page cannot forge it. A script sends none.
std::optional<Reply> refusal_by_headers(const httplib::Request& request) {
    const std::string origin = request.get_header_value("Origin");
    const std::string host = split(ascii_lower(request.get_header_value("Host")), ':').front();
    const bool from_extension = origin.starts_with("chrome-extension://") || origin.starts_with("moz-extension://") ||
                                origin.starts_with("safari-web-extension://");
    if ((!origin.empty() && !from_extension) || (host != "localhost" && host != "127.0.0.1"))
        return Reply{403, "web pages may not send problems"};
    if (!ascii_lower(request.get_header_value("Content-Type")).starts_with("application/json"))
        return Reply{415, "send application/json"};
    return std::nullopt;
}

std::optional<NamedBlob> find_starter(fs::path path) {
    for (const fs::path& file : list_folder(user_config_folder()))
        if (path.empty() && file.stem() == "template") path = file;
    if (path.empty()) return std::nullopt;
    return NamedBlob{"sol" + path.extension().native(), Blob::from_bytes(read_file(path))};
}

/// Answers the extension's requests, one at a time, and counts the problems of each contest.
class CompanionServer {
public:
    CompanionServer(const ListenRequest& request, const Call& call)
        : request_(request), call_(call), starter_(find_starter(request.starter)) {
        server_.set_keep_alive_max_count(1).set_keep_alive_timeout(1).set_read_timeout(2);
        // The library's default would let two listeners share the port, each getting half of the problems.
        server_.set_socket_options([](int socket) {
            const int yes = 1;
            ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
        });
        server_.set_pre_routing_handler([](const httplib::Request& asked, httplib::Response& response) {
            if (asked.method == "POST") return httplib::Server::HandlerResponse::Unhandled;
            response.status = 405;
            return httplib::Server::HandlerResponse::Handled;
        });
        server_.Post(".*", [this](const httplib::Request& asked, httplib::Response& response,
                                  const httplib::ContentReader& read) {
            const Reply reply = answer(asked, read);
            response.status = reply.status;
            response.set_content(reply.text + "\n", "text/plain; charset=utf-8");
        });
    }

    /// Returns how many problems came.
    std::size_t serve() {
        const int port = request_.port ? request_.port : server_.bind_to_any_port("127.0.0.1");
        if (port < 0 || (request_.port && !server_.bind_to_port("127.0.0.1", port)))
            throw MachineError(
                fmt::format("cannot listen on port {}", request_.port),
                "stop the program that has it, or give another --port and add that in the extension's options");
        call_.progress.notice(
            fmt::format("Listening on port {}. Click Competitive Companion's button on a problem or a contest.", port));
        const std::jthread stopper([&](const std::stop_token& finished) {
            while (!finished.stop_requested()) {
                if (server_.is_running() && (done_ || call_.cancellation.requested())) return server_.stop();
                std::this_thread::sleep_for(std::chrono::milliseconds(20));
            }
        });
        server_.listen_after_bind();
        return total_;
    }

private:
    Reply answer(const httplib::Request& asked, const httplib::ContentReader& read) {
        std::string body;
        std::size_t size = 0;
        // A refused body is read too, up to a point, so that the sender gets the reply and not a reset.
        const bool is_whole = !asked.is_multipart_form_data() && read([&](const char* bytes, std::size_t count) {
            size += count;
            if (size <= max_body_bytes) body.append(bytes, count);
            return size <= 8 * max_body_bytes;
        });
        if (size > max_body_bytes) return {413, "the body is too large"};
        if (const auto refusal = refusal_by_headers(asked)) return *refusal;
        return is_whole ? receive(std::move(body)) : Reply{400, "the body was cut short"};
    }

    Reply receive(std::string body) {
        const std::lock_guard lock(mutex_);
        const Response<ReceivedProblem> response = receive_problem({std::move(body), request_.folder, starter_}, call_);
        if (!response.findings) {
            const Diagnostic& fault = response.diagnostics.front();
            call_.progress.notice("turned a request down: " + one_line(fault));
            return {fault.blame == Blame::request ? 400 : 500, fault.message};
        }
        call_.progress.notice(response.remarks.front());
        ++total_;
        const std::int64_t count = ++received_[response.findings->batch];
        if (request_.once && count >= response.findings->batch_size) done_ = true;
        return {200, "saved"};
    }

    const ListenRequest& request_;
    const Call& call_;
    const std::optional<NamedBlob> starter_;
    httplib::Server server_;
    std::mutex mutex_;
    std::map<std::string, std::int64_t> received_;
    std::size_t total_ = 0;
    std::atomic<bool> done_ = false;
};

}  // namespace

Messages listen_for_problems(const ListenRequest& request, const Call& call) {
    Messages messages;
    record_errors(messages, [&] {
        CompanionServer server(request, call);
        make_folders(request.folder);
        messages.remarks.push_back("Received " + count_of(server.serve(), "problem") + ".");
    });
    return messages;
}

}  // namespace gavel
