//! Finds what may keep a kernel safe: its barriers, its conditions, and its clamps of integers.

use regex_lite::Regex;
use std::ops::Range;
use std::sync::LazyLock;

/// A piece of a kernel's text, and what stands there once the guard is taken out.
#[derive(Debug)]
pub struct Guard {
    pub span: Range<usize>,
    pub without: String,
}

impl Guard {
    pub fn taken_out_of(&self, text: &str) -> String {
        [&text[..self.span.start], &self.without, &text[self.span.end..]].concat()
    }
}

/// The guards of a kernel that has no comments.
pub fn guards(text: &str) -> Vec<Guard> {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        let calls = r"\b(barrier|group_synchronize|min|max|clamp)\(";
        Regex::new(&format!(r"{calls}|\b(if|for) \(|\b(return) ((?:[^;?(]|\(\))*) \?")).unwrap()
    });
    let mut found = Vec::new();
    let mut from = 0;
    while let Some(start) = START.captures_at(text, from) {
        let word = start.iter().skip(1).flatten().next().unwrap();
        from = word.end();
        if let Some(choice) = start.get(4) {
            found.extend(terms(text, choice.range(), true));
            continue;
        }
        let inside = parenthesized(text, start.get(0).unwrap().end());
        let (call, rest) = (word.start()..inside.end + 1, text[inside.end + 1..].trim_start());
        match word.as_str() {
            "if" => {
                let leaves = rest.starts_with("return") || rest.starts_with("continue");
                found.extend(terms(text, inside, !leaves));
            }
            // A loop with one term would never end without it, which shows nothing.
            "for" => match terms(text, split(text, inside, ";").remove(1), true) {
                terms if terms.len() > 1 => found.extend(terms),
                _ => {}
            },
            "min" | "max" | "clamp" => {
                let first = split(text, inside.clone(), ",").remove(0);
                if !has_float_literal(&text[first.end..inside.end]) {
                    found.push(Guard { span: call, without: format!("({})", &text[first]) });
                }
            }
            "barrier" | "group_synchronize" if rest.starts_with(';') => {
                found.push(Guard { span: call, without: String::new() });
            }
            _ => {}
        }
    }
    // A test of equality picks a case, and bounds nothing.
    found.retain(|guard| !["==", "!="].iter().any(|it| text[guard.span.clone()].contains(it)));
    found
}

/// Each term of a condition. `passes` is the value of the whole that lets the guarded code run.
fn terms(text: &str, condition: Range<usize>, passes: bool) -> Vec<Guard> {
    let (spans, neutral) = match ["||", "&&"].map(|it| split(text, condition.clone(), it)) {
        [any, _] if any.len() > 1 => (any, false),
        [_, all] if all.len() > 1 => (all, true),
        _ => (vec![condition], passes),
    };
    spans.into_iter().map(|span| Guard { span, without: neutral.to_string() }).collect()
}

fn has_float_literal(code: &str) -> bool {
    code.as_bytes().windows(2).any(|pair| pair[0].is_ascii_digit() && pair[1] == b'.')
}

/// The places from `start` on that are in no parentheses opened since.
fn outer_places(text: &str, start: usize) -> impl Iterator<Item = usize> {
    let mut depth = 0;
    (start..text.len()).filter(move |at| {
        let is_outer = depth == 0;
        depth += i32::from(text.as_bytes()[*at] == b'(') - i32::from(text.as_bytes()[*at] == b')');
        is_outer
    })
}

/// The text from `start`, which follows an opening parenthesis, up to the closing one.
fn parenthesized(text: &str, start: usize) -> Range<usize> {
    start..outer_places(text, start).find(|at| text[*at..].starts_with(')')).unwrap()
}

fn split(text: &str, whole: Range<usize>, separator: &str) -> Vec<Range<usize>> {
    let places = outer_places(text, whole.start).take_while(|at| *at < whole.end);
    let (mut parts, mut start) = (Vec::new(), whole.start);
    for at in places.filter(|at| text[*at..].starts_with(separator)) {
        parts.push(start..at);
        start = at + separator.len();
    }
    parts.push(start..whole.end);
    parts
}

#[test]
fn each_kind_of_guard_is_taken_out_alone() {
    let cases: &[(&str, &[&str])] = &[
        ("memoryBarrierShared(); barrier();", &["memoryBarrierShared(); ;"]),
        ("void group_synchronize() {}", &[]),
        ("if (i < n) f();", &["if (true) f();"]),
        (
            "if (f(a||b)||y >= h) return;",
            &["if (false||y >= h) return;", "if (f(a||b)||false) return;"],
        ),
        ("if (i == 0 &&is_in) f();", &["if (i == 0 &&true) f();"]),
        (
            "for (;a&&b;) for (;c;) f();",
            &["for (;true&&b;) for (;c;) f();", "for (;a&&true;) for (;c;) f();"],
        ),
        ("return i < n ? x[i] : 0u;", &["return true ? x[i] : 0u;"]),
        ("x[min(f(i, j) + 1, n)] = max(y, 0.0);", &["x[(f(i, j) + 1)] = max(y, 0.0);"]),
    ];
    for (text, expected) in cases {
        let mutants = Vec::from_iter(guards(text).iter().map(|guard| guard.taken_out_of(text)));
        assert_eq!(mutants, *expected);
    }
}
