//! What a kernel's text declares. A driver's reflection leaves out instance names, image formats,
//! qualifiers, the full lengths of arrays, and everything that it has optimised away.

mod parse;
mod paths;
mod sizes;

use super::MAX_BYTES;
use super::lex::{is_word, tokens};
use super::map::SourceMap;
use super::preprocess::{Coverage, Driver, preprocess};
use super::scan::{Lines, split_word};
pub(crate) use paths::Meaning;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// How many runs of the preprocessor may be spent on the branches that are not compiled.
const MAX_OTHER_BUILDS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Storage {
    Buffer,
    Uniform,
}

/// The length of one dimension of an array.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Length {
    Fixed(u32),
    /// It is written `[]`, so the bound buffer decides.
    RunTime,
    /// Its expression is one that the crate cannot evaluate.
    Unknown,
}

/// A member of a block, or a field of a struct.
pub(crate) struct Variable {
    pub name: String,
    pub ty: Arc<str>,
    /// Outermost first, and empty if it is not an array.
    pub lengths: Vec<Length>,
}

struct Struct {
    fields: Vec<Variable>,
    /// How many numbers it holds, if that is known.
    numbers: Option<u64>,
}

/// A block, or a uniform that is not in one.
pub(crate) struct Declaration {
    pub storage: Storage,
    /// The block's name, or the variable's.
    pub name: String,
    pub instance: Option<String>,
    /// The variable's type, or `None` for a block.
    pub ty: Option<Arc<str>>,
    /// Outermost first, and empty if it is not an array.
    pub lengths: Vec<Length>,
    pub members: Vec<Variable>,
    /// The words of its `layout(...)` that take no value, such as an image's format.
    pub qualifiers: Arc<[String]>,
    pub binding: Option<u32>,
    pub location: Option<u32>,
    /// The image, the block, or every member of the block is `readonly`. In the compiled build,
    /// it is false wherever the driver might read the source otherwise.
    pub is_readonly: bool,
}

impl Declaration {
    fn is_named(&self, word: &str) -> bool {
        self.name == word || self.instance.as_deref() == Some(word)
    }

    fn has_type_starting(&self, start: &str) -> bool {
        let ty = self.ty.as_deref().unwrap_or_default();
        [Some(ty), ty.strip_prefix(['i', 'u']), ty.strip_prefix("__")].into_iter().flatten().any(
            |ty| {
                ty.strip_prefix(start)
                    .is_some_and(|shape| shape.starts_with(['2', '3', 'C', 'B', 'E']))
            },
        )
    }

    pub(crate) fn is_image(&self) -> bool {
        self.has_type_starting("image")
    }

    pub(crate) fn is_sampler(&self) -> bool {
        self.has_type_starting("sampler")
    }

    /// The bindings that it states, one for each element.
    pub(crate) fn bindings(&self) -> Option<Range<u32>> {
        Some(self.binding?..self.binding?.saturating_add(self.element_count().unwrap_or(1)))
    }

    /// The number of elements in all dimensions, which is 1 if it is not an array.
    pub(crate) fn element_count(&self) -> Option<u32> {
        self.lengths.iter().try_fold(1u32, |count, length| match length {
            Length::Fixed(len) => count.checked_mul(*len),
            _ => None,
        })
    }
}

/// The declarations on one way through a kernel's `#if` branches.
#[derive(Default)]
pub(crate) struct Build {
    pub list: Vec<Declaration>,
    pub local_size: [Option<u32>; 3],
    /// Some binding or location could not be read, so any number may be in use.
    pub has_unknown_numbers: bool,
    /// The least `shared` memory that the kernel needs. A driver may add padding.
    pub shared_bytes: u64,
    /// The code calls `.length()` on something.
    pub calls_length: bool,
    structs: HashMap<String, Struct>,
    /// The words of statements that could not be read, which a macro might turn into declarations.
    possible_names: HashSet<String>,
}

