#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace gavel {

struct HttpReply {
    int status;
    std::string text;
};

struct HttpService {
    int port;
    std::size_t max_body_bytes;
    /// Looks at a POST's headers before its body is read. A status of 200 lets it through.
    std::function<HttpReply(const std::function<std::string(const char*)>& header)> admit;
    /// Called for one request at a time. It must not throw: the module has a C++ library of its own.
    std::function<HttpReply(const std::string& body)> handle;
    std::function<void(int port)> on_listening;
    std::function<bool()> should_stop;
};

/// Serves on the loopback address until told to stop. Returns false if the port cannot be had.

extern "C" bool gavel_serve_http(const HttpService& service);

}  // namespace gavel
