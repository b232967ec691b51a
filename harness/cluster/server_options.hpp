#pragma once

#include <string>
#include <string_view>

#include "base/error.hpp"

namespace gavel {

/// Where a NATS server is, and how to prove who we are. Only `address` may ever be shown.
struct ServerOptions {
    std::string host;
    int port = 4222;
    bool tls = false;
    std::string user{};
    std::string password{};
    std::string token{};
    std::string credentials_file{};
    std::string ca_file{};
    std::string certificate_file{};
    std::string key_file{};

    std::string address() const { return host + ":" + std::to_string(port); }
    bool is_loopback() const;
    bool has_credentials() const {
        return !password.empty() || !token.empty() || !credentials_file.empty() || !certificate_file.empty();
    }
};

/// Reads [nats|tls]://[user:password@|token@]host[:port]. A failure does not quote the URL.
Result<ServerOptions> parse_server_url(std::string_view url);

/// The text with whatever stands between "://" and "@" left out.
std::string without_credentials(std::string text);

}  // namespace gavel
