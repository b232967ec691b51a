#include "exec/profilers.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/resources.hpp"

namespace gavel {
namespace {

constexpr const char* profile_file = "gavel.profile";

/// Its name in the build if it is the program's own, which it has in the scratch folder or in the program's folder.
std::string name_in_build(const std::string& path, const Program& program, const Sandbox& sandbox) {
    const std::string normal = fs::path(path).lexically_normal();
    const SourceFile* longest = nullptr;
    for (const SourceFile& file : program.files) {
        const bool is_it = normal == sandbox.program_path() + "/" + file.name ||
                           (normal.ends_with("/src/" + file.name) && !normal.starts_with("/rustc/"));
        if (is_it && (!longest || file.name.size() > longest->name.size())) longest = &file;
    }
    return longest ? "src/" + longest->name : path.starts_with("??") ? "" : normal;
}

std::vector<ProfileCost> read_python_profile(const std::string& text, const Program& program, const Sandbox& sandbox) {
    std::vector<ProfileCost> costs;
    for (const std::string& line : split_lines(text)) {
        const Strings cells = split(line, '\t');
        if (cells.size() != 6) continue;
        const SourcePlace place{cells[3], name_in_build(cells[4], program, sandbox),
                                static_cast<int>(to_integer(cells[5]).value_or(0))};
        costs.push_back({cells[0], cells[1], to_number(cells[2]).value_or(0), {place}});
    }
    return costs;
}

/// By address, the places that addr2line finds there, the outermost first.
std::map<std::string, std::vector<SourcePlace>> places_at(const std::set<std::string>& addresses,
                                                          const Program& program, const Launch& launch) {
    const Fd input =
        sealed_memory_file(*Blob::from_bytes(join({addresses.begin(), addresses.end()}, "\n") + '\n').open());
    const Fd output = make_memory_file();
    RunRequest request = launch.request;
    request.arguments = {
        "/usr/bin/addr2line", "-a", "-f", "-i", "-C", "-e", launch.sandbox.program_path() + "/program"};
    request.limits.output_bytes = gib;
    request.descriptors = {input.get(), output.get()};
    if (const RunResult result = launch.sandbox.run(request); !result.facts.succeeded())
        throw MachineError("addr2line failed: " + result.errors, "install binutils");
    std::map<std::string, std::vector<SourcePlace>> found;
    const Strings lines = split_lines(read_all(output));
    auto address = addresses.begin();
    std::vector<SourcePlace>* places = nullptr;
    for (std::size_t i = 0; i + 1 < lines.size(); ++i) {
        if (lines[i].starts_with("0x") && address != addresses.end()) {
            places = &found[*address++];
        } else if (places) {
            const std::string where = lines[i + 1].substr(0, lines[i + 1].find(" (discriminator"));
            const std::size_t colon = where.rfind(':');
            const int line = static_cast<int>(to_integer(where.substr(colon + 1)).value_or(0));
            places->insert(
                places->begin(),
                {lines[i++], line ? name_in_build(where.substr(0, colon), program, launch.sandbox) : "", line});
        }
    }
    return found;
}

/// Reads callgrind's format, as it is without compression and with an address for each cost.
std::vector<ProfileCost> read_callgrind_profile(const std::string& text, const Program& program, const Launch& launch) {
    std::vector<ProfileCost> costs;
    Strings address_of_cost;
    std::string object, routine, callee;
    bool is_call = false;
    for (const std::string& line : split_lines(text)) {
        if (line.starts_with("ob=")) object = line.substr(3);
        if (line.starts_with("fn=")) routine = line.substr(3);
        if (line.starts_with("cfn=")) callee = line.substr(4);
        is_call |= line.starts_with("calls=");
        if (!line.starts_with("0x")) continue;
        const Strings words = split_words(line);
        const double cost = words.size() > 1 ? to_number(words.back()).value_or(0) : 0;
        costs.push_back({routine, std::exchange(is_call, false) ? callee : "", cost, {{routine}}});
        address_of_cost.push_back(object.ends_with("/program") ? words.front() : "");
    }
    std::set<std::string> addresses(address_of_cost.begin(), address_of_cost.end());
    addresses.erase("");
    if (addresses.empty()) return costs;
    const auto places = places_at(addresses, program, launch);
    for (std::size_t i = 0; i < costs.size(); ++i) {
        const auto known = places.find(address_of_cost[i]);
        if (known != places.end() && !known->second.empty() && known->second.back().line > 0)
            costs[i].places = known->second;
    }
    return costs;
}

}  // namespace

Toolchain find_valgrind(const std::string& purpose) {
    const auto valgrind =
        find_toolchain({.name = "valgrind", .title = purpose, .package = "valgrind", .needs = {"valgrind"}});
    if (!valgrind) throw MachineError(valgrind.error());
    return *valgrind;
}

Launch prepare_profiled(ProgramRun run, Policy policy, SandboxPool& sandboxes) {
    const bool is_python = sandboxes.build(*run.program)->language.profiler == "cprofile";
    const std::string seconds = fmt::format("{:.3f}", to_seconds(run.limits.time));
    // It needs a moment more to write what it found.
    run.limits.time += std::chrono::seconds(20);
    policy.allow_children = true;
    policy.read_only_scratch = false;
    const Toolchain valgrind = is_python ? Toolchain() : find_valgrind("profiling");
    append(policy.readable, valgrind.readable);
    Launch launch = sandboxes.prepare(run, std::move(policy));
    Strings& arguments = launch.request.arguments;
    const std::string output = launch.sandbox.scratch_path() + "/" + profile_file;
    if (is_python) {
        launch.sandbox.put_file("gavel_profile.py",
                                *Blob::from_bytes(std::string(resource("profile_python.py"))).open());
        arguments.insert(arguments.end() - launch.own_arguments - 1, {"gavel_profile.py", output, seconds});
    } else {
        arguments.insert(
            arguments.begin(),
            {"/usr/bin/timeout", "--foreground", seconds, valgrind.tools.at("valgrind"), "-q", "--tool=callgrind",
             "--vgdb=no", "--dump-instr=yes", "--dump-line=no", "--compress-strings=no", "--compress-pos=no",
             "--separate-recs=1", "--main-stacksize=" + std::to_string(launch.request.stack_bytes),
             "--callgrind-out-file=" + output});
    }
    return launch;
}

std::vector<ProfileCost> read_profile(const Program& program, const Launch& launch) {
    const Fd file = launch.sandbox.open_file(profile_file);
    const std::string text = file ? read_all(file) : "";
    return launch.language.profiler == "cprofile" ? read_python_profile(text, program, launch.sandbox)
                                                  : read_callgrind_profile(text, program, launch);
}

}  // namespace gavel
