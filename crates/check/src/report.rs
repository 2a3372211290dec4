//! Runs a launch at each precision, and gathers all that came of it.

use crate::code::Action;
use crate::explain::Explainer;
use crate::inputs::{Inputs, bytes_of, elements_of};
use crate::machine::{Binding, Job, MAX_PRINTED, Mode, Outcome};
use crate::outputs::Output;
use crate::{Finding, Invocation, Kind, Level, Note, Options, Program};
use gles_compute::SourceLine;
use gles_compute::types::Element;
use std::fmt;

/// What one launch found, printed and wrote.
#[derive(Clone)]
pub struct Report {
    pub(crate) program: Program,
    pub(crate) findings: Vec<Finding>,
    pub(crate) printed: Vec<Print>,
    pub(crate) differences: Vec<Difference>,
    unprinted: u64,
    bindings: Vec<Option<Binding>>,
    /// The result with `mediump` at 32 bits.
    pub(crate) memory: Vec<u32>,
    /// Whether the launch ran to its end with no mistake, not even an allowed one.
    pub(crate) is_faultless: bool,
}

/// The values of one `GLC_PRINT` in one invocation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Print {
    /// Where the call is.
    pub line: Option<SourceLine>,
    /// The invocation that made it.
    pub invocation: Invocation,
    /// The values as GLSL would write them, such as `3, vec2(0.5, 1.0)`.
    pub values: String,
}

impl fmt::Display for Print {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.line.iter().try_for_each(|line| write!(f, "{line}: "))?;
        write!(f, "invocation {}: {}", self.invocation, self.values)
    }
}

/// The largest difference that 16-bit `mediump` makes to one buffer or image.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Difference {
    /// The kernel's name.
    pub kernel: String,
    /// The name of the block or the image.
    pub output: String,
    /// The size of the difference, which is 0 if there is none.
    pub largest: f64,
    /// The first element with that difference, and its values at 32 bits and at 16.
    pub at: Option<(String, [f64; 2])>,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: 16-bit mediump ", self.kernel)?;
        let Some((element, [full, half])) = &self.at else {
            return write!(f, "does not change `{}`", self.output);
        };
        let [largest, full, half] = [self.largest, *full, *half].map(|value| value as f32);
        write!(
            f,
            "changes `{}` by up to {largest}: `{element}` is {half} instead of {full}",
            self.output
        )
    }
}

impl Report {
    pub(crate) fn of(
        program: &Program,
        inputs: Inputs,
        groups: [u32; 3],
        options: &Options,
    ) -> Self {
        let code = &program.0.code;
        let bindings = inputs.bindings_for(code);
        let mut report = Self {
            program: program.clone(),
            findings: Vec::new(),
            printed: Vec::new(),
            differences: Vec::new(),
            unprinted: 0,
            bindings: bindings.clone(),
            memory: inputs.memory,
            is_faultless: false,
        };
        if let Some(unsupported) = &program.0.unsupported {
            let mut finding = not_checked(program.name(), &unsupported.reason);
            finding.main.line = program.0.map.locate(unsupported.line);
            report.findings.extend(options.judge(finding, None));
        } else if groups.contains(&0) {
            report.is_faultless = true;
        } else if groups.into_iter().try_fold(1, u32::checked_mul).is_none() {
            let finding = not_checked(program.name(), "it has more than 4,294,967,295 groups");
            report.findings.extend(options.judge(finding, None));
        } else {
            let (step_budget, threads) = (options.step_budget, options.threads);
            let job =
                Job { code, bindings, registers: inputs.registers, groups, step_budget, threads };
            report.run(&job, options);
        }
        report
    }

