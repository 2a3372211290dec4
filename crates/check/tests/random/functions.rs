//! Each row of `functions.txt`, at random sizes and on random operands.

use crate::fuzz::each_seed;
use crate::{INVOCATIONS, pick, run_on_both};
use fastrand::Rng;
use std::fmt::Write;
use std::ops::Range;

/// A type from the table, such as `ivec1` or `mat2x3`.
#[derive(Clone, Copy)]
struct Type {
    /// `v` or `m` for floats, and otherwise `i`, `u` or `b`.
    letter: char,
    columns: usize,
    rows: usize,
}

impl Type {
    fn named(name: &str) -> Self {
        let sizes: Vec<_> = name.chars().filter_map(|it| it.to_digit(10)).collect();
        let columns = if sizes.len() == 2 { sizes[0] as usize } else { 1 };
        Self {
            letter: name.chars().next().unwrap(),
            columns,
            rows: sizes[sizes.len() - 1] as usize,
        }
    }

    fn is_float(self) -> bool {
        matches!(self.letter, 'v' | 'm')
    }

    fn draw(self, random: &mut Rng, range: &Option<Range<f64>>) -> u32 {
        const INTEGERS: [u32; 8] = [0, 1, 2, 31, 1 << 16, i32::MAX as u32, 1 << 31, u32::MAX];
        const FLOATS: [f32; 8] = [0.0, 0.5, 1.0, 1.5, 2.5, 255.0, 8388607.5, 16777216.0];
        let (is_special, sign) = (random.u8(..4) == 0, pick(random, &[1.0, -1.0]));
        match range {
            _ if self.letter == 'b' => random.u32(..2),
            Some(Range { start, end }) => {
                let number = start + random.f64() * (end - start);
                // Whole numbers make operands equal, and so reach the edge of each comparison.
                let number = if is_special { number.floor().max(*start) } else { number };
                if self.is_float() {
                    (number as f32).to_bits()
                } else {
                    number.floor() as i64 as u32
                }
            }
            None if self.is_float() && is_special => (sign * pick(random, &FLOATS)).to_bits(),
            None if self.is_float() => (sign * (random.f32() * 40.0 - 20.0).exp2()).to_bits(),
            None if is_special => pick(random, &INTEGERS),
            None => random.u32(..) >> pick(random, &[0, 0, 8, 24]),
        }
    }

    fn number(self, bits: u32) -> f64 {
        match self.letter {
            _ if self.is_float() => f32::from_bits(bits).into(),
            'i' => bits.cast_signed().into(),
            _ => bits.into(),
        }
    }
}

/// A row of the table with its letters replaced.
struct Case {
    row: String,
    result: Type,
    /// Each operand's type and first column in `In`.
    operands: Vec<(Type, usize)>,
    /// The result's first column in `Out`.
    first: usize,
    ulps: f64,
    absolute: f64,
}

/// A kernel that is being written. Its buffers hold one `uvec4` for each column and invocation.
#[derive(Default)]
struct Kernel {
    body: String,
    input: Vec<u32>,
    output_columns: usize,
    cases: Vec<Case>,
}

const COLUMN_WORDS: usize = 4 * INVOCATIONS;

impl Kernel {
    /// Adds an operand to `In`, and gives the GLSL that loads it.
    fn load(&mut self, random: &mut Rng, ty: Type, range: &Option<Range<f64>>) -> String {
        let column = |_| {
            let words = format!("inputs[{}][i]", self.input.len() / COLUMN_WORDS);
            self.input.extend((0..COLUMN_WORDS).map(|_| ty.draw(random, range)));
            let vector = if ty.is_float() { format!("uintBitsToFloat({words})") } else { words };
            format!("{vector}.{}", &"xyzw"[..ty.rows])
        };
        (0..ty.columns).map(column).collect::<Vec<_>>().join(", ")
    }

    fn add(&mut self, random: &mut Rng, row: String) {
        let fields: Vec<_> = row.split("; ").collect();
        let mut operands = Vec::new();
        self.body += "{\n";
        for (name, operand) in ('a'..).zip(fields[2].split(", ")) {
            let (type_name, range) = operand.split_once(' ').unwrap_or((operand, ""));
            let range = range.split_once("..").map(|(a, b)| a.parse().unwrap()..b.parse().unwrap());
            let ty = Type::named(type_name);
            operands.push((ty, self.input.len() / COLUMN_WORDS));
            let loaded = self.load(random, ty, &range);
            _ = writeln!(self.body, "{type_name} {name} = {type_name}({loaded});");
        }
        let (result, first) = (Type::named(fields[0]), self.output_columns);
        _ = writeln!(self.body, "{} r = {};", fields[0], fields[1]);
        for column in 0..result.columns {
            let value = if result.columns == 1 { "r".into() } else { format!("r[{column}]") };
            let cast = if result.is_float() { "floatBitsToUint" } else { "" };
            let (at, rows) = (first + column, result.rows);
            let parts = &"xyzw"[..rows];
            _ = writeln!(self.body, "outputs[{at}][i].{parts} = uvec{rows}({cast}({value}));");
        }
        self.body += "}\n";
        self.output_columns += result.columns;
        let tolerance = fields.get(3).unwrap_or(&"");
        let (ulps, absolute) = tolerance.split_once("ulp").unwrap_or(("", tolerance));
        let [ulps, absolute] =
            [ulps, absolute].map(|it| format!("0{}", it.trim()).parse().unwrap());
        self.cases.push(Case { row, result, operands, first, ulps, absolute });
    }

