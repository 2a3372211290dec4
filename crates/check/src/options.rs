//! The settings of a check, and the level that they give each finding.

use crate::checks::hang::DEFAULT_STEP_BUDGET;
use crate::{Finding, Kind, Level};
use std::path::Path;

/// Settings for a [`Checker`](crate::Checker) or a [`Launch`](crate::Launch).
///
/// Of the levels that apply to a finding, the narrowest wins: a comment in the kernel such as
/// `// glc: allow(Race)`, then a line's, a kernel's, and last a kind's.
///
/// ```
/// use gles_compute_check::{Kind, Level, Options};
///
/// let options = Options::new()
///     .level(Kind::Precision, Level::Warning)
///     .level_in("splat.comp", Kind::Race, Level::Allowed)
///     .step_budget(1_000_000_000);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Options {
    rules: Vec<(Scope, Kind, Level)>,
    pub(crate) step_budget: u64,
    pub(crate) threads: usize,
    pub(crate) tolerance: Option<f64>,
}

#[derive(Clone, Debug)]
enum Scope {
    Everywhere,
    Kernel(String),
    Line(String, u32),
}

impl Default for Options {
    fn default() -> Self {
        Self {
            rules: vec![(Scope::Everywhere, Kind::NotCompared, Level::Warning)],
            step_budget: DEFAULT_STEP_BUDGET,
            threads: std::thread::available_parallelism().map_or(1, usize::from),
            tolerance: None,
        }
    }
}

impl Options {
    /// The defaults: a mistake is an error, as is a launch that cannot be checked, and all cores
    /// are used.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the level of a kind.
    pub fn level(mut self, kind: Kind, level: Level) -> Self {
        self.rules.push((Scope::Everywhere, kind, level));
        self
    }

    /// Sets the level of a kind in one kernel. The end of a path is enough to name a file.
    pub fn level_in(mut self, kernel: impl Into<String>, kind: Kind, level: Level) -> Self {
        self.rules.push((Scope::Kernel(kernel.into()), kind, level));
        self
    }

    /// Sets the level of a kind on one line of a file or an include. For a race, the line of either
    /// access will do.
    pub fn level_at(
        mut self,
        file: impl Into<String>,
        line: u32,
        kind: Kind,
        level: Level,
    ) -> Self {
        self.rules.push((Scope::Line(file.into(), line), kind, level));
        self
    }

    /// Sets how many steps one invocation may take before it counts as hung. A step is one
    /// operation on one scalar, and one round of a loop counts as 1,000 at most. The default of 100
    /// million therefore allows 100,000 rounds of any loop with no barrier, and millions of a short one. A
    /// `barrier()` also costs a tenth of the steps that the whole group took to reach it.
    pub fn step_budget(self, step_budget: u64) -> Self {
        Self { step_budget, ..self }
    }

    /// Sets how many threads run a launch. The findings and their order do not depend on it.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
    }

    /// Makes a [`Checker`](crate::Checker) compare what the driver wrote with its own result.
    ///
    /// A float may differ by `tolerance` times its magnitude, or by `tolerance` itself if it is
    /// smaller than 1. An integer may differ by `tolerance`, so a small one such as `1e-4` holds
    /// integers to be exact.
    pub fn compare_with_driver(self, tolerance: f64) -> Self {
        Self { tolerance: Some(tolerance.max(0.0)), ..self }
    }

    /// Gives a finding its level, or drops it if it is allowed. `commented` is the level that a
    /// comment in the kernel gives it.
    pub(crate) fn judge(&self, finding: Finding, commented: Option<Level>) -> Option<Finding> {
        let lines =
            || [&finding.main].into_iter().chain(&finding.notes).flat_map(|note| &note.line);
        let narrowness = |scope: &Scope| match scope {
            Scope::Everywhere => Some(0),
            Scope::Kernel(name) => names(name, &finding.kernel).then_some(1),
            Scope::Line(file, line) => {
                lines().any(|it| it.line == *line && names(file, &it.file)).then_some(2)
            }
        };
        let rules = self.rules.iter().filter(|(_, kind, _)| *kind == finding.kind);
        let applying = rules.filter_map(|(scope, _, level)| Some((narrowness(scope)?, *level)));
        let ruled = applying.max_by_key(|(narrowness, _)| *narrowness).map(|(_, level)| level);
        let level = commented.or(ruled).unwrap_or(Level::Error);
        (level != Level::Allowed).then_some(Finding { level, ..finding })
    }
}

fn names(given: &str, file: &str) -> bool {
    !given.is_empty() && Path::new(file).ends_with(given)
}

/// The level that a line's comment, such as `// glc: allow(Race, Precision)`, gives a kind.
pub(crate) fn level_in_comment(line: &str, kind: Kind) -> Option<Level> {
    let (_, comment) = line.split_once("//").or(line.split_once("/*"))?;
    let (_, directives) = comment.split_once("glc:")?;
    directives.split(')').find_map(|directive| {
        let (verb, kinds) = directive.split_once('(')?;
        let level = match verb.trim_matches([' ', '\t', ',']) {
            "allow" => Level::Allowed,
            "warn" => Level::Warning,
            "deny" => Level::Error,
            _ => return None,
        };
        kinds.split(',').any(|name| Kind::named(name) == Some(kind)).then_some(level)
    })
}
