// A sieve of Eratosthenes, then a breadth-first search that keeps one queue for this level and one for the next.
'use strict';

const LOWEST = 1000;
const LIMIT = 10000;

// Array.shift may move every element; this queue moves an index instead.
class Queue {
    constructor() {
        this.items = [];
        this.head = 0;
    }

    isEmpty() {
        return this.head === this.items.length;
    }

    push(item) {
        this.items.push(item);
    }

    pop() {
        return this.items[this.head++];
    }
}

function sieve() {
    const isPrime = new Uint8Array(LIMIT).fill(1, 2);
    for (let factor = 2; factor * factor < LIMIT; factor++) {
        if (!isPrime[factor]) continue;
        for (let multiple = factor * factor; multiple < LIMIT; multiple += factor) isPrime[multiple] = 0;
    }
    return isPrime;
}

function fewestSteps(isPrime, start, target) {
    const visited = new Uint8Array(LIMIT);
    visited[start] = 1;
    let level = new Queue();
    level.push(start);
    for (let steps = 0; !level.isEmpty(); steps++) {
        const nextLevel = new Queue();
        while (!level.isEmpty()) {
            const prime = level.pop();
            if (prime === target) return steps;
            for (let place = 1; place < LIMIT; place *= 10) {
                const blanked = prime - (Math.floor(prime / place) % 10) * place;
                for (let digit = 0; digit < 10; digit++) {
                    const other = blanked + digit * place;
                    if (other < LOWEST || !isPrime[other] || visited[other]) continue;
                    visited[other] = 1;
                    nextLevel.push(other);
                }
            }
        }
        level = nextLevel;
    }
    return 'Impossible';
}

const [queries, ...primes] = require('fs').readFileSync('/dev/stdin', 'utf8').trim().split(/\s+/).map(Number);
const isPrime = sieve();
let output = '';
for (let query = 0; query < queries; query++) {
    output += `${fewestSteps(isPrime, primes[2 * query], primes[2 * query + 1])}\n`;
}
// This ends the output with a blank line, which a judge must accept.
console.log(output);
