// Works backwards from B, where there is never a choice: doubling leaves an even number, appending 1 an odd one.
'use strict';

// The count of numbers in the shortest chain from a to b, or -1.
function chainLength(a, b) {
    let length = 1;
    for (; b > a; length++) {
        if (b % 2 === 0) {
            b /= 2;
        } else if (b % 10 === 1) {
            b = Math.floor(b / 10);
        } else {
            return -1;
        }
    }
    return b === a ? length : -1;
}

const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').trim().split(/\s+/).map(Number);
console.log(String(chainLength(a, b)));
