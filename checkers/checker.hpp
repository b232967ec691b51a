// What a checker needs under the testlib protocol: `checker INPUT OUTPUT ANSWER`, a message on standard error, and
// the verdict as the exit status.
#pragma once

#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <utility>

namespace checker {

enum class Verdict { accepted = 0, wrong_answer = 1, presentation_error = 2, judge_error = 3 };

[[noreturn]] inline void finish(Verdict verdict, const std::string& message) {
    std::fprintf(stderr, "%s\n", message.c_str());
    std::exit(static_cast<int>(verdict));
}

// Whose fault it is when a file is wrong.
enum class Author { solution, judge };

// The tokens of one file. Memory stays bounded whatever the file holds.
class Tokens {
public:
    Tokens(const char* path, std::string name, Author author)
        : file_(std::fopen(path, "rb")), name_(std::move(name)), author_(author) {
        if (file_ == nullptr) finish(Verdict::judge_error, "cannot open the " + name_ + " file " + path);
    }
    Tokens(const Tokens&) = delete;
    Tokens& operator=(const Tokens&) = delete;
    ~Tokens() { std::fclose(file_); }

    // `what` names the number in a message, such as "the number of steps".
    long long integer(const std::string& what) {
        const std::string token = next();
        if (token.empty()) reject("expected " + what + ", found the end of the file");
        long long value = 0;
        const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), value);
        if (error != std::errc() || end != token.data() + token.size() || token.size() > longest_token) {
            reject("expected " + what + ", found '" + token + "'", Verdict::presentation_error);
        }
        return value;
    }

    void expect_end() {
        const std::string token = next();
        if (!token.empty()) reject("expected the end of the file, found '" + token + "'");
    }

    [[noreturn]] void reject(const std::string& reason, Verdict verdict = Verdict::wrong_answer) const {
        finish(author_ == Author::judge ? Verdict::judge_error : verdict,
               name_ + " line " + std::to_string(token_line_) + ": " + reason);
    }

private:
    static constexpr std::size_t longest_token = 32;

    static bool is_space(int byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

    int get() {
        const int byte = std::getc(file_);
        if (byte == EOF && std::ferror(file_) != 0) finish(Verdict::judge_error, "cannot read the " + name_ + " file");
        if (byte == '\n') ++line_;
        return byte;
    }

    // Empty at the end of the file. Bytes that a message should not carry become '?'.
    std::string next() {
        int byte = get();
        while (is_space(byte)) byte = get();
        token_line_ = line_;
        std::string token;
        for (; byte != EOF && !is_space(byte) && token.size() <= longest_token; byte = get()) {
            token += byte > ' ' && byte <= '~' ? static_cast<char>(byte) : '?';
        }
        return token;
    }

    std::FILE* file_;
    std::string name_;
    Author author_;
    long long line_ = 1;
    long long token_line_ = 1;
};

}  // namespace checker
