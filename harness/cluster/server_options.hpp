#pragma once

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
    bool allows_insecure = false;

    std::string address() const { return host + ":" + std::to_string(port); }
    /// Refuses a connection beyond loopback that lacks credentials or TLS, and a credentials file that cannot be read.
    void require_usable() const;
};

/// Reads [nats|tls]://[user:password@|token@]host[:port]. A failure does not quote the URL.
Result<ServerOptions> parse_server_url(std::string_view url);

/// The text with whatever stands between "://" and "@" left out.
std::string without_credentials(std::string text);

}  // namespace gavel