impl Build {
    pub(super) fn parse(tokens: &[&str]) -> Self {
        parse::parse(tokens)
    }

    /// The declaration of a block or uniform, whose name may end in an index. A storage block and
    /// a uniform block may have the same name.
    pub(crate) fn find(&self, storage: Storage, name: &str) -> Option<&Declaration> {
        let name = split_word(name).0;
        self.list.iter().find(|declared| declared.storage == storage && declared.name == name)
    }
}

/// What a kernel declares, in the branches that are compiled and in the others.
#[derive(Default)]
pub(crate) struct Declarations {
    pub compiled: Build,
    /// The text with all its branches.
    lines: Arc<Lines>,
    /// The index of each line that starts a branch of the compiled build.
    taken_branches: Vec<usize>,
    /// Read when first needed, since most programs name only what is compiled.
    others: OnceLock<Vec<Build>>,
}

impl Declarations {
    pub(super) fn new(compiled: Build, lines: Arc<Lines>, taken_branches: Vec<usize>) -> Self {
        Self { compiled, lines, taken_branches, others: OnceLock::new() }
    }

    /// Builds that together take every branch that is not compiled.
    fn other_builds(&self) -> &[Build] {
        self.others.get_or_init(|| self.read_other_builds())
    }

    /// The compiled build, and then the others, which are read only if the caller gets that far.
    pub(crate) fn builds(&self) -> impl Iterator<Item = &Build> {
        let others = std::iter::once(self).flat_map(Self::other_builds);
        std::iter::once(&self.compiled).chain(others)
    }

    /// The declaration of an active block or uniform, whose name may end in an index.
    ///
    /// It is in the compiled build, unless the driver has a macro that the crate does not know.
    pub(crate) fn find(&self, storage: Storage, name: &str) -> Option<&Declaration> {
        self.builds().find_map(|build| build.find(storage, name))
    }

    /// Whether some branch has a block, an instance or a uniform outside blocks that starts `name`.
    pub(crate) fn has_global(&self, name: &str) -> bool {
        let mut declared = self.builds().flat_map(|build| &build.list);
        declared.any(|one| one.is_named(split_word(name).0))
    }

    /// What `name` stands for in the compiled build, or else in any other that declares it.
    pub(crate) fn meaning<'a>(&'a self, name: &'a str) -> Option<Meaning<'a>> {
        self.compiled.meaning(name).or_else(|| {
            let meanings = self.other_builds().iter().filter_map(|build| build.meaning(name));
            meanings.min_by_key(|meaning| matches!(meaning, Meaning::PastTheEnd { .. }))
        })
    }

    fn read_other_builds(&self) -> Vec<Build> {
        let (map, driver) =
            (SourceMap::default(), Driver { version: 310, has_extension_macro: &|_| false });
        let most_builds = MAX_OTHER_BUILDS.min(MAX_BYTES / (1 + self.lines.byte_len()));
        let mut coverage = Coverage::new(&self.lines);
        coverage.add(&self.taken_branches);
        let mut builds = Vec::new();
        while let Some(forced) = coverage.next_run() {
            match preprocess(&self.lines, &map, driver, &forced) {
                Ok(output) if builds.len() < most_builds => {
                    coverage.add(&output.taken_branches);
                    builds.push(Build::parse(&output.tokens()));
                }
                _ => {
                    // Branches remain unread, so any word of the text may be declared in one.
                    let possible_names = self.words().map(str::to_owned).collect();
                    builds.push(Build {
                        possible_names,
                        has_unknown_numbers: true,
                        ..Build::default()
                    });
                    break;
                }
            }
        }
        builds
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().flat_map(|(_, line)| tokens(line)).filter(|token| is_word(token))
    }

    /// Whether `word` stands anywhere in the text, outside comments.
    pub(crate) fn mentions(&self, word: &str) -> bool {
        self.words().any(|found| found == word)
    }
}
