#include "exec/builder.hpp"

#include <algorithm>
#include <csignal>

#include <fmt/core.h>

#include "base/digest.hpp"
#include "base/files.hpp"
#include "base/resources.hpp"
#include "model/verdict.hpp"
#include "store/entry_check.hpp"
#include "toolchain/flags.hpp"
#include "toolchain/source_access.hpp"

namespace gavel {
namespace {

constexpr std::uint64_t compile_memory = 2 * gib, compile_scratch = 512 * mib, compile_stack = 64 * mib;

constexpr const char* warnings_name = "gavel-warnings.txt";

std::string build_key(const Program& program, const Build& build) {
    const Language& language = build.language;
    KeyBuilder key;
    key.add("build 2")
        .add(program.digest)
        .add(build.toolchain.identity)
        .add_all(build.toolchain.linker_flags)
        .add(language.artifact);
    return key.add_all(language.compile)
        .add_all(compile_flags(language, program))
        .add_all(language.link_flags)
        .add_all(language.environment)
        .key();
}

/// The line in which the driver or the linker misses a part of the toolchain or a library, which no source can ask for.
std::optional<std::string> missing_part(const std::string& said, const std::string& driver, const Program& program) {
    if (contains(program.flags, "-lgmp") && contains_any(said, {"gmp.h: No such file", "gmpxx.h: No such file"}))
        return "GMP (libgmp-dev) is not installed";
    for (const std::string& line : split_lines(said))
        if (line.starts_with(driver + ": fatal error: cannot execute") ||
            (line.starts_with("/usr/bin/ld") && contains(line, ": cannot find -l")))
            return line;
    return std::nullopt;
}

/// GCC takes no precompiled header from inside another header, so it is then told to read that one first.
Strings header_flags(const Program& program, const Language& language, const std::string& header_folder) {
    if (header_folder.empty()) return {};
    Strings flags{"-I" + header_folder};
    if (first_include_of(program, language.precompiled_header) == FirstInclude::in_local_header)
        append(flags, {"-include", language.precompiled_header});
    return flags;
}

/// Returns the compiler's complaint, if it has one. Otherwise any warnings are left among the files that it made.
std::optional<std::string> compile(const Program& program, const Build& build, Sandbox& sandbox,
                                   const std::string& header_folder) {
    sandbox.clear_scratch();
    for (const SourceFile& file : program.files) sandbox.put_file("src/" + file.name, *file.content.open());
    sandbox.make_folder("out");
    CommandLine command = compile_command(build.language, build.toolchain, program, sandbox.scratch_path(),
                                          header_flags(program, build.language, header_folder));
    const Fd nothing = make_memory_file();
    const Duration time = std::max(build.language.compile_time, program.build_limits.time);
    const std::uint64_t memory = std::max(compile_memory, program.build_limits.memory_bytes);
    const RunResult result = sandbox.run({.arguments = std::move(command.arguments),
                                          .environment = std::move(command.environment),
                                          .limits = {time, 4 * time, memory, compile_scratch},
                                          .descriptors = {nothing.get(), nothing.get()},
                                          .stack_bytes = compile_stack,
                                          .output_to_errors = true});
    std::string said = result.errors;
    for (const SourceFile& file : program.files)
        said = replace_all(said, sandbox.scratch_path() + "/src/" + file.name, "src/" + file.name);
    if (result.facts.succeeded() && !trim(said).empty())
        sandbox.put_file(build.language.artifact + "/" + warnings_name, *Blob::from_bytes(said).open());
    if (result.facts.succeeded()) return std::nullopt;
    sandbox.require_disk_space();
    if (result.facts.was_paused && result.facts.stopped_for == StopReason::cpu)
        throw MachineError("the machine stood still while the compiler ran", "try again");
    if (result.facts.stopped_for == StopReason::wall && result.facts.cpu > time / 20)
        throw MachineError("the compiler got too little of the processor to finish",
                           "lower --jobs, or try again when the machine is less busy");
    if (result.facts.stopped_for != StopReason::none) return said + "the compiler " + describe_end(result.facts);
    const std::string driver = fs::path(build.language.compile.front()).filename();
    if (const auto line = build.language.local_headers ? missing_part(said, driver, program) : std::nullopt)
        throw MachineError("the toolchain is incomplete: " + *line, "install what is missing, or check the flags");
    if (result.facts.signal == SIGKILL || contains("\n" + said, "\n" + driver + ": fatal error: Killed signal"))
        throw MachineError("the compiler was killed from outside",
                           "check that the machine has enough memory, or lower --jobs");
    if (result.facts.signal && result.facts.signal != SIGXFSZ)
        throw MachineError("the compiler " + describe_end(result.facts), "check that it works outside gavel");
    // The compiler has removed what it wrote, so the disk may not look full now.
    std::error_code unknown;
    const auto tells_of_a_full_disk = [](const std::string& line) {
        return contains(line, "No space left on device") && !contains_any(line, {"#", " | ", "\"", "static assert"});
    };
    if (std::ranges::any_of(split_lines(said), tells_of_a_full_disk) &&
        fs::space(sandbox.scratch_path(), unknown).available < compile_scratch)
        throw MachineError("the disk filled up while compiling", "free some space, or point TMPDIR at another disk");
    // Only the start and the end of a long output are kept, and warnings may have crowded the error out.
    if (result.facts.error_bytes > result.errors.size() && build.language.local_headers &&
        !contains(program.flags, "-w")) {
        Program quiet = program;
        quiet.flags.emplace_back("-w");
        return compile(quiet, build, sandbox, header_folder).value_or(said);
    }
    return trim(said).empty() ? "the compiler " + describe_end(result.facts) : said;
}

bool blames_precompiled_header(std::string_view compile_error) {
    return contains_any(compile_error, {"PCH", ".gch", "precompiled", "internal compiler error"});
}

Policy compiler_policy(Strings readable) {
    return {.readable = std::move(readable), .allow_children = true, .scratch_bytes = compile_scratch};
}

void collect(const Sandbox& sandbox, const std::string& folder, const fs::path& destination) {
    for (const std::string& name : sandbox.list_files(folder)) {
        const Fd file = sandbox.open_file(folder + "/" + name);
        if (!file) throw MachineError("cannot read " + name + ", which the build made");
        FdReader reader(file.get());
        write_private_file(destination / name, reader, 0755);
    }
    // These come last, so that nothing is written through one. Only a sandbox ever follows them.
    const fs::path made_in = fs::path(sandbox.scratch_path()) / folder;
    for (const auto& [name, target] : sandbox.list_links(folder)) {
        make_folders((destination / name).parent_path());
        const bool is_inside = target.is_absolute() && is_within(target.lexically_normal(), made_in);
        fs::create_symlink(is_inside ? target.lexically_relative((made_in / name).parent_path()) : target,
                           destination / name);
    }
}

}  // namespace

bool Build::is_intact() const {
    return compile_error || identity_of_files(entry.folder) == identity;
}

std::string Build::warnings() const {
    return !compile_error && is_file(entry.folder / warnings_name) ? read_file(entry.folder / warnings_name) : "";
}

BuildPtr Builder::build(const Program& program, const SandboxSource& sandbox_for) {
    const Language& language = languages_.named(program.language);
    const auto tools = toolchain(language);
    if (!*tools) throw MachineError(tools->error());
    return builds_.get(program.digest + (*tools)->identity, [&] {
        Build build = make(program, language, **tools, sandbox_for);
        if (!build.compile_error) build.identity = identity_of_files(build.entry.folder);
        if (!build.compile_error && !is_folder(build.entry.folder))
            throw SystemError(ENOENT, {"the cache was deleted during a build", "try again"});
        return std::make_shared<const Build>(std::move(build));
    });
}

std::shared_ptr<const Result<Toolchain>> Builder::toolchain(const Language& language) {
    constexpr std::chrono::minutes lifetime(5);
    const std::string key = language.name + " " + std::to_string((Clock::now() - made_) / lifetime);
    return toolchains_.get(
        key, [&] { return std::make_shared<const Result<Toolchain>>(find_toolchain(language, &cache_)); });
}

namespace {

/// Nothing if no precompiled header can serve the program.
std::optional<PrecompileJob> precompile_job_for(const Program& program, const Build& build) {
    const Language& language = build.language;
    const std::string& header = language.precompiled_header;
    if (header.empty() || language.has_custom_compile || program.files.empty()) return {};
    // A macro or pragma ahead of the include would change what the header means.
    if (contains(program.flags, "-include") || first_include_of(program, header) == FirstInclude::other) return {};
    Strings compiler{build.toolchain.tools.at(language.compile.front())};
    for (const std::string& flag : compile_flags(language, program))
        if (!flag.starts_with("-I") && !flag.starts_with("-isystem") && !flag.starts_with("-l") &&
            (!flag.starts_with("-W") || flag.starts_with("-Wp,")))
            compiler.push_back(flag);
    const std::string key =
        KeyBuilder().add("header 3").add(header).add(build.toolchain.identity).add_all(compiler).key();
    return PrecompileJob{key, header, compiler, build.toolchain.readable};
}

}  // namespace

std::optional<CacheEntry> Builder::find_header(const Program& program, const Build& build) {
    const std::optional<PrecompileJob> job = precompile_job_for(program, build);
    if (!job) return {};
    if (auto entry = cache_.find(job->key)) return entry;
    const std::lock_guard lock(mutex_);
    MissingHeader& missing = missing_headers_[job->key];
    missing.job = *job;
    ++missing.misses;
    return {};
}

void Builder::precompile_for(const Program& program, const SandboxSource& sandbox_for) {
    const Language& language = languages_.named(program.language);
    const auto tools = toolchain(language);
    if (!*tools) return;
    const Build build{program.digest, language, **tools};
    const std::optional<PrecompileJob> job = precompile_job_for(program, build);
    if (job && !cache_.find(job->key) && !cache_.find(build_key(program, build))) precompile(*job, sandbox_for);
}

std::vector<MissingHeader> Builder::missing_headers() {
    const std::lock_guard lock(mutex_);
    std::vector<MissingHeader> headers;
    headers.reserve(missing_headers_.size());
    for (const auto& [key, missing] : missing_headers_) headers.push_back(missing);
    std::ranges::stable_sort(headers, std::greater(), &MissingHeader::misses);
    return headers;
}

void Builder::forget_missing_header(const std::string& key) {
    const std::lock_guard lock(mutex_);
    missing_headers_.erase(key);
}

void Builder::precompile(const PrecompileJob& job, const SandboxSource& sandbox_for) {
    constexpr std::chrono::minutes cpu_time(2), wall_time(30);
    const Lease claim = cache_.claim(job.key);
    if (!claim || cache_.find(job.key)) return;
    Sandbox& sandbox = sandbox_for(compiler_policy(job.readable));
    const fs::path target = fs::path("out") / (job.header + ".gch");
    const Fd nothing = make_memory_file();
    RunRequest request{job.compiler,
                       {"PATH=/usr/bin:/bin", "LANG=C.UTF-8", "TMPDIR=" + sandbox.scratch_path()},
                       {cpu_time, wall_time, compile_memory, compile_scratch},
                       {nothing.get(), nothing.get()},
                       compile_stack};
    append(request.arguments, {"-c", "header.hpp", "-o", target});
    // Most of the time goes to sorting millions of pointers, which huge pages speed up.
    request.environment.emplace_back("GLIBC_TUNABLES=glibc.malloc.hugetlb=1:glibc.malloc.top_pad=268435456");
    // The warm-up only saves time, so the header does without it under flags that reject it.
    for (const std::string_view warm_up : {resource("header_warm_up.hpp"), std::string_view()}) {
        sandbox.clear_scratch();
        sandbox.make_folder(target.parent_path());
        sandbox.put_file("header.hpp", *Blob::from_bytes(fmt::format("#include <{}>\n{}", job.header, warm_up)).open());
        if (!sandbox.run(request).facts.succeeded()) continue;
        TemporaryFolder made = cache_.make_temporary_folder();
        collect(sandbox, "out", made.path());
        // A second #include of it opens this file.
        write_private_file(
            made.path() / job.header,
            *Blob::from_bytes(fmt::format("#pragma GCC system_header\n#include_next <{}>\n", job.header)).open());
        cache_.add(job.key, std::move(made));
        break;
    }
    sandbox.clear_scratch();
}

Build Builder::make(const Program& program, const Language& language, const Toolchain& toolchain,
                    const SandboxSource& sandbox_for) {
    Build build{program.digest, language, toolchain};
    const std::string key = build_key(program, build);
    if (const auto cached = cache_.find(key)) {
        build.entry = *cached;
        return build;
    }

    TemporaryFolder made = cache_.make_temporary_folder();
    if (!program.prebuilt.empty()) {
        write_private_file(made.path() / "program", *Blob::from_file(program.prebuilt).open(), 0755);
    } else if (language.compile.empty()) {
        for (const SourceFile& file : program.files) {
            if (!is_safe_relative_path(file.name))
                throw MachineError("the file name '" + file.name + "' leads out of its folder");
            write_private_file(made.path() / file.name, *file.content.open(), 0755);
        }
    } else {
        const std::optional<CacheEntry> header = find_header(program, build);
        const std::string header_folder = header ? header->folder.native() : "";
        Policy policy = compiler_policy(toolchain.readable);
        if (!header_folder.empty()) policy.readable.push_back(header_folder);
        Sandbox& sandbox = sandbox_for(policy);
        build.compile_error = compile(program, build, sandbox, header_folder);
        // A damaged precompiled header must not be blamed on the source.
        if (build.compile_error && !header_folder.empty() && blames_precompiled_header(*build.compile_error))
            build.compile_error = compile(program, build, sandbox, "");
        if (!build.compile_error && language.run == Strings{"{dir}/program"} &&
            !sandbox.open_file(language.artifact + "/program"))
            build.compile_error = "error: the compiler made no program of it, so it has no entry point";
        if (!build.compile_error) collect(sandbox, language.artifact, made.path());
        sandbox.clear_scratch();
    }
    if (!build.compile_error) build.entry = cache_.add(key, std::move(made));
    return build;
}

}  // namespace gavel
