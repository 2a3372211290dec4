//! Seeded property tests, which mutate a small corpus.
//!
//! | Variable | Meaning | Without it |
//! |---|---|---|
//! | `GLES_COMPUTE_FUZZ_SECONDS` | How long each test runs | 3,000 inputs |
//! | `GLES_COMPUTE_FUZZ_SEED` | Where its random numbers start | 0, or any in a timed run |

use fastrand::Rng;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

const QUICK_RUN: u64 = 3000;
const LONGEST_INPUT: usize = 2000;
/// What tends to upset any parser.
const AWKWARD: [&str; 12] = [
    "\n",
    "\r",
    "\t",
    " ",
    "\0",
    "é",
    "\u{feff}",
    "😀",
    "0",
    "-1",
    "4294967295",
    "99999999999999999999",
];

fn setting(name: &str) -> Option<u64> {
    let text = std::env::var(name).ok()?;
    Some(text.parse().unwrap_or_else(|_| panic!("{name} is {text:?}, not a whole number")))
}

fn span(random: &mut Rng, text: &str) -> std::ops::Range<usize> {
    let boundary =
        |at| (at..text.len()).find(|at| text.is_char_boundary(*at)).unwrap_or(text.len());
    let (start, longest) = (random.usize(..=text.len()), 1 << random.u8(..7));
    boundary(start)..boundary(start + random.usize(..=longest))
}

fn mutate(random: &mut Rng, text: &mut String, corpus: &[&str], words: &[&str]) {
    let (place, other) = (span(random, text), corpus[random.usize(..corpus.len())]);
    let piece = match random.u8(..10) {
        0 => String::new(),
        1 => text[place.clone()].repeat(random.usize(2..5)),
        2 => other[span(random, other)].to_owned(),
        3 => random.char(' '..='~').to_string(),
        4 => AWKWARD[random.usize(..AWKWARD.len())].to_owned(),
        _ => (0..random.u8(1..4)).map(|_| words[random.usize(..words.len())]).collect(),
    };
    let end = if piece.is_empty() || random.u8(..4) == 0 { place.end } else { place.start };
    text.replace_range(place.start..end, &piece);
}

/// Gives `check` the corpus and then mutations of it, made with `words`. It returns whether the
/// input was accepted, so that a run in which the parser turned everything away fails.
pub fn fuzz(corpus: &[&str], words: &[&str], check: impl Fn(&str) -> bool) {
    let seconds = setting("GLES_COMPUTE_FUZZ_SECONDS");
    let seed =
        setting("GLES_COMPUTE_FUZZ_SEED").or(seconds.map(|_| fastrand::u64(..))).unwrap_or(0);
    let run = |input: &str| {
        catch_unwind(AssertUnwindSafe(|| check(input)))
            .unwrap_or_else(|_| panic!("seed {seed} fails on {input:?}"))
    };
    corpus.iter().for_each(|input| _ = run(input));
    let (mut random, start) = (Rng::with_seed(seed), Instant::now());
    let (mut input, mut tried, mut accepted) = (String::new(), 0, 0);
    let mut was_accepted = false;
    while seconds.map_or(tried < QUICK_RUN, |seconds| start.elapsed().as_secs() < seconds) {
        // A refused input seldom mutates into a good one, so it is given up sooner.
        if input.len() > LONGEST_INPUT || random.u8(..4) < if was_accepted { 1 } else { 3 } {
            input = corpus[random.usize(..corpus.len())].to_owned();
        }
        mutate(&mut random, &mut input, corpus, words);
        was_accepted = run(&input);
        accepted += u64::from(was_accepted);
        tried += 1;
    }
    println!("seed {seed}: {tried} inputs, {accepted} accepted");
    assert!(accepted * 50 > tried, "the mutations hardly get past the parser's first check");
}

/// Runs `case` with one seed after another: `quick` times, or for as long as the variables say.
#[allow(dead_code, reason = "not every suite uses it")]
pub fn each_seed(quick: u64, mut case: impl FnMut(&mut Rng)) {
    let seconds = setting("GLES_COMPUTE_FUZZ_SECONDS");
    let first = setting("GLES_COMPUTE_FUZZ_SEED")
        .or(seconds.map(|_| fastrand::u32(..).into()))
        .unwrap_or(0);
    let (start, mut tried) = (Instant::now(), 0);
    while seconds.map_or(tried < quick, |seconds| start.elapsed().as_secs() < seconds) {
        let seed = first.wrapping_add(tried);
        catch_unwind(AssertUnwindSafe(|| case(&mut Rng::with_seed(seed))))
            .unwrap_or_else(|_| panic!("seed {seed} fails"));
        tried += 1;
    }
    println!("seed {first}: {tried} cases");
}
