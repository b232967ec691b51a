#pragma once

#include "spec/syntax.hpp"

namespace gavel {

/// Why the words do not have each of the marks exactly once, or an empty string.
std::string marks_fault(const Strings& words, std::string_view marks);

/// Leaves each mark exactly once, and changes as little else as it can. False if there is no room.
bool restore_marks(Strings& words, const WordDomain& domain);

/// The index of the first bracket that has no partner.
std::optional<std::size_t> unbalanced_bracket(std::string_view word);

/// The brackets of a tree without its root: a pair for each vertex, around those of its children.
std::string brackets_of_tree(const Numbers& parents);

/// Removes the `count` pairs that open after the first `start`, and turns or adds brackets to make `pairs` balanced
/// ones.
void fit_brackets(std::string& word, Int start, Int count, Int pairs);

}  // namespace gavel
