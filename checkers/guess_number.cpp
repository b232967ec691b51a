// The interactor of guess-number. Standard input and output are joined to the solution.
#include <cstdio>
#include <string>

#include "checker.hpp"

using checker::Verdict;
using std::to_string;

constexpr int max_guesses = 30;

long long read_guess(long long largest) {
    long long guess = 0;
    const int read = std::scanf("%18lld", &guess);
    if (read == EOF) checker::finish(Verdict::wrong_answer, "the output ends before the number is found");
    if (read != 1) checker::finish(Verdict::presentation_error, "a guess is not an integer");
    if (guess < 1 || guess > largest) {
        checker::finish(Verdict::wrong_answer, "the guess " + to_string(guess) + " is not in 1.." + to_string(largest));
    }
    return guess;
}

void say(const std::string& line) {
    std::puts(line.c_str());
    std::fflush(stdout);
}

int main(int argc, char** argv) {
    if (argc < 3) checker::finish(Verdict::judge_error, "usage: guess_number INPUT OUTPUT");
    checker::Tokens input(argv[1], "input", checker::Author::judge);
    const long long largest = input.integer("N");
    const long long secret = input.integer("the secret");

    say(to_string(largest));
    for (int guesses = 1; guesses <= max_guesses; ++guesses) {
        const long long guess = read_guess(largest);
        say(guess < secret ? "higher" : guess > secret ? "lower" : "correct");
        if (guess != secret) continue;
        if (char extra = 0; std::scanf(" %c", &extra) == 1) {
            checker::finish(Verdict::wrong_answer, "the output goes on after the number is found");
        }
        checker::finish(Verdict::accepted, "found with guess " + to_string(guesses));
    }
    checker::finish(Verdict::wrong_answer, "the number is not found in " + to_string(max_guesses) + " guesses");
}
