#pragma once

#include "base/error.hpp"
#include "base/text.hpp"

namespace gavel {

/// An Error that gives the column of `offset` in a spec's text, and points at it.
Error spec_error(std::string_view text, std::size_t offset, const std::string& message, const std::string& remedy,
                 const Location& file = {}, int line = 0);

/// A position in a spec's text.
class SpecScanner {
public:
    SpecScanner(std::string_view text, Location file, int line) : text_(text), file_(std::move(file)), line_(line) {}

    std::size_t offset() const { return offset_; }
    void move_to(std::size_t offset) { offset_ = offset; }
    bool at_end() const { return offset_ >= text_.size(); }
    std::string_view rest() const { return text_.substr(offset_); }
    /// Zero past the end.
    char peek(std::size_t ahead = 0) const { return offset_ + ahead < text_.size() ? text_[offset_ + ahead] : '\0'; }
    char next() { return text_[offset_++]; }

    bool take(std::string_view symbol);
    void expect(std::string_view symbol, const std::string& remedy);
    /// A comma or a closing bracket, with any spaces that surround an argument.
    bool take_comma();
    void expect_comma(const std::string& remedy);
    void expect_close(const std::string& remedy);
    /// "NAME(" and any spaces.
    bool take_call(std::string_view name);
    /// Empty if no name starts here.
    std::string take_name();
    /// The text between the quote that is next and its partner, in which \ takes a character as it is.
    std::string take_quoted();
    void skip_spaces();
    /// Refuses a text that has run past the limit on length.
    void check_length() const;

    /// Names what comes next, for a message.
    std::string found() const;
    [[noreturn]] void fail(std::size_t offset, const std::string& message, const std::string& remedy) const;

private:
    std::string_view text_;
    Location file_;
    int line_;
    std::size_t offset_ = 0;
};

}  // namespace gavel
