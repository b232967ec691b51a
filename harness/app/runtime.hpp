#pragma once

#include <mutex>

#include "cluster/server_options.hpp"
#include "exec/builder.hpp"
#include "exec/executor.hpp"
#include "sandbox/isolation.hpp"
#include "toolchain/program_loader.hpp"

namespace gavel {

struct RuntimeConfig {
    /// They change the built-in table of languages, after the user's own file has.
    std::vector<fs::path> language_files{};
    /// Each becomes the default for its extensions.
    Strings preferred_languages{};
    /// Meson's list of the sources that it has built.
    std::optional<fs::path> prebuilt{};
    /// How many jobs run at once. By default, one for each core.
    std::optional<std::size_t> jobs{};
    /// By default, the strongest that works.
    std::optional<Tier> isolation{};
    /// If set, jobs run on this server's workers.
    std::optional<ServerOptions> server{};
    /// By default, the user's.
    std::optional<fs::path> cache{};
    /// For the names in zip files that do not state theirs.
    std::string zip_encoding{};
};

/// Everything that lasts from one request to the next: the languages, the cache and the executor. Each part is set up
/// when it is first needed, so that a mistake in a request is reported before any trouble with the machine. It serves
/// any number of threads.
class Runtime {
public:
    explicit Runtime(RuntimeConfig config = {}) : config_(std::move(config)) {}

    const RuntimeConfig& config() const { return config_; }
    const ProgramLoader& loader();
    Cache& cache();
    Builder& builder();
    Executor& executor();

    /// These two describe the executor, once there is one.
    const Diagnostics& executor_warnings() const { return executor_warnings_; }
    std::string isolation() const;

    /// Ends the executor. Returns the precompiling that it had still to do, which would speed up a later process.
    std::vector<PrecompileJob> close();

private:
    const RuntimeConfig config_;
    std::recursive_mutex mutex_;
    Languages languages_;
    std::optional<ProgramLoader> loader_;
    std::optional<Cache> cache_;
    std::optional<Builder> builder_;
    std::unique_ptr<Isolation> isolation_;
    Diagnostics executor_warnings_;
    std::unique_ptr<Executor> executor_;
};

/// ~/.config/gavel, or its like under XDG_CONFIG_HOME.
fs::path user_config_folder();

}  // namespace gavel
