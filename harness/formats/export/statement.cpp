// The statement of an exported package.
#include <cmark.h>
#include <fmt/core.h>

#include "formats/export/parts.hpp"
#include "formats/statement.hpp"

namespace gavel::exporting {
namespace {

constexpr std::size_t largest_statement = 16 << 20;

using CmarkNode = std::unique_ptr<cmark_node, decltype(&cmark_node_free)>;

std::string latex_of(const CmarkNode& node) {
    const std::unique_ptr<char, decltype(&std::free)> text(cmark_render_latex(node.get(), CMARK_OPT_DEFAULT, 0),
                                                           std::free);
    return text.get();
}

std::string latex_of_text(const std::string& text) {
    const CmarkNode node(cmark_node_new(CMARK_NODE_TEXT), cmark_node_free);
    cmark_node_set_literal(node.get(), text.c_str());
    return std::string(trim(latex_of(node)));
}

/// As in "costs $5 and $n$": a digit follows the sign, and the next one does not end a formula.
bool is_price(const std::string& text, std::size_t sign, std::size_t next) {
    return is_digit(text[sign + 1]) && (is_ascii_space(text[next - 1]) || is_digit(text[next + 1])) &&
           !contains(text.substr(sign, next - sign), "\\");
}

std::string latex_of_markdown(const std::string& markdown);

std::string latex_of_table(const std::string& table) {
    std::string rows;
    std::size_t columns = 0;
    for (const std::string& line : split_lines(table)) {
        if (line.find_first_not_of("|-: ") == std::string::npos) {
            rows += "\\hline\n";
            continue;
        }
        Strings cells;
        // A bar in a formula divides nothing.
        for (const std::string& part : split(line.substr(1, line.rfind('|') - 1), '|')) {
            if (cells.empty() || std::ranges::count(cells.back(), '$') % 2 == 0)
                cells.push_back(part);
            else
                cells.back() += "|" + part;
        }
        for (std::string& cell : cells) cell = trim(latex_of_markdown(std::string(trim(cell))));
        columns = std::max(columns, cells.size());
        rows += join(cells, " & ") + " \\\\\n";
    }
    return fmt::format("\\begin{{tabular}}{{{}}}\n{}\\end{{tabular}}", std::string(columns, 'l'), rows);
}

/// Formulas and tables are kept from the converter, which would escape them.
std::string latex_of_markdown(const std::string& markdown) {
    const auto placeholder = [](std::size_t number) { return fmt::format("GAVELFORMULA{}X", number); };
    Strings formulas;
    bool is_in_code = false;
    std::string text;
    for (std::size_t at = 0; at < markdown.size(); ++at) {
        if (markdown[at] == '|' && at > 0 && markdown[at - 1] == '\n') {
            std::size_t end = at;
            while (end < markdown.size() && markdown[end] == '|')
                end = std::min(markdown.find('\n', end), markdown.size() - 1) + 1;
            if (const std::string table = markdown.substr(at, end - at);
                contains_any(table, {"|--", "| --", "|:-", "| :-"})) {
                text += "\n" + placeholder(formulas.size()) + "\n\n";
                formulas.push_back(latex_of_table(table));
                at = end - 1;
                continue;
            }
        }
        const std::string fence = markdown.compare(at, 2, "$$") == 0 ? "$$" : "$";
        const bool opens = markdown[at] == '$' && (at == 0 || markdown[at - 1] != '\\');
        const std::size_t end = opens ? markdown.find(fence, at + fence.size()) : std::string::npos;
        is_in_code = markdown[at] == '`' ? !is_in_code : is_in_code;
        if (is_in_code || end == std::string::npos || end > markdown.find("\n\n", at) ||
            (fence == "$" && is_price(markdown, at, end))) {
            text += markdown[at];
            continue;
        }
        text += placeholder(formulas.size());
        formulas.push_back(markdown.substr(at, end + fence.size() - at));
        at = end + fence.size() - 1;
    }
    std::string latex = latex_of({cmark_parse_document(text.data(), text.size(), CMARK_OPT_DEFAULT), cmark_node_free});
    for (std::size_t i = 0; i < formulas.size(); ++i) latex = replace_all(latex, placeholder(i), formulas[i]);
    latex = replace_all(latex, "\\subsubsection{", "\\subsection*{");
    return replace_all(replace_all(latex, "\\section{", "\\section*{"), "\\subsection{", "\\section*{");
}

/// The package names the problem and shows the samples by itself.
std::string without_title(const std::string& markdown) {
    const std::size_t end = markdown.find('\n');
    return markdown.starts_with("# ") && end != std::string::npos ? markdown.substr(end + 1) : markdown;
}

/// Polygon's LaTeX has its own macros for the sections and the samples.
std::string latex_of_polygon(const std::string& source) {
    std::string latex;
    bool is_in_samples = false;
    for (const std::string& line : split_lines(source)) {
        is_in_samples |= line.starts_with("\\Example");
        if (!is_in_samples && !contains_any(line, {"\\begin{problem}", "\\end{problem}"})) latex += line + '\n';
        is_in_samples &= !line.starts_with("\\end{example}");
    }
    for (const auto& [macro, heading] : {std::pair{"\\InputFile", "Input"},
                                         {"\\OutputFile", "Output"},
                                         {"\\Interaction", "Interaction"},
                                         {"\\Scoring", "Scoring"},
                                         {"\\Notes", "Notes"},
                                         {"\\Note", "Note"}})
        latex = replace_all(latex, macro, fmt::format("\\section*{{{}}}", heading));
    return latex;
}

}  // namespace

void add_statement(const ProblemExport& exported, const std::string& title, PackageFiles& files,
                   Diagnostics& warnings) {
    const std::string folder = exported.is_legacy ? "problem_statement/" : "statement/";
    const fs::path& place = exported.definition.statement;
    const std::optional<fs::path> file = place.empty() ? std::nullopt : find_statement(exported.definition, {});
    const bool is_icpc = file && (place.filename() == "statement" || place.filename() == "problem_statement");
    const bool is_latex = file && file->extension() == ".tex",
               is_usable = is_latex || (file && file->extension() == ".md");
    if (!is_usable)
        warnings.push_back(warning("there is no statement in Markdown or LaTeX, so the package's has only a title",
                                   "write one", exported.definition.folder));
    const bool is_kept = is_icpc && (is_latex || !exported.is_legacy);
    for (const fs::path& each : is_icpc ? list_files_below(place) : std::vector<fs::path>()) {
        const std::string name = each.lexically_relative(place);
        if (is_kept || each != *file)
            files.push_back({folder + (name == "problem.tex" ? "problem.en.tex" : name), Blob::from_file(each)});
    }
    if (is_kept) return;
    const std::string text = is_usable ? read_statement_file(*file, largest_statement) : "";
    if (!is_icpc && contains_any(text, {"![", "\\includegraphics"}))
        warnings.push_back(warning("its pictures are not in the package", "copy them into " + folder, *file));
    // Version 2025-09 allows Markdown, but BAPCtools does not.
    const std::string body = is_latex ? latex_of_polygon(text) : latex_of_markdown(without_title(text));
    files.push_back(text_file(folder + "problem.en.tex", "\\problemname{" + latex_of_text(title) + "}\n\n" + body));
}

}  // namespace gavel::exporting
