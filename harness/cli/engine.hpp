#pragma once

#include <memory>
#include <optional>

#include "cli/command.hpp"
#include "exec/builder.hpp"
#include "exec/executor.hpp"
#include "toolchain/program_loader.hpp"

namespace gavel {

/// Each holds the one before: the languages; how programs run on this machine; everything that an Engine reads.
Options language_options();
Options machine_options();
Options engine_options();

std::size_t jobs_option(const Arguments& arguments);

/// ~/.config/gavel, or its like under XDG_CONFIG_HOME.
std::filesystem::path user_config_folder();

/// The built-in table, changed by the user's files and options.
Languages load_languages(const Arguments& arguments);

/// Puts together, from the options, the parts that build and run programs.
class Engine {
public:
    Engine(const Invocation& invocation, Report& report);
    ~Engine();

    Cache& cache() { return cache_; }
    const ProgramLoader& loader() const { return loader_; }
    /// Set up on first use, so that a mistake in the command is reported before any trouble with isolation.
    Executor& executor();

    /// Throws if the problem's solutions could read its answers.
    void require_hidden(const Problem& problem);

    /// Starts making the precompiled headers that builds have missed, in processes that outlive this one.
    void precompile_in_background();

private:
    const Arguments& arguments_;
    const Cancellation& cancellation_;
    Progress& progress_;
    Report& report_;
    Languages languages_;
    ProgramLoader loader_;
    Cache cache_;
    Builder builder_;
    std::unique_ptr<Isolation> isolation_;
    std::unique_ptr<Executor> executor_;
};

}  // namespace gavel
