//! Prints the public items in a rustdoc JSON file, one a line.

use regex_lite::Regex;
use std::collections::BTreeSet;
use std::error::Error;

/// What no program can rely on: a trait's absence, unstable traits, and the macros' plumbing.
const NO_PROMISE: &str =
    r"^impl.* !|::(Freeze|StructuralPartialEq|Drop) for |::(drop|as_value)\(|layout::Sealed for ";
/// Module paths that are private, the standard library's, or the crate's name, and so may move.
const LOOSE_PATH: &str = r"\b(core|alloc|std)::([a-z_]+::)+|\bgles_compute_[a-z_:]+::sealed::|\bgles_compute::(((compute|source|gl::plain|types::(count|layout|parameter))::)([a-z_]+::)*)?";

/// Leaves out the loose paths, and whether a struct's private field has a name.
fn normalise(line: &str, loose_path: &Regex) -> String {
    let is_struct = line.starts_with("pub struct ");
    let line = line.strip_suffix("(_)").filter(|_| is_struct).unwrap_or(line);
    loose_path.replace_all(line, "").into_owned()
}

fn main() -> Result<(), Box<dyn Error>> {
    let json = std::env::args_os().nth(1).ok_or("usage: api RUSTDOC_JSON")?;
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build()?;
    let (no_promise, loose_path) = (Regex::new(NO_PROMISE)?, Regex::new(LOOSE_PATH)?);
    let promises = api.items().map(ToString::to_string).filter(|line| !no_promise.is_match(line));
    let lines: BTreeSet<_> = promises.map(|line| normalise(&line, &loose_path)).collect();
    lines.iter().for_each(|line| println!("{line}"));
    Ok(())
}
