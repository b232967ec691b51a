"""One program for each language. It reads a mode: 1 crashes, 2 hoards memory, 3 recurses deeply, 4 makes much garbage.
Unless it dies, it then prints 100000."""

C = r"""
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
int (*volatile again)(int);
int depth(int n) { volatile char pad[200] = {1}; return n ? again(n - 1) + pad[0] : 0; }
char *volatile kept;
int main(void) {
    int mode;
    again = depth;
    if (scanf("%d", &mode) != 1 || mode == 1) abort();
    for (int i = 0; (mode == 2 || mode == 4) && i < 600; i++) {
        kept = (char *)malloc(1 << 20);
        memset(kept, 1, 1 << 20);
        if (mode == 4) free(kept);
    }
    printf("%d\n", mode == 3 ? depth(100000) : 100000);
}
"""

PYTHON = """
import sys
sys.setrecursionlimit(10 ** 6)
def depth(n):
    return depth(n - 1) + 1 if n else 0
mode, kept = int(input()), []
assert mode != 1
for i in range(600 if mode in (2, 4) else 0):
    kept.append([i] * (1 << 17))
    if mode == 4:
        kept.clear()
print(depth(100000) if mode == 3 else 100000)
"""

JAVASCRIPT = """
const mode = Number(require("fs").readFileSync("/dev/stdin", "utf8"));
const depth = (n) => (n ? depth(n - 1) + 1 : 0);
if (mode === 1) throw new Error("no");
let kept = [];
for (let i = 0; (mode === 2 || mode === 4) && i < 600; i++) {
  kept.push(new Array(1 << 17).fill(0.5));
  if (mode === 4) kept = [];
}
console.log(mode === 3 ? depth(100000) : 100000);
"""

JAVA = """
package course.week;
import java.util.*;
// public class Decoy { void main( }
class Helper { static int depth(int n) { return n == 0 ? 0 : depth(n - 1) + 1; } }
public class Homework {
    static String brace = "}";
    public static void main(String[] args) {
        int mode = new Scanner(System.in).nextInt();
        if (mode == 1) throw new IllegalStateException();
        List<long[]> kept = new ArrayList<>();
        for (int i = 0; (mode == 2 || mode == 4) && i < 600; i++) {
            kept.add(new long[1 << 17]);
            if (mode == 4) kept.clear();
        }
        System.out.println(mode == 3 ? Helper.depth(100000) : 100000);
    }
}
"""

KOTLIN = """
fun depth(n: Int): Int = if (n == 0) 0 else depth(n - 1) + 1
fun main() {
    val mode = readLine()!!.trim().toInt()
    check(mode != 1)
    val kept = ArrayList<LongArray>()
    if (mode == 2 || mode == 4) repeat(600) { kept.add(LongArray(1 shl 17)); if (mode == 4) kept.clear() }
    println(if (mode == 3) depth(100000) else 100000)
}
"""

RUST = """
fn depth(n: u32) -> u32 {
    let pad = [1u8; 200];
    if n == 0 { 0 } else { depth(n - 1) + unsafe { std::ptr::read_volatile(&pad) }[7] as u32 }
}
fn main() {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line).unwrap();
    let mode: u32 = line.trim().parse().unwrap();
    assert!(mode != 1);
    let mut kept = Vec::new();
    for _ in 0..(if mode == 2 || mode == 4 { 600 } else { 0 }) {
        kept.push(vec![1u8; 1 << 20]);
        if mode == 4 { kept.clear(); }
    }
    println!("{}", if mode == 3 { depth(100000) } else { 100000 + kept.len() as u32 });
}
"""

GO = """
package main
import ("bytes"; "fmt")
func depth(n int) int { if n == 0 { return 0 }; return depth(n-1) + 1 }
var kept [][]byte
func main() {
    var mode int
    fmt.Scan(&mode)
    if mode == 1 { panic("no") }
    for i := 0; (mode == 2 || mode == 4) && i < 600; i++ {
        kept = append(kept, bytes.Repeat([]byte{1}, 1<<20))
        if mode == 4 { kept = nil }
    }
    if mode == 3 { fmt.Println(depth(100000)) } else { fmt.Println(100000) }
}
"""

CSHARP = """
using System;
using System.Collections.Generic;
class Homework {
    static int Depth(int n) { return n == 0 ? 0 : Depth(n - 1) + 1; }
    static void Main() {
        int mode = int.Parse(Console.ReadLine());
        if (mode == 1) throw new InvalidOperationException();
        var kept = new List<byte[]>();
        for (int i = 0; (mode == 2 || mode == 4) && i < 600; i++) {
            var block = new byte[1 << 20];
            for (int j = 0; j < block.Length; j += 1024) block[j] = 1;
            kept.Add(block);
            if (mode == 4) kept.Clear();
        }
        Console.WriteLine(mode == 3 ? Depth(100000) : 100000);
    }
}
"""

PASCAL = """
uses math;
var mode, i: longint; block: pointer;
function depth(n: longint): longint;
var pad: array[0..199] of byte;
begin
  fillchar(pad, 200, 1);
  if n = 0 then depth := 0 else depth := depth(n - 1) + pad[n mod 200]
end;
begin
  readln(mode);
  if mode = 1 then writeln(10 div (mode - 1));
  if (mode = 2) or (mode = 4) then for i := 1 to 600 do begin
    getmem(block, 1 shl 20);
    fillchar(block^, 1 shl 20, 1);
    if mode = 4 then freemem(block)
  end;
  if mode = 3 then writeln(depth(100000)) else writeln(max(1, 100000))
end.
"""
