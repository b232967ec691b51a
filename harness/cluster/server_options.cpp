#include "cluster/server_options.hpp"

#include <arpa/inet.h>
#include <boost/url/parse.hpp>

#include "base/files.hpp"
#include "base/text.hpp"

namespace gavel {

namespace {

std::string percent_decoded(std::string_view text) {
    const auto encoded = boost::urls::make_pct_string_view(text);
    return encoded ? encoded->decode() : std::string(text);
}

}  // namespace

void ServerOptions::require_usable() const {
    if (!credentials_file.empty()) read_text_file(credentials_file);
    in_addr number{};
    const bool is_loopback = host == "localhost" || host == "[::1]" ||
                             (::inet_pton(AF_INET, host.c_str(), &number) == 1 && ntohl(number.s_addr) >> 24 == 127);
    const bool has_credentials =
        !password.empty() || !token.empty() || !credentials_file.empty() || !certificate_file.empty();
    if (!is_loopback && !(tls && has_credentials) && !allows_insecure)
        throw RequestError(
            "refusing to connect to " + address() + " without both credentials and TLS",
            "use tls:// with a password, a token or --creds; on a network that you trust, pass --insecure");
}

Result<ServerOptions> parse_server_url(std::string_view url) {
    const std::size_t scheme_end = url.find("://");
    const std::string scheme(scheme_end == std::string_view::npos ? "nats" : url.substr(0, scheme_end));
    if (scheme_end != std::string_view::npos) url.remove_prefix(scheme_end + 3);
    // A password may be given as it is, with marks that a URL would have to escape.
    const std::string_view secret = url.substr(0, url.rfind('@') + 1);
    const std::string address = scheme + "://" + std::string(url.substr(secret.size()));
    const auto parsed = boost::urls::parse_absolute_uri(address);
    const bool names_a_host =
        parsed && !parsed->encoded_host().empty() && parsed->encoded_path().size() <= 1 && !parsed->has_query();
    if (!names_a_host || (scheme != "nats" && scheme != "tls") || (parsed->has_port() && parsed->port_number() == 0))
        return failure("this is not the URL of a NATS server",
                       "write it as nats://host:4222 or tls://user:password@host:4222");
    ServerOptions options{ascii_lower(parsed->encoded_host()), parsed->has_port() ? parsed->port_number() : 4222,
                          scheme == "tls"};
    if (secret.empty()) return options;
    const std::string_view words = secret.substr(0, secret.size() - 1);
    const std::size_t colon = words.find(':');
    (colon == std::string_view::npos ? options.token : options.user) = percent_decoded(words.substr(0, colon));
    if (colon != std::string_view::npos) options.password = percent_decoded(words.substr(colon + 1));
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
