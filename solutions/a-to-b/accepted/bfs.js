// A breadth-first search forwards from A. No number can be made in two ways, so nothing needs marking as visited.
'use strict';

// The count of numbers in the shortest chain from a to b, or -1.
function chainLength(a, b) {
    const queue = [{ value: a, length: 1 }];
    // Array.shift would move every element of a large queue at each step.
    for (let head = 0; head < queue.length; head++) {
        const { value, length } = queue[head];
        if (value === b) return length;
        for (const next of [value * 2, value * 10 + 1]) {
            if (next <= b) queue.push({ value: next, length: length + 1 });
        }
    }
    return -1;
}

const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').trim().split(/\s+/).map(Number);
console.log(String(chainLength(a, b)));
