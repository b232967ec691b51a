#include "model/program.hpp"

#include "base/digest.hpp"

namespace gavel {

ProgramPtr finish_program(Program program) {
    KeyBuilder key;
    key.add(program.language).add_all(program.sources).add(program.entry).add_all(program.flags);
    key.add_all(program.base_flags.value_or(Strings{"the language's"}));
    key.add(program.sanitize ? "sanitize" : "")
        .add(program.prebuilt.empty() ? "" : Blob::from_file(program.prebuilt).digest());
    for (const SourceFile& file : program.files) key.add(file.name).add(file.content.digest());
    program.digest = key.key();
    return std::make_shared<const Program>(std::move(program));
}

std::string with_user_paths(std::string text, const Program& program) {
    for (const SourceFile& file : program.files) {
        if (file.origin.empty()) continue;
        text = replace_all(text, "src/" + file.name, file.origin);
        // Free Pascal starts a line with the name alone.
        text = replace_all("\n" + text, "\n" + file.name + "(", "\n" + file.origin + "(").substr(1);
    }
    return text;
}

}  // namespace gavel
