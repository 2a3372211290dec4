//! Holds the source to its layers: each may name only those before it.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 12] = [
    "error", "util", "loader", "sys", "wrap", "egl", "gl", "info", "context", "types", "source",
    "compute",
];
/// The modules inside `compute`.
const COMPUTE_MODULES: [&str; 17] = [
    "track",
    "format",
    "reflect",
    "backend",
    "resource",
    "kernel",
    "inspect",
    "command",
    "launch",
    "builtin",
    "queue",
    "device",
    "image",
    "android",
    "profile",
    "tuner",
    "self_test",
];
/// These make no GL calls, so they may name only the layers before `loader`, and themselves.
const PURE: [&str; 2] = ["types", "source"];

fn files(path: PathBuf) -> Vec<PathBuf> {
    match fs::read_dir(&path) {
        Ok(items) => items.flat_map(|item| files(item.unwrap().path())).collect(),
        Err(_) => vec![path],
    }
}

/// The lines that count. Comments and tests speak as a user would.
fn code(text: &str) -> String {
    let lines = text.lines().take_while(|line| *line != "mod tests {");
    Vec::from_iter(lines.filter(|line| !line.trim_start().starts_with("//"))).join("\n")
}

/// The name that follows each `prefix`, or "" where a group in braces does. Exported macros speak
/// as a user would, so `$crate` does not count.
fn names_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let starts = code.match_indices(prefix).filter(|(at, _)| !code[..*at].ends_with('$'));
    let paths = starts.map(|(at, _)| &code[at + prefix.len()..]);
    paths
        .map(|path| path.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap())
        .collect()
}

/// One file of a layer.
struct File {
    path: PathBuf,
    layer: String,
    code: String,
    /// The `super::`s that lead from it to the module that holds the layers.
    way_up: String,
}

/// The Rust files in the layers under `folder`, but for their tests.
fn layered_files(folder: &str) -> Vec<File> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
    let rust = files(root.clone()).into_iter().filter(|path| path.extension().unwrap() == "rs");
    let described = rust.filter_map(|path| {
        let module = path.strip_prefix(&root).unwrap().with_extension("");
        let parts = module.iter().map(|part| part.to_str().unwrap());
        let parts = Vec::from_iter(parts.filter(|part| !["mod", "lib"].contains(part)));
        let (layer, way_up) = (parts.first()?.to_string(), "super::".repeat(parts.len()));
        let code = code(&fs::read_to_string(&path).unwrap());
        (!parts.contains(&"tests")).then_some(File { path, layer, code, way_up })
    });
    described.collect()
}

fn rank(layers: &[&str], name: &str, file: &File) -> usize {
    let rank = layers.iter().position(|layer| *layer == name);
    rank.unwrap_or_else(|| panic!("{}: {name:?} is not among the layers", file.path.display()))
}

#[test]
fn no_layer_names_a_higher_one() {
    let mut checked = 0;
    for file in layered_files("src") {
        let own = rank(&LAYERS, &file.layer, &file);
        let highest = if PURE.contains(&&*file.layer) { rank(&LAYERS, "util", &file) } else { own };
        for name in
            [names_after(&file.code, "crate::"), names_after(&file.code, &file.way_up)].concat()
        {
            // An exported macro lives at the root, whichever layer defines it.
            let named = rank(&LAYERS, if name == "__parameter" { "types" } else { name }, &file);
            assert!(named <= highest || named == own, "{} names {name}", file.path.display());
            checked += 1;
        }
    }
    assert!(checked > 100, "only {checked} paths were found");
}

#[test]
fn no_module_of_the_compute_layer_names_a_higher_one() {
    let mut checked = 0;
    for file in layered_files("src/compute") {
        let own = rank(&COMPUTE_MODULES, &file.layer, &file);
        for name in
            [names_after(&file.code, "crate::compute::"), names_after(&file.code, &file.way_up)]
                .concat()
        {
            assert!(
                rank(&COMPUTE_MODULES, name, &file) <= own,
                "{} names {name}",
                file.path.display()
            );
            checked += 1;
        }
    }
    assert!(checked > 100, "only {checked} paths were found");
}

#[test]
fn tracking_and_checking_make_no_gl_call_and_only_commands_dispatch() {
    let files = layered_files("src/compute");
    let with = |text: &str| {
        let found = files.iter().filter(|file| file.code.contains(text));
        BTreeSet::from_iter(found.map(|file| &*file.layer))
    };
    assert_eq!(with("glDispatchCompute"), ["command"].into());
    // Raw calls are unsafe, and the safe wrappers are reached through `crate::gl`.
    for layer in ["track", "launch"] {
        assert!(!with("unsafe").contains(layer) && !with("crate::gl").contains(layer), "{layer}");
    }
}
