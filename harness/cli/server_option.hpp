#pragma once

#include "cli/command.hpp"
#include "cluster/server_options.hpp"

namespace gavel {

/// --server, and how to prove who we are.
Options server_options();

/// Takes secrets from the URL, files or the environment. Refuses an unprotected connection beyond loopback.
ServerOptions read_server_options(const Arguments& arguments);

}  // namespace gavel
