//! Random programs with branches, loops, calls, composites, barriers and atomics. All their
//! arithmetic is exact and defined, so the two must give the same words.

use crate::fuzz::each_seed;
use crate::{INVOCATIONS, pick, run_on_both};
use fastrand::Rng;

const FUNCTIONS: usize = 2;

const DECLARATIONS: &str = "layout(local_size_x = 16) in;
layout(std430) readonly buffer In { uint inputs[]; };
layout(std430, binding = 1) buffer Out { uint totals[8]; uint outputs[]; };
struct Pair { uint key; uvec2 values[2]; };
const uint TABLE[4] = uint[](3u, 141u, 59u, 2653u);
shared uint tile[16], tallies[8];
uint g;
uint bump() { return ++g; }
uint fold(uvec4 v) { return ((v.x * 31u + v.y) * 31u + v.z) * 31u + v.w; }
uint fold(Pair p) { return p.key * 17u + fold(uvec4(p.values[0], p.values[1])); }
";

/// Every function has the same variables, which it makes from `a`, `b` and `p`.
const LOCALS: &str = "uint c = a ^ 5u; uvec4 v = uvec4(a, b, 7u, a + b); bool flag = a < b;
uint grid[2][2] = uint[2][2](uint[](a, 1u), uint[](2u, b)); Pair q = p; mat2 m = mat2(a & 7u);
";
const SUMMARY: &str = "fold(uvec4(a, b, c, fold(v))) + fold(p) * 3u + fold(q) * 5u + uint(flag)
+ fold(uvec4(grid[0][0], grid[0][1], grid[1][0], grid[1][1])) * 7u + fold(uvec4(vec4(m)))";

// A grammar. `$e` is an expression, `$t` a test, `$p` a place that holds a `uint`, `$v` a `uvec4`,
// `$i` an index below 2, `$b` a block, `$l` a loop's body, `$n` a new name and `$o` the last one.
// GLSL does not order the operands of an operator, so only a test on its own has a side effect.
const SIMPLE: &[&str] =
    &["a", "b", "c", "g", "v.x", "v.w", "p.key", "q.key", "1u", "6u", "0x9e3779b9u"];
const PLACES: &[&str] = &[
    "a",
    "b",
    "c",
    "g",
    "v.y",
    "v[$e & 3u]",
    "v.wzx.y",
    "v.zx[$i]",
    "grid[$i][$i]",
    "p.key",
    "p.values[$i].x",
    "q.values[$i][$i]",
];
const EXPRESSIONS: &[&str] = &[
    "($e + $e)",
    "($e - $e)",
    "($e * $e)",
    "($e ^ $e)",
    "($e >> ($e & 31u))",
    "($e % ($e | 1u))",
    "($t ? $e : $e)",
    "uint($t)",
    "$p",
    "$p",
    "$p",
    "$v[$e & 3u]",
    "TABLE[$e & 3u]",
    "min($e, $e)",
    "uint(m[$i][$i])",
    "uint[]($e, $e)[$i]",
    "($t ? p : q).values[$i].y",
    "inputs[$e & 63u]",
    "uint(int($e) >> 3)",
    "uint(grid[$i].length())",
];
const VECTORS: &[&str] = &[
    "v",
    "v.wzyx",
    "uvec4($e)",
    "uvec4(p.values[$i], $e, $e)",
    "($v + $e)",
    "($v * $v)",
    "mix($v, $v, lessThan($v, $v))",
    "($t ? $v : $v)",
];
const TESTS: &[&str] = &[
    "flag",
    "($e < $e)",
    "(($e & 1u) == 0u)",
    "(($e & 3u) != 0u)",
    "($t && $t)",
    "($t || $t)",
    "($t ^^ $t)",
    "!$t",
    "(p == q)",
    "(grid[0] != grid[1])",
    "any(lessThan($v, $v))",
];
const SIMPLE_STATEMENTS: &[&str] = &[
    "$p = $e;",
    "$p += $e;",
    "$p ^= $e;",
    "$p++;",
    "v = $v;",
    "v.zx = $v.xy;",
    "v.yzw += v.xyz;",
    "v = v.yzwx;",
    "q = p;",
    "p = Pair($e, q.values);",
    "q.values = uvec2[](q.values[1], q.values[0]);",
    "grid[$i] = grid[$i];",
    "flag = $t;",
    "m[$i] = vec2($v.xy & 15u);",
    "m = transpose(m);",
    "m = mat2(mod(m * m[0], 16.0), m[1]);",
    "c = a++;",
    "a = b = $e;",
    "c = (a = $e, a + b);",
    "{ uint old = a; a = b; b = old + c; }",
    "{ uvec2 fresh; fresh.y = $e; fresh.x = a; p.values[1] = fresh; }",
    "flag = $t && bump() > 9u;",
    "flag = $t || (c++ & 1u) == 0u;",
    "a = $t ? bump() : --c;",
    "atomicAdd(totals[0], $e);",
    "atomicXor(totals[1], $e);",
    "atomicMax(totals[2], $e);",
    "atomicOr(tallies[0], 1u << ($e & 31u));",
    "atomicAdd(tallies[1u + $i], $e);",
    "atomicMin(tallies[3], $e);",
    "atomicAnd(tallies[4], ~(1u << ($e & 31u)));",
    "c = atomicExchange(outputs[gl_GlobalInvocationID.x], $e);",
    "b = atomicCompSwap(outputs[gl_GlobalInvocationID.x], $e & 1u, $e);",
];
const COMPOUND_STATEMENTS: &[&str] = &[
    "if ($t) $b",
    "if ($t) $b else $b",
    "for (uint $n = $e & 3u; $o < 4u; $o++) { c += $o; $l }",
    "{ uint $n = $e & 3u; while ($o-- > 0u) $l }",
    "{ int $n = 0; do $l while (++$o < 3 && $t); }",
    "switch ($e & 3u) { case 0u: $b case 2u: $b break; default: $b if ($t) break; case 1u: $b }",
];

