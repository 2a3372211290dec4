//! Checks the launches of a `Device`.

mod compare;
mod snapshot;

use crate::report::{assert_none, not_checked};
use crate::{CompileError, Difference, Finding, Level, Options, Print, Program, Report};
use gles_compute::inspect::{Inspector, Snapshot, Verdict};
use gles_compute::{Error, ErrorKind, Result};
use rustc_hash::FxHashMap;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The most compiled kernels that are kept. An inspector is not told when a kernel is dropped.
const MAX_PROGRAMS: usize = 256;
/// The most calls of `GLC_PRINT` that are kept for [`Checker::printed`].
const MAX_PRINTS: usize = 100_000;

/// Runs each launch of a device on the CPU first, and refuses one that has a mistake.
///
/// A refused launch gives an error of [`ErrorKind::Refused`] that holds the findings, and never
/// reaches the driver. Each new warning, and each `GLC_PRINT`, is written to standard error.
/// Clones share their findings.
///
/// ```
/// use gles_compute::{Device, ErrorKind};
/// use gles_compute_check::{Checker, Kind};
///
/// let checker = Checker::new();
/// let gpu = Device::builder().inspector(checker.clone()).build()?.lock()?;
/// let kernel = gpu.kernel(
///     "layout(local_size_x = 64) in;
///      layout(std430) buffer Total { uint total; };
///      void main() { total += 1u; }",
/// )?;
/// let total = gpu.buffer(&[0u32])?;
/// let error = gpu.launch(&kernel).bind("Total", &total).run(64).unwrap_err();
///
/// assert_eq!(error.kind(), ErrorKind::Refused);
/// assert_eq!((checker.findings()[0].kind(), checker.findings()[0].line()), (Kind::Race, 3));
/// # Ok::<(), gles_compute::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Checker {
    options: Options,
    record: Arc<Mutex<Record>>,
    /// By `Kernel::id`.
    programs: Arc<Mutex<FxHashMap<u64, Result<Program, CompileError>>>>,
}

/// What the launches so far have given.
#[derive(Default)]
struct Record {
    launches: u64,
    findings: Vec<Finding>,
    printed: Vec<Print>,
    differences: Vec<Difference>,
}