    /// Runs it, and describes the first result of each case on which the two disagree.
    fn disagreements(&self) -> Vec<String> {
        let text = format!(
            "#define vec1 float\n#define ivec1 int\n#define uvec1 uint\n#define bvec1 bool
             layout(local_size_x = 16) in;
             layout(std430) readonly buffer In {{ uvec4 inputs[][{INVOCATIONS}]; }};
             layout(std430, binding = 1) buffer Out {{ uvec4 outputs[][{INVOCATIONS}]; }};
             void main() {{ uint i = gl_GlobalInvocationID.x;\n{}}}",
            self.body
        );
        let outputs = run_on_both(&text, &self.input, self.output_columns * COLUMN_WORDS);
        let value = |words: &[u32], (ty, first): (Type, usize), invocation: usize| -> Vec<f64> {
            let columns = words.chunks(COLUMN_WORDS).skip(first).take(ty.columns);
            let words = columns.flat_map(|column| &column[invocation * 4..][..ty.rows]);
            words.map(|bits| ty.number(*bits)).collect()
        };
        let disagreement = |case: &Case, invocation| {
            let [ours, theirs] =
                outputs.each_ref().map(|it| value(it, (case.result, case.first), invocation));
            let agrees = ours.iter().zip(&theirs).all(|(ours, theirs)| {
                let size = ours.abs().max(theirs.abs()) as f32;
                let ulp = f64::from(size.next_up() - size);
                (ours - theirs).abs() <= case.ulps * ulp + case.absolute
            });
            let operands = case.operands.iter().map(|it| value(&self.input, *it, invocation));
            let (row, operands) = (&case.row, operands.collect::<Vec<_>>());
            (!agrees).then(|| {
                format!("{row}\n  of {operands:?}\n  is {ours:?}\n  but {theirs:?} on the driver")
            })
        };
        let first = |case| (0..INVOCATIONS).find_map(|invocation| disagreement(case, invocation));
        self.cases.iter().filter_map(first).collect()
    }
}

/// A row once for each scalar type that it allows, with random sizes.
fn instances(random: &mut Rng, row: &str) -> Vec<String> {
    let has =
        |letter| ['N', 'R', '1', '4'].iter().any(|size| row.contains(&format!("{letter}{size}")));
    let (letter, vectors) = match (has('A'), has('T')) {
        (true, _) => ('A', &["vec", "ivec", "uvec"][..]),
        (_, true) => ('T', &["ivec", "uvec"][..]),
        _ => (' ', &[" "][..]),
    };
    let instance = |vector: &&str| {
        let sizes =
            [('N', 1), ('C', 2), ('R', 2), ('K', 2)].map(|(it, least)| (it, random.u8(least..=4)));
        let word = |word: &str| {
            if !["A", "T", "vec", "ivec", "uvec", "bvec", "matC", "matR", "matK"]
                .iter()
                .any(|it| word.starts_with(it))
            {
                return word.to_owned();
            }
            let sized = sizes
                .iter()
                .fold(word.to_owned(), |it, (name, size)| it.replace(*name, &size.to_string()));
            sized.replace(letter, vector)
        };
        row.split_inclusive(|it: char| !it.is_alphanumeric()).map(word).collect()
    };
    vectors.iter().map(instance).collect()
}

#[test]
fn every_operator_and_function_agrees_with_the_driver() {
    let table = include_str!("functions.txt").lines();
    let rows: Vec<_> = table.filter(|row| !row.is_empty() && !row.starts_with('#')).collect();
    each_seed(1, |random| {
        let mut all: Vec<_> = rows.iter().flat_map(|row| instances(random, row)).collect();
        random.shuffle(&mut all);
        let mut disagreements = Vec::new();
        // The driver's time to compile grows faster than a kernel's length.
        for some in all.chunks(8) {
            let mut kernel = Kernel::default();
            some.iter().for_each(|row| kernel.add(random, row.clone()));
            disagreements.extend(kernel.disagreements());
        }
        assert!(disagreements.is_empty(), "{}", disagreements.join("\n"));
    });
}
