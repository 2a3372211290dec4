//! Writes the text that one driver receives.

use super::Expanded;
use super::fixes::is_rare_opaque_type;
use super::scan::{directive, pieces, split_word};
use std::fmt::Write;

/// What varies between drivers, and between the builds of one kernel.
#[derive(Clone, Copy, Default)]
pub(crate) struct Dialect {
    /// The driver has GLSL ES 3.20.
    pub es32: bool,
    /// The driver lists `GL_OES_shader_image_atomic`.
    pub atomics_extension: bool,
    /// The launch is one piece of a larger one, and must see the IDs of the whole.
    pub split: bool,
    /// Storage blocks lose their `readonly`.
    pub drop_readonly: bool,
    /// `.length()` of a run-time-sized array is read from a uniform.
    pub lengths_as_uniforms: bool,
    /// `barrier()` gets a `memoryBarrierShared()` in front of it.
    pub shared_memory_barrier: bool,
}

impl Dialect {
    /// OpenGL ES 3.1 with image atomics, and no faults to work around.
    pub(super) const PORTABLE: Self = Self {
        es32: false,
        atomics_extension: true,
        split: false,
        drop_readonly: false,
        lengths_as_uniforms: false,
        shared_memory_barrier: false,
    };
}

/// The `uvec3` uniforms of a split build: first group, first invocation, and groups in the whole.
pub(crate) const SPLIT_UNIFORMS: [&str; 3] =
    ["glc_first_group", "glc_first_invocation", "glc_group_count"];

pub(super) const ATOMICS_EXTENSION: &str = "GL_OES_shader_image_atomic";
const EXTERNAL_EXTENSION: &str = "GL_OES_EGL_image_external_essl3";

/// Every kernel gets a default precision for each of these kinds in each of these shapes.
const COMMON_KINDS: [&str; 6] = ["sampler", "isampler", "usampler", "image", "iimage", "uimage"];
const COMMON_SHAPES: [&str; 4] = ["2D", "3D", "2DArray", "Cube"];

/// The extension that `line` turns on, if it is such a directive.
pub(super) fn enabled_extension(line: &str) -> Option<&str> {
    let (keyword, rest) = directive(line)?;
    (keyword == "extension" && !rest.ends_with("disable")).then_some(split_word(rest).0)
}

/// Whether `line` turns on `samplerExternalOES`, if the driver has it.
fn enables_external(line: &str) -> bool {
    enabled_extension(line) == Some(EXTERNAL_EXTENSION)
}

/// Whether a macro of this name would change the prelude.
pub(super) fn is_prelude_word(word: &str) -> bool {
    matches!(word, "precision" | "highp" | "float" | "int" | "uniform" | "uvec3")
        || word == "samplerExternalOES"
        || is_rare_opaque_type(word)
        || COMMON_KINDS
            .iter()
            .any(|kind| word.strip_prefix(kind).is_some_and(|shape| COMMON_SHAPES.contains(&shape)))
}

/// Whether `word` is an image type such as `uimage2D`.
fn is_image_type(word: &str) -> bool {
    let bare = ["iimage", "uimage", "image"].into_iter().find_map(|kind| word.strip_prefix(kind));
    matches!(bare, Some("2D" | "3D" | "2DArray" | "Cube" | "CubeArray" | "Buffer"))
}

/// What goes before the first statement. Images have no default precision, and samplers have lowp.
fn prelude(dialect: Dialect, has_external: bool) -> String {
    let mut text = "precision highp float; precision highp int;".to_owned();
    for kind in COMMON_KINDS {
        for shape in COMMON_SHAPES {
            [" precision highp ", kind, shape, ";"].into_iter().for_each(|part| text += part);
        }
    }
    if has_external {
        text += " GLC_EXTERNAL";
    }
    for name in SPLIT_UNIFORMS.iter().filter(|_| dialect.split) {
        _ = write!(text, " uniform highp uvec3 {name};");
    }
    text
}

/// What a piece of text becomes in a split build.
fn as_in_whole_launch(piece: &str) -> &str {
    match piece {
        "gl_WorkGroupID" => "(gl_WorkGroupID + glc_first_group)",
        "gl_GlobalInvocationID" => "(gl_GlobalInvocationID + glc_first_invocation)",
        "gl_NumWorkGroups" => "glc_group_count",
        _ => piece,
    }
}

/// The output, and the number that the driver will give its next line.
struct Writer {
    text: String,
    next_number: Option<u32>,
}

impl Writer {
    /// Blank lines keep the count within a file: a directive must not land in a macro's arguments.
    fn go_to(&mut self, number: u32, same_file: bool) {
        match self.next_number.and_then(|next| number.checked_sub(next)).filter(|_| same_file) {
            Some(gap) => self.text.extend((0..gap).map(|_| '\n')),
            None => _ = writeln!(self.text, "#line {number}"),
        }
        self.next_number = Some(number + 1);
    }