    fn run(&mut self, job: &Job, options: &Options) {
        let program = self.program.clone();
        let explainer = Explainer { program: &program.0, job, options };
        let (full, findings) = self.run_at(&explainer, false);
        self.findings = findings;
        self.is_faultless = full.faults.is_empty();
        self.printed = full.printed.iter().map(|printed| explainer.print(printed)).collect();
        self.unprinted = full.print_count.saturating_sub(MAX_PRINTED as u64);
        let mut hung = full.hung;

        if !hung && job.code.has(|op| matches!(op.action, Action::Narrow(_))) {
            let (half, findings) = self.run_at(&explainer, true);
            self.is_faultless &= half.faults.is_empty();
            hung = half.hung;
            for mut finding in findings {
                let is_same =
                    |it: &Finding| (it.kind, &it.identity) == (finding.kind, &finding.identity);
                if self.findings.iter().any(is_same) {
                    continue;
                }
                if finding.kind != Kind::Precision {
                    finding
                        .notes
                        .push(Note::new(None, "This happens only where mediump has 16 bits."));
                }
                self.findings.push(finding);
            }
            if !hung {
                let difference = |output| self.difference(output, [&full.memory, &half.memory]);
                self.differences = self.outputs().map(difference).collect();
            }
        }
        if hung && !self.has_errors() {
            let reason = "it stopped at the step budget; raise `Options::step_budget`";
            self.findings.extend(options.judge(not_checked(program.name(), reason), None));
        }
        self.memory = full.memory;
    }

    fn run_at(&self, explainer: &Explainer, narrows: bool) -> (Outcome, Vec<Finding>) {
        let run = |follows_undefined| {
            let outcome = explainer.job.run(&self.memory, Mode { narrows, follows_undefined });
            let findings = explainer.findings(&outcome.faults);
            (outcome, findings)
        };
        let (outcome, findings) = run(false);
        // A launch whose mistakes are all tolerated will reach the driver, so where the undefined
        // values lead must be checked too.
        let is_tolerated = findings.iter().all(|finding| finding.level != Level::Error);
        if is_tolerated && !outcome.faults.is_empty() && !outcome.hung {
            run(true)
        } else {
            (outcome, findings)
        }
    }

    pub(crate) fn outputs(&self) -> impl Iterator<Item = Output<'_>> {
        let all = self.program.resources().iter().zip(&self.bindings);
        let written = all.filter(|(resource, _)| resource.is_written);
        written
            .filter_map(|(resource, binding)| Some(Output { resource, binding: binding.as_ref()? }))
    }

    fn difference(&self, output: Output, memories: [&[u32]; 2]) -> Difference {
        let pairs = output.differing(memories.map(|memory| output.within(memory)));
        let largest =
            pairs.reduce(|best, next| if next.distance() > best.distance() { next } else { best });
        Difference {
            kernel: self.program.name().to_owned(),
            output: output.resource.name.clone(),
            largest: largest.map_or(0.0, |pair| pair.distance()),
            at: largest.map(|pair| (output.scalar_name(&pair), pair.values)),
        }
    }

    /// The errors and warnings, in the order that they first happened. A clean launch has none.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// Whether any finding is an error.
    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(|finding| finding.level == Level::Error)
    }

    /// Ends a test.
    ///
    /// # Panics
    /// If there is any error or warning.
    #[track_caller]
    pub fn assert_clean(&self) {
        assert_none(&self.findings);
    }

    /// The first 1,000 calls of `GLC_PRINT`, by group, then by barrier, then by invocation.
    pub fn printed(&self) -> &[Print] {
        &self.printed
    }

    /// How many calls of `GLC_PRINT` came after those.
    pub fn unprinted(&self) -> u64 {
        self.unprinted
    }

    /// What 16 bits do to each output. This is empty if the kernel has nothing `mediump`.
    pub fn differences(&self) -> &[Difference] {
        &self.differences
    }

    /// The contents of a block or a texture after the launch, with `mediump` at 32 bits. Gives
    /// `None` if nothing of that name was bound. The bytes are padded to whole 32-bit words.
    pub fn read<T: Element>(&self, name: &str) -> Option<Vec<T>> {
        let mut all = self.program.resources().iter().zip(&self.bindings);
        let binding = all.find_map(|(it, binding)| binding.as_ref().filter(|_| it.name == name))?;
        Some(elements_of(bytes_of(
            &self.memory[binding.words.start as usize..binding.words.end as usize],
        )))
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Report").field("findings", &self.findings).finish_non_exhaustive()
    }
}

#[track_caller]
pub(crate) fn assert_none(findings: &[Finding]) {
    let all: Vec<_> = findings.iter().map(Finding::to_string).collect();
    assert!(all.is_empty(), "the checker has findings\n\n{}", all.join("\n\n"));
}

pub(crate) fn not_checked(kernel: &str, reason: &str) -> Finding {
    let fix = "test this launch another way, and then allow `NotChecked` for the kernel";
    Finding::new(
        Kind::NotChecked,
        kernel,
        format!("the launch was not fully checked: {reason}"),
        fix,
    )
}
