// Accepts any routes that have the right ends, take legal steps, and are as short as the answer's.
#include <string>

#include "checker.hpp"

using checker::Author;
using checker::Tokens;
using checker::Verdict;
using std::to_string;

bool is_four_digit_prime(long long number) {
    if (number < 1000 || number > 9999) return false;
    for (long long divisor = 2; divisor * divisor <= number; ++divisor) {
        if (number % divisor == 0) return false;
    }
    return true;
}

int differing_digits(long long a, long long b) {
    int count = 0;
    for (; a > 0; a /= 10, b /= 10) count += a % 10 != b % 10;
    return count;
}

long long read_prime(Tokens& tokens) {
    const long long number = tokens.integer("a prime");
    if (!is_four_digit_prime(number)) tokens.reject(to_string(number) + " is not a four-digit prime");
    return number;
}

// Returns the number of steps. The answer is held to the same rules as the output.
long long read_route(Tokens& tokens, long long start, long long target) {
    const long long steps = tokens.integer("the number of steps");
    if (steps < 0) tokens.reject("the number of steps is " + to_string(steps));
    long long prime = read_prime(tokens);
    if (prime != start) tokens.reject("the route starts at " + to_string(prime) + ", not " + to_string(start));
    for (long long step = 0; step < steps; ++step) {
        const long long next = read_prime(tokens);
        if (differing_digits(prime, next) != 1) {
            tokens.reject(to_string(prime) + " to " + to_string(next) + " does not change exactly one digit");
        }
        prime = next;
    }
    if (prime != target) tokens.reject("the route ends at " + to_string(prime) + ", not " + to_string(target));
    return steps;
}

int main(int argc, char** argv) {
    if (argc < 4) checker::finish(Verdict::judge_error, "usage: prime_route INPUT OUTPUT ANSWER");
    Tokens input(argv[1], "input", Author::judge);
    Tokens output(argv[2], "output", Author::solution);
    Tokens answer(argv[3], "answer", Author::judge);

    const long long queries = input.integer("the number of pairs");
    for (long long query = 0; query < queries; ++query) {
        const long long start = read_prime(input);
        const long long target = read_prime(input);
        const long long fewest = read_route(answer, start, target);
        const long long steps = read_route(output, start, target);
        if (steps == fewest) continue;
        const std::string route = "the route from " + to_string(start) + " to " + to_string(target) + " takes ";
        if (steps > fewest) output.reject(route + to_string(steps) + " steps, but " + to_string(fewest) + " suffice");
        answer.reject(route + to_string(fewest) + " steps, but the output has a legal one of " + to_string(steps));
    }
    answer.expect_end();
    output.expect_end();
    checker::finish(Verdict::accepted, "every route is legal and shortest");
}
