#pragma once

#include <set>

#include "base/text.hpp"

namespace gavel {

struct JavaNames {
    /// What the file must be called, less ".java".
    std::string file_stem = "Main";
    bool has_public_class = false;
    /// The class with a main method, in full. Empty if there is none.
    std::string main_class{};
};

JavaNames find_java_names(std::string_view source);

/// What a quick reading of a source shows. No compiler is asked, so it may be wrong about odd code.
struct SourceOutline {
    /// It has an entry point, and so is somebody's solution rather than a module.
    bool is_program = false;
    /// For Python and JavaScript, the names of the modules that it may import.
    std::set<std::string> imported_names{};
    /// The names that stand after `new` or before a dot.
    std::set<std::string> used_types{};
    /// The rest is for languages whose files need each other by the names that they declare, such as Java.
    std::string package{};
    Strings imports{};
    std::set<std::string> top_level_names{};
    std::set<std::string> declared_names{};
    std::set<std::string> mentioned_names{};
    /// It adds to a program that never names it: Go's `init` and methods, or C#'s extension methods.
    bool extends_others = false;
};

/// `modules` is the key of the language table.
SourceOutline outline_source(std::string_view source, std::string_view modules);

}  // namespace gavel
