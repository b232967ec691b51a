// Prints one input of prime-path: pairs SEED [KIND [COUNT]]. The header lists the kinds.
#include "../prime_pairs.hpp"

int main(int argc, char** argv) {
    generator::print_prime_pairs(argc, argv);
    return 0;
}
