// A student's feedback. Of a hidden test it tells only the kind of failure, since any text of its run may quote its
// data.
#include <fmt/core.h>
#include <algorithm>

#include "base/display.hpp"
#include "report/evidence.hpp"
#include "report/renderers.hpp"

namespace gavel {
namespace {

constexpr std::size_t most_shown_samples = 3, most_feedback_lines = 40, longest_file_stem = 120;

std::string crash_in_words(const std::string& message) {
    if (contains_any(message, {"EOFError", "NoSuchElementException"}))
        return "It asked for more input than there is. Read only what the task gives, and do not wait for a key at the "
               "end.";
    if (!last_match("^exited with status [0-9]+$", message).empty())
        return "It ended with a status other than 0, which means failure. In C, write `int main` and end it with "
               "`return 0`.";
    return "It crashed. Look for an index past the end, a division by zero, or input that is read in the wrong form.";
}

std::string verdict_in_words(const TestResult& test, const Limits& limits) {
    switch (test.verdict) {
        case Verdict::WA:
            return "The output was wrong. Try the smallest and the largest inputs that the task allows, zero, and "
                   "negative numbers.";
        case Verdict::PE:
            return "The output had the wrong form. Check its spaces and line breaks against the task.";
        case Verdict::TLE:
            return fmt::format("It did not finish within {}. Look for a loop that never ends, or for a quicker method.",
                               format_duration(limits.time));
        case Verdict::MLE:
            return fmt::format("It used more than {} of memory. Look for a list or a recursion that grows without end.",
                               format_bytes(limits.memory_bytes));
        case Verdict::OLE:
            return "It printed far too much. Look for a loop that prints and never ends.";
        default:
            return crash_in_words(test.message);
    }
}

std::string feedback_block(const std::string& title, std::string_view text, bool is_cut = false) {
    const Strings lines = printable_lines(text);
    std::string block = "  " + title + (lines.empty() ? ": nothing\n" : ":\n");
    for (std::size_t i = 0; i < std::min(lines.size(), most_feedback_lines); ++i) block += "    " + lines[i] + '\n';
    return is_cut || lines.size() > most_feedback_lines ? block + "    …\n" : block;
}

std::string feedback_block(const std::string& title, const Excerpt& excerpt) {
    return feedback_block(excerpt.cut_before ? fmt::format("{}, from line {}", title, excerpt.first_line) : title,
                          excerpt.text, excerpt.cut_after);
}

std::string sample_feedback(const std::string& name, const TestResult& test, const ProblemResult& problem,
                            const Limits& limits) {
    std::string text =
        fmt::format("\nSample test {} failed. {}\n", printable_line(name),
                    test.verdict == Verdict::WA ? "The output was wrong." : verdict_in_words(test, limits));
    if (!test.message.empty()) text += "  " + printable_line(test.message) + '\n';
    if (!test.evidence) return text;
    const Evidence& evidence = *test.evidence;
    text += feedback_block("The input", evidence.input);
    if (evidence.answer && !evidence.interactive)
        text += feedback_block(problem.has_checker ? "One right output" : "The right output", *evidence.answer);
    if (!evidence.interactive) text += feedback_block("Your output", evidence.output);
    if (!evidence.dialogue.empty()) text += feedback_block("The dialogue (> is your program)", evidence.dialogue);
    return evidence.errors.empty() ? text : text + feedback_block("Its error messages", evidence.errors);
}

std::string tests_feedback(const ClassMarks& marks, const ProblemResult& problem, const SolutionResult& solution) {
    std::string text = fmt::format("\nYour program passed {} of {}.\n", count_tests(solution, Verdict::AC),
                                   count_of(solution.tests.size(), "test"));
    std::map<std::string, std::size_t> hidden;
    std::size_t samples = 0;
    for (std::size_t i = 0; i < solution.tests.size(); ++i) {
        const TestResult& test = solution.tests[i];
        if (!is_failure(test.verdict)) continue;
        if (!marks.is_sample[i])
            ++hidden[verdict_in_words(test, solution.limits)];
        else if (++samples <= most_shown_samples)
            text += sample_feedback(problem.test_names[i], test, problem, solution.limits);
    }
    if (samples > most_shown_samples)
        text += "\nIt also failed " + count_of(samples - most_shown_samples, "other sample test") + ".\n";
    for (const auto& [advice, count] : hidden)
        text += fmt::format("\nIt failed {}. {}\n", count_of(count, "hidden test"), advice);
    return text;
}

std::string student_feedback(const ClassMarks& marks, const ProblemResult& problem, const Student& student) {
    std::string text = printable_line(student.label()) + '\n';
    if (!student.mark) return text + "\nYour work has not been marked yet. That is not your fault.\n";
    text += fmt::format("Mark: {} of {}\n", mark_text(student.mark), mark_text(marks.out_of));
    for (std::size_t i = 0; i < marks.parts.size() && !problem.groups.empty(); ++i)
        text += fmt::format("  {}: {}\n", printable_line(marks.parts[i]), mark_text(student.part_marks[i]));
    if (!student.files.empty()) text += "Files: " + printable_line(join(student.files, ", ")) + '\n';
    for (const std::string& note : student.notes) text += printable_line(note) + '\n';
    if (!student.solution) return text;
    const SolutionResult& solution = problem.solutions[*student.solution];
    if (solution.verdict != Verdict::CE) return text + tests_feedback(marks, problem, solution);
    return text +
           "\nYour program does not compile, so no test was run. Fix the first error first: the others often follow "
           "from it.\n" +
           feedback_block("The compiler said", solution.message);
}

/// A plain name on any system, which keeps the letters of any script.
std::string feedback_file_stem(const Student& student) {
    std::string stem = valid_utf8(student.id.empty() ? student.name : student.name + "_" + student.id);
    std::ranges::replace_if(
        stem, [](char c) { return c >= 0 && std::isalnum(c) == 0 && c != ' ' && c != '-'; }, '_');
    stem.resize(start_of_character(stem, std::min(stem.size(), longest_file_stem)));
    return stem.empty() || stem.starts_with('-') ? "_" + stem : stem;
}

}  // namespace

std::vector<NamedBlob> render_feedback(const ClassMarks& marks, const ProblemResult& problem) {
    std::vector<NamedBlob> files;
    std::set<std::string> taken;
    for (const Student& student : marks.students) {
        std::string stem = feedback_file_stem(student);
        for (int number = 2; !taken.insert(folded_name(stem)).second; ++number)
            stem = fmt::format("{}_{}", feedback_file_stem(student), number);
        if (student.status != verdict_name(Verdict::SKIPPED))
            files.push_back({stem + ".txt", Blob::from_bytes(student_feedback(marks, problem, student))});
    }
    return files;
}

}  // namespace gavel
