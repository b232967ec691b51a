#include "cluster/server_options.hpp"

#include <arpa/inet.h>

#include <algorithm>
#include <charconv>

#include "base/text.hpp"

namespace gavel {
namespace {

std::string percent_decoded(std::string_view text) {
    std::string decoded;
    for (std::size_t i = 0; i < text.size(); ++i) {
        unsigned char byte = 0;
        const bool escaped = text[i] == '%' && i + 2 < text.size() &&
                             std::from_chars(&text[i + 1], &text[i + 1] + 2, byte, 16).ptr == &text[i + 1] + 2;
        decoded += escaped ? static_cast<char>(byte) : text[i];
        if (escaped) i += 2;
    }
    return decoded;
}

}  // namespace

bool ServerOptions::is_loopback() const {
    in_addr address{};
    return host == "localhost" || host == "[::1]" ||
           (::inet_pton(AF_INET, host.c_str(), &address) == 1 && ntohl(address.s_addr) >> 24 == 127);
}

Result<ServerOptions> parse_server_url(std::string_view url) {
    const auto malformed = failure("this is not the URL of a NATS server",
                                   "write it as nats://host:4222 or tls://user:password@host:4222");
    ServerOptions options{"", 4222, url.starts_with("tls://")};
    if (options.tls || url.starts_with("nats://")) url.remove_prefix(url.find("://") + 3);
    if (contains(url, "://")) return malformed;
    if (const std::size_t at = url.rfind('@'); at != std::string_view::npos) {
        const std::string_view secret = url.substr(0, at);
        const std::size_t colon = secret.find(':');
        (colon == std::string_view::npos ? options.token : options.user) = percent_decoded(secret.substr(0, colon));
        if (colon != std::string_view::npos) options.password = percent_decoded(secret.substr(colon + 1));
        url.remove_prefix(at + 1);
    }
    if (url.ends_with('/')) url.remove_suffix(1);
    if (const std::size_t colon = url.rfind(':'); colon != std::string_view::npos && !url.ends_with(']')) {
        const auto port = to_integer(url.substr(colon + 1));
        if (!port || *port < 1 || *port > 65535) return malformed;
        options.port = *port;
        url = url.substr(0, colon);
    }
    options.host = ascii_lower(url);
    const std::string_view marks = url.starts_with('[') ? "[]:." : ".-_";
    const auto is_plain = [&](unsigned char c) { return std::isalnum(c) || marks.find(c) != std::string_view::npos; };
    if (url.empty() || !std::all_of(url.begin(), url.end(), is_plain)) return malformed;
    return options;
}

std::string without_credentials(std::string text) {
    for (std::size_t start = 0; (start = text.find("://", start)) != std::string::npos;) {
        start += 3;
        const std::size_t at = text.rfind('@', text.find_first_of(" \n", start));
        if (at != std::string::npos && at >= start) text.erase(start, at + 1 - start);
    }
    return text;
}

}  // namespace gavel