    fn insert(&mut self, lines: &str) {
        self.text += lines;
        self.text.push('\n');
        self.next_number = None;
    }
}

/// Drops `readonly` from each statement that does not declare an image.
fn without_readonly(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut statement: Vec<&str> = Vec::new();
    let mut in_directive = false;
    for piece in pieces(text).chain([""]) {
        let ends = matches!(piece, ";" | "{" | "}" | "" | "#") || piece == "\n" && in_directive;
        in_directive = piece == "#" || in_directive && piece != "\n";
        statement.push(piece);
        if ends {
            let keep = statement.iter().any(|word| *word == "uniform" || is_image_type(word));
            out.extend(statement.drain(..).filter(|word| keep || *word != "readonly"));
        }
    }
    out
}

impl Expanded {
    pub(crate) fn uses_image_atomics(&self) -> bool {
        self.uses_image_atomics
    }

    /// Whether this driver has image atomics only as part of GLSL ES 3.20.
    fn gets_atomics_by_version(&self, dialect: Dialect) -> bool {
        self.uses_image_atomics && dialect.es32 && !dialect.atomics_extension
    }

    /// The number in the `#version` that the driver gets.
    pub(super) fn version(&self, dialect: Dialect) -> u32 {
        if self.needs_es32 || self.gets_atomics_by_version(dialect) { 320 } else { 310 }
    }

    pub(crate) fn assemble(&self, dialect: Dialect) -> String {
        let (atomics, version) = (self.uses_image_atomics, self.version(dialect));
        let atomics_by_version = self.gets_atomics_by_version(dialect);
        let mut out = Writer { text: format!("#version {version} es\n"), next_number: None };
        if atomics && dialect.atomics_extension && version == 310 {
            out.insert(&format!("#extension {ATOMICS_EXTENSION} : enable"));
        }
        // Only the driver knows whether the directive takes effect, so a macro carries the answer.
        let lines = self.changes.lines.as_ref().unwrap_or(&self.lines);
        let has_external = lines.iter().any(|(_, line)| enables_external(line));
        if has_external {
            out.insert("#define GLC_EXTERNAL");
        }
        let prelude = prelude(dialect, has_external) + &self.changes.prelude;

        // The prelude must follow every #extension and precede every statement, so it goes before
        // the first statement of each branch that may hold the first of all, as a one-use macro.
        let mut has_prelude = vec![false];
        let mut prelude_is_macro = false;
        let mut file = usize::MAX;
        let mut body = Writer { text: String::new(), next_number: None };
        for (number, line) in lines.iter() {
            let depth = has_prelude.len() - 1;
            let (keyword, rest) = directive(line).unwrap_or(("statement", ""));
            match keyword {
                // The driver's numbers must stay unique. `SourceMap` applies the user's.
                "line" => continue,
                "if" | "ifdef" | "ifndef" => has_prelude.push(has_prelude[depth]),
                "else" | "elif" if depth > 0 => has_prelude[depth] = has_prelude[depth - 1],
                "endif" if depth > 0 => _ = has_prelude.pop(),
                "extension" if atomics_by_version && split_word(rest).0 == ATOMICS_EXTENSION => {
                    continue;
                }
                "statement" if !has_prelude[depth] => {
                    has_prelude[depth] = true;
                    prelude_is_macro |= depth > 0;
                    match prelude_is_macro {
                        true => body.insert("GLC_PRELUDE\n#undef GLC_PRELUDE\n#define GLC_PRELUDE"),
                        false => body.insert(&prelude),
                    }
                }
                _ => {}
            }
            let previous = std::mem::replace(&mut file, self.map.file_of(number));
            body.go_to(number, previous == file);
            match dialect.split {
                true => body.text.extend(pieces(line).map(as_in_whole_launch)),
                false => body.text += line,
            }
            body.text.push('\n');
            if has_external && enables_external(line) {
                body.insert(&format!(
                    "#ifdef {EXTERNAL_EXTENSION}\n#undef GLC_EXTERNAL\n\
                     #define GLC_EXTERNAL precision highp samplerExternalOES;\n#endif"
                ));
            }
            // The driver passes over any #line in the branch that has just ended.
            if matches!(keyword, "else" | "elif" | "endif") {
                body.next_number = None;
            }
        }
        if prelude_is_macro {
            out.insert(&format!("#define GLC_PRELUDE {prelude}"));
        }
        out.text + &if dialect.drop_readonly { without_readonly(&body.text) } else { body.text }
    }
}
