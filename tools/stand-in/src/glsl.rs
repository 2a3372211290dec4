//! Reads shader text as a strict compiler would, and rewrites it so that Mesa agrees.

use crate::api::*;
use crate::faults::Quirk;
use crate::profile::Profile;
use crate::state::Driver;

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    text.split(|c| !is_word(c)).filter(|word| !word.is_empty())
}

/// Whether the block or image `name` is declared `readonly` wherever it is declared.
pub fn is_readonly(text: &str, name: &str) -> bool {
    let declares = |head: &&str| {
        words(head).any(|word| matches!(word, "buffer" | "uniform"))
            && words(head).any(|word| word == name)
    };
    let mut heads = text.split([';', '{', '}']).filter(declares).peekable();
    heads.peek().is_some() && heads.all(|head| words(head).any(|word| word == "readonly"))
}

/// Cuts `text` after each `.length()`, and tells which pieces end in that of a run-time-sized array.
fn split_after_lengths(text: &str) -> Vec<(&str, bool)> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    let without_blanks: String = text.split_whitespace().collect();
    for (at, bracket) in text.match_indices(')') {
        let piece = &text[start..at + bracket.len()];
        let before_call = ["(", "length", "."]
            .iter()
            .try_fold(&text[start..at], |before, end| before.trim_end().strip_suffix(end));
        if let Some(array) = before_call.and_then(|before| words(before).next_back()) {
            pieces.push((piece, without_blanks.contains(&format!("{array}[];"))));
            start += piece.len();
        }
    }
    pieces.push((&text[start..], false));
    pieces
}

fn with_lengths_miscounted(text: &str) -> String {
    let pieces = split_after_lengths(text).into_iter();
    pieces.flat_map(|(piece, is_run_time)| [piece, if is_run_time { " + 1" } else { "" }]).collect()
}

/// Whether the text has shared memory, and a `barrier()` with no barrier for that in front.
pub fn has_bare_barrier(text: &str) -> bool {
    let is_bare = |(before, word)| word == "barrier" && before != "memoryBarrierShared";
    words(text).any(|word| word == "shared") && words(text).zip(words(text).skip(1)).any(is_bare)
}

fn objection(driver: &Driver, text: &str) -> Option<&'static str> {
    let is_readonly_block =
        |head| ["readonly", "buffer"].iter().all(|one| words(head).any(|word| word == *one));
    Some(if !text.starts_with("#version") {
        "the version directive must come first"
    } else if !text.is_ascii() {
        "a character is not ASCII"
    } else if text.lines().any(|line| line.starts_with("#line") && line.contains('"')) {
        "a line directive takes numbers"
    } else if text.starts_with("#version 320") && driver.profile.version() < (3, 2) {
        "version 320 is not supported"
    } else if driver.quirks.contains(&Quirk::RejectsReadonlyBlocks)
        && text.split([';', '{']).any(is_readonly_block)
    {
        "unexpected qualifier on a block"
    } else if driver.quirks.contains(&Quirk::RejectsRunTimeLengths)
        && split_after_lengths(text).iter().any(|(_, is_run_time)| *is_run_time)
    {
        "length of an unsized array"
    } else {
        return None;
    })
}

/// Renames the extensions that the device lacks to ones that Mesa lacks.
fn without_unlisted_extensions(profile: &Profile, text: &str) -> String {
    let pieces = text.split_inclusive(|c| !is_word(c)).map(|piece| {
        let word = piece.trim_end_matches(|c| !is_word(c));
        let is_extension = word.starts_with("GL_") && word.contains(char::is_lowercase);
        let is_absent = is_extension && !profile.has(word);
        if is_absent { piece.replacen("GL_", "GL_ABSENT_", 1) } else { piece.to_owned() }
    });
    pieces.collect()
}

/// The bytes of `shared TYPE name[..]`, as a constant expression. A struct counts as one scalar.
fn shared_size(declaration: &str) -> Option<String> {
    let (head, dimensions) = declaration.split_once('[')?;
    let mut names = words(head).rev();
    let (name, ty) = (names.next()?, names.next()?);
    let scalars = ty.split_once("vec").and_then(|(_, n)| n.parse().ok()).unwrap_or(1);
    let is_nested = dimensions.contains("][");
    let inner = if is_nested { format!("{name}[0].length()") } else { "1".to_owned() };
    Some(format!("{} * {name}.length() * {inner}", 4 * scalars))
}

/// No query gives a kernel's shared memory, so Mesa's compiler is made to add it up.
fn with_shared_memory_checked(profile: &Profile, text: &str) -> String {
    let most = profile.limit(GL_MAX_COMPUTE_SHARED_MEMORY_SIZE, 0);
    let (mut total, mut depth) = ("0".to_owned(), 0);
    let lines = text.lines().enumerate().map(|(number, line)| {
        let code = line.trim();
        depth += i32::from(code.starts_with("#if")) - i32::from(code.starts_with("#endif"));
        let declaration = code.strip_prefix("shared ").and_then(|rest| rest.split_once(';'));
        let Some((size, rest)) =
            declaration.and_then(|(one, rest)| Some((shared_size(one)?, rest)))
        else {
            return format!("{line}\n");
        };
        let sum = format!("{total} + {size}");
        // A branch may not be taken, so what it declares cannot be named later.
        if depth == 0 {
            total.clone_from(&sum);
        }
        // Over the limit, the arrays differ in size, and the message has their type's name.
        let ty = format!("too_much_shared_memory_{number}");
        let check = format!(
            "struct {ty} {{ int x; }}; const {ty} {ty}s[{sum} <= {most} ? 1 : 2] = {ty}[1]({ty}(0));"
        );
        format!("{} {check}{rest}\n", &code[..code.len() - rest.len()])
    });
    lines.collect()
}

/// The text that makes Mesa do what the device would do with `text`.
pub fn for_mesa(driver: &Driver, text: &str) -> String {
    match objection(driver, text) {
        Some(why) => format!("#version 310 es\n#error {why}\n"),
        None => {
            let mut text = without_unlisted_extensions(&driver.profile, text);
            if driver.quirks.contains(&Quirk::MiscountsRunTimeLengths) {
                text = with_lengths_miscounted(&text);
            }
            with_shared_memory_checked(&driver.profile, &text)
        }
    }
}
