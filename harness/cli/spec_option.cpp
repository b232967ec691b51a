#include "cli/spec_option.hpp"

#include "base/files.hpp"

namespace gavel {

Option spec_option_declaration() {
    return {"--spec", "SPEC", "What a legal input is, such as 'n:1..100; a[n]:1..1e9', or @FILE"};
}

Spec spec_option(const Arguments& arguments) {
    const std::string value = arguments.text("--spec");
    if (!contains(value, ":") && is_file(value))
        throw Error("this is a file's name, not a spec", "write --spec " + shell_quote("@" + value));
    if (!value.starts_with('@')) return parse_spec(value);
    return parse_spec(read_text_file(value.substr(1), 1 << 20), value.substr(1), 1);
}

}  // namespace gavel