/// A panic in another test's thread leaves nothing half-written here, so it is ignored.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Checker {
    /// A checker with the default options.
    pub fn new() -> Self {
        Self::default()
    }

    /// A checker with these options.
    pub fn with_options(options: Options) -> Self {
        Self { options, ..Self::default() }
    }

    /// The errors and warnings so far, in the order that they first happened. A finding that
    /// several launches repeat is listed once, with the sum of their counts.
    pub fn findings(&self) -> Vec<Finding> {
        lock(&self.record).findings.clone()
    }

    /// The calls of `GLC_PRINT` so far: the first 1,000 of each launch, and 100,000 in all.
    pub fn printed(&self) -> Vec<Print> {
        lock(&self.record).printed.clone()
    }

    /// The largest difference that 16-bit `mediump` has made to each output of each kernel.
    pub fn differences(&self) -> Vec<Difference> {
        lock(&self.record).differences.clone()
    }

    /// How many launches it has seen. No findings mean little while this is zero.
    pub fn launches(&self) -> u64 {
        lock(&self.record).launches
    }

    /// Ends a test. It also catches a refusal whose error the code under test has swallowed.
    ///
    /// # Panics
    /// If there is any error or warning, or if the checker has seen no launch.
    #[track_caller]
    pub fn assert_clean(&self) {
        assert!(
            self.launches() > 0,
            "the checker has seen no launch; is it the device's inspector?"
        );
        assert_none(&self.findings());
    }

    /// Forgets the launches so far, with their findings, prints and differences.
    pub fn clear(&self) {
        *lock(&self.record) = Record::default();
    }

    fn program(&self, launch: &Snapshot) -> Result<Program, Box<Finding>> {
        let kernel = &launch.kernel;
        let Some(source) = kernel.source() else {
            return Err(not_checked(kernel.name(), "the kernel was not built from text").into());
        };
        let known = lock(&self.programs).get(&kernel.id()).cloned();
        let compiled = known.unwrap_or_else(|| {
            let compiled = Program::with_extension_macros(source.clone(), &launch.extension_macros);
            let mut programs = lock(&self.programs);
            if programs.len() == MAX_PROGRAMS {
                programs.clear();
            }
            programs.insert(kernel.id(), compiled.clone());
            compiled
        });
        compiled.map_err(|error| {
            let first = &error.messages()[0];
            let reason = format!("glslang, the reference compiler, refuses it: {}", first.message);
            let mut finding = not_checked(kernel.name(), &reason);
            finding.main.line = first.line.clone();
            finding.fix = "correct the kernel, since a phone's compiler may refuse it too".into();
            finding.into()
        })
    }

    /// Keeps a launch's findings, and gives the error that refuses it if any is an error.
    fn keep_findings(&self, findings: &[Finding]) -> Result<()> {
        let mut errors = Vec::new();
        for finding in findings {
            let is_new = finding.add_to(&mut lock(&self.record).findings);
            match finding.level {
                Level::Error => errors.push(finding.to_string()),
                _ if is_new => eprintln!("{finding}"),
                _ => {}
            }
        }
        match errors.len() {
            0 => Ok(()),
            count => {
                let noun = if count == 1 { "error" } else { "errors" };
                let message =
                    format!("the checker found {count} {noun}\n\n{}", errors.join("\n\n"));
                Err(Error::new(ErrorKind::Refused, message))
            }
        }
    }

    fn keep_prints_and_differences(&self, report: &Report) {
        report.printed().iter().for_each(|print| eprintln!("{print}"));
        if report.unprinted() > 0 {
            eprintln!("{}: {} more calls of GLC_PRINT", report.program.name(), report.unprinted());
        }
        let mut record = lock(&self.record);
        let room = MAX_PRINTS - record.printed.len();
        record.printed.extend(report.printed().iter().take(room).cloned());
        for new in report.differences() {
            let is_same = |it: &&mut Difference| it.kernel == new.kernel && it.output == new.output;
            match record.differences.iter_mut().find(is_same) {
                Some(known) if known.largest < new.largest => *known = new.clone(),
                Some(_) => {}
                None => record.differences.push(new.clone()),
            }
        }
    }

    /// Gives findings about a whole launch their levels, and keeps them.
    fn judge_and_keep(&self, findings: impl IntoIterator<Item = Finding>) -> Result<()> {
        let judged = findings.into_iter().filter_map(|finding| self.options.judge(finding, None));
        self.keep_findings(&judged.collect::<Vec<_>>())
    }
}

impl Inspector for Checker {
    fn inspect(&self, launch: &Snapshot) -> Result<Verdict> {
        lock(&self.record).launches += 1;
        let program = match self.program(launch) {
            Ok(program) => program,
            Err(finding) => return self.judge_and_keep([*finding]).map(|()| Verdict::Run),
        };
        let (inputs, gaps) = snapshot::inputs(&program, launch)?;
        let report = Report::of(&program, inputs, launch.groups, &self.options);
        self.keep_prints_and_differences(&report);
        self.keep_findings(report.findings())?;
        self.judge_and_keep(gaps.iter().map(|gap| not_checked(program.name(), gap)))?;

        let Some(tolerance) = self.options.tolerance else { return Ok(Verdict::Run) };
        if let Some(obstacle) = compare::obstacle(&report, launch, !gaps.is_empty()) {
            return self.judge_and_keep([obstacle]).map(|()| Verdict::Run);
        }
        let checker = self.clone();
        Ok(Verdict::RunAndReview(Box::new(move |after| {
            let (written, _) = snapshot::inputs(&program, after)?;
            checker.judge_and_keep(compare::first_mismatch(&report, &written.memory, tolerance))
        })))
    }
}

impl fmt::Debug for Checker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Checker").field("findings", &self.findings()).finish_non_exhaustive()
    }
}
