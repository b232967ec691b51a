#include "cli/plugin/http_server.hpp"

#include <httplib.h>

#include <mutex>
#include <thread>

namespace gavel {

extern "C" bool gavel_serve_http(const HttpService& service) {
    httplib::Server server;
    server.set_keep_alive_max_count(1).set_keep_alive_timeout(1).set_read_timeout(2);
    // The library's default would let two listeners share the port, each getting half of the problems.
    server.set_socket_options([](int socket) {
        const int yes = 1;
        ::setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    server.set_pre_routing_handler([](const httplib::Request& request, httplib::Response& response) {
        if (request.method == "POST") return httplib::Server::HandlerResponse::Unhandled;
        response.status = 405;
        return httplib::Server::HandlerResponse::Handled;
    });
    std::mutex one_at_a_time;
    server.Post(
        ".*", [&](const httplib::Request& request, httplib::Response& response, const httplib::ContentReader& read) {
            HttpReply reply = service.admit([&](const char* name) { return request.get_header_value(name); });
            std::string body;
            std::size_t size = 0;
            // A refused body is read too, up to a point, so that the sender gets the reply and not a reset.
            const bool whole = !request.is_multipart_form_data() && read([&](const char* bytes, std::size_t count) {
                size += count;
                if (size <= service.max_body_bytes) body.append(bytes, count);
                return size <= 8 * service.max_body_bytes;
            });
            if (size > service.max_body_bytes) reply = {413, "the body is too large"};
            if (reply.status == 200) {
                const std::lock_guard lock(one_at_a_time);
                reply = whole ? service.handle(body) : HttpReply{400, "the body was cut short"};
            }
            response.status = reply.status;
            response.set_content(reply.text + "\n", "text/plain; charset=utf-8");
        });
    const int port = service.port ? service.port : server.bind_to_any_port("127.0.0.1");
    if (port < 0 || (service.port && !server.bind_to_port("127.0.0.1", port))) return false;
    service.on_listening(port);
    const std::jthread stopper([&](const std::stop_token& finished) {
        for (; !finished.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds(20)))
            if (server.is_running() && service.should_stop()) return server.stop();
    });
    server.listen_after_bind();
    return true;
}

}  // namespace gavel
