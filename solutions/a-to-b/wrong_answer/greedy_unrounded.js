// Wrong on purpose: `b / 10` keeps its fraction in JavaScript. The smallest input that shows it is "1 11".
'use strict';

function chainLength(a, b) {
    let length = 1;
    for (; b > a; length++) {
        if (b % 2 === 0) {
            b /= 2;
        } else if (b % 10 === 1) {
            b = b / 10;
        } else {
            return -1;
        }
    }
    return b === a ? length : -1;
}

const [a, b] = require('fs').readFileSync('/dev/stdin', 'utf8').trim().split(/\s+/).map(Number);
console.log(String(chainLength(a, b)));
