#pragma once

#include <string>
#include <string_view>

namespace gavel {

struct JavaNames {
    /// What the file must be called, less ".java".
    std::string file_stem = "Main";
    /// The class with a main method, in full. Empty if there is none.
    std::string main_class{};
};

JavaNames find_java_names(std::string_view source);

}  // namespace gavel
