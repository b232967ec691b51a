#include "cli/server_option.hpp"

#include "base/environment.hpp"
#include "base/files.hpp"

namespace gavel {
namespace {

std::string secret(const Arguments& arguments, const std::string& file_option, const char* variable) {
    if (arguments.has(file_option)) return std::string(trim(read_text_file(arguments.text(file_option), 4096)));
    return environment_variable(variable);
}

}  // namespace

Options server_options() {
    return {{"--server", "URL", "The NATS server that joins clients and workers, such as tls://user@host:4222"},
            {"--password-file", "FILE", "The user's password (or set GAVEL_NATS_USER and GAVEL_NATS_PASSWORD)"},
            {"--token-file", "FILE", "The server's token (or set GAVEL_NATS_TOKEN)"},
            {"--creds", "FILE", "A NATS credentials file"},
            {"--tls-ca", "FILE", "Use TLS, and trust this authority"},
            {"--tls-cert", "FILE", "Use TLS, with this client certificate"},
            {"--tls-key", "FILE", "That certificate's key"},
            {"--insecure", "", "Allow a server beyond loopback without credentials or without TLS"}};
}

ServerOptions read_server_options(const Arguments& arguments) {
    ServerOptions options = *arguments.parsed("--server", parse_server_url);
    if (options.password.empty()) {
        options.password = secret(arguments, "--password-file", "GAVEL_NATS_PASSWORD");
        // Beside a password, a lone word in the URL is the user's name.
        if (!options.password.empty() && options.user.empty())
            options.user =
                options.token.empty() ? secret(arguments, "", "GAVEL_NATS_USER") : std::exchange(options.token, "");
    }
    if (options.password.empty() && options.token.empty())
        options.token = secret(arguments, "--token-file", "GAVEL_NATS_TOKEN");
    options.credentials_file = arguments.text("--creds");
    options.ca_file = arguments.text("--tls-ca");
    options.certificate_file = arguments.text("--tls-cert");
    options.key_file = arguments.text("--tls-key", options.certificate_file);
    options.tls |= !options.ca_file.empty() || !options.certificate_file.empty();
    if (!options.credentials_file.empty()) read_text_file(options.credentials_file);
    if (!options.is_loopback() && !(options.tls && options.has_credentials()) && !arguments.has("--insecure"))
        throw Error("refusing to connect to " + options.address() + " without both credentials and TLS",
                    "use tls:// with a password, a token or --creds; on a network that you trust, pass --insecure");
    return options;
}

}  // namespace gavel
