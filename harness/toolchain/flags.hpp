#pragma once

#include "model/program.hpp"
#include "toolchain/language.hpp"

namespace gavel {

/// Adds a user's compile flags. The folders that -I, -isystem and the like name are searched for headers, which are
/// then part of the program. Their paths are from `base`, or from the home folder after "~/".
void add_flags(ProgramSource& source, const Strings& flags, const fs::path& base = {});

/// Whether pip has installed packages there. They may hold native code, so a run reads them where they are.
bool holds_installed_packages(const fs::path& folder);
/// Adds the folders that the language's entry and its variables name, such as CPLUS_INCLUDE_PATH.
void add_search_path(ProgramSource& source, const Language& language);

/// Leaves out the flags that are meant for other languages. A flag belongs to the languages with the longest pattern
/// that matches it, and to all if there is none.
Strings flags_for(const Language& language, const Strings& flags, const Languages& languages);

/// By name, each with its value if it was given one.
using Macros = std::map<std::string, std::optional<std::string>>;

/// ONLINE_JUDGE, changed by the program's -D and -U flags.
Macros macros_of(const Language& language, const Program& program);

/// Spells each macro out with a language's `define_flag` or `run_define_flag`.
Strings define_flags(const Macros& macros, const Strings& pattern);

/// The flags that shape the code, which a precompiled header must share.
Strings compile_flags(const Language& language, const Program& program);

}  // namespace gavel