struct Writer<'a> {
    random: &'a mut Rng,
    /// How many functions can be called from here. `main` can call them all.
    callable: usize,
    in_loop: bool,
    names: u32,
}

impl Writer<'_> {
    /// Replaces each symbol of a rule, with rules of `depth` more levels at most.
    fn expand(&mut self, rule: &str, depth: u32) -> String {
        let mut pieces = rule.split('$');
        let (mut out, mut name) = (pieces.next().unwrap().to_owned(), String::new());
        for piece in pieces {
            let (symbol, rest) = piece.split_at(1);
            if symbol == "n" {
                self.names += 1;
                name = format!("n{}", self.names);
            }
            out += &match symbol {
                "n" | "o" => name.clone(),
                "b" => self.block(depth, self.in_loop),
                "l" => self.block(depth, true),
                _ => self.value(symbol, depth.min(2)),
            };
            out += rest;
        }
        out
    }

    fn value(&mut self, symbol: &str, depth: u32) -> String {
        let rules = match (symbol, depth) {
            ("e", 0) => SIMPLE,
            ("e", _) => EXPRESSIONS,
            ("t", 0) => &TESTS[..4],
            ("t", _) => TESTS,
            ("v", 0) => &VECTORS[..3],
            ("v", _) => VECTORS,
            ("p", _) => PLACES,
            _ => &["0u", "1u", "($e & 1u)"],
        };
        let rule = pick(self.random, rules);
        self.expand(rule, depth.saturating_sub(1))
    }

    fn block(&mut self, depth: u32, in_loop: bool) -> String {
        let outer = std::mem::replace(&mut self.in_loop, in_loop);
        let statements: String = (0..self.random.u8(1..3)).map(|_| self.statement(depth)).collect();
        self.in_loop = outer;
        format!("{{\n{statements}}}")
    }

    fn statement(&mut self, depth: u32) -> String {
        let rule = match self.random.u8(..12) {
            0..4 if depth > 0 => {
                let rule = pick(self.random, COMPOUND_STATEMENTS);
                return self.expand(rule, depth - 1) + "\n";
            }
            4 | 5 if self.in_loop => {
                pick(self.random, &["if ($t) break;", "if ($t) continue;"]).into()
            }
            6 if self.callable < FUNCTIONS => "if ($t) { result = a; return $e; }".into(),
            7 if self.callable > 0 => {
                let places =
                    pick(self.random, &["a, q, v.z", "v[b & 3u], p, c", "grid[1][0], q, b"]);
                format!(
                    "{{ uint got = f{}($e, {places}); c ^= got; }}",
                    self.random.usize(..self.callable)
                )
            }
            _ => pick(self.random, SIMPLE_STATEMENTS).to_owned(),
        };
        self.expand(&rule, 2) + "\n"
    }

    fn statements(&mut self, count: usize) -> String {
        (0..count).map(|_| self.statement(2)).collect()
    }
}

pub fn program(random: &mut Rng) -> String {
    let mut writer = Writer { random, callable: 0, in_loop: false, names: 0 };
    let mut text = DECLARATIONS.to_owned();
    for index in 0..FUNCTIONS {
        let body = writer.statements(3);
        text += &format!(
            "uint f{index}(uint a, inout uint b, inout Pair p, out uint result) {{
             {LOCALS}{body}result = c;\nreturn {SUMMARY};\n}}\n"
        );
        writer.callable += 1;
    }
    let [first, second] = [4, 3].map(|count| writer.statements(count));
    text + &format!(
        "void main() {{
         uint i = gl_GlobalInvocationID.x, t = gl_LocalInvocationIndex, a = inputs[i], b = inputs[63u - i];
         Pair p = Pair(i, uvec2[](uvec2(a, t), uvec2(b >> 9)));
         g = t;
         {LOCALS}
         if (t < 8u) tallies[t] = 0xfff0fff0u;
         barrier();
         {first}
         tile[t] = f1(a, b, p, c);
         barrier();
         a += tile[c & 15u];
         {second}
         barrier();
         outputs[i] += {SUMMARY} + g * 11u + tallies[t & 7u];
         }}"
    )
}

#[test]
fn random_programs_agree_with_the_driver() {
    each_seed(12, |random| {
        let text = program(random);
        let input: Vec<_> = (0..INVOCATIONS).map(|_| random.u32(..) >> random.u8(..32)).collect();
        let [ours, theirs] = run_on_both(&text, &input, 8 + INVOCATIONS);
        assert!(ours.iter().any(|word| *word != 0), "nothing was written by\n{text}");
        assert_eq!(ours, theirs, "{text}");
    });
}
