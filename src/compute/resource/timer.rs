//! Times a span of work, by the GPU's timer where that can be believed.

use crate::compute::backend::{Backend, Object, ObjectKind};
use crate::error::Result;
use crate::info::Workaround;
use crate::loader::resolves;
use crate::sys::gl::*;
use std::fmt;
use std::time::{Duration, Instant};

/// What measured a [`Timing`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Clock {
    /// The GPU's timer.
    Gpu,
    /// The CPU's clock, from an idle GPU to an idle GPU.
    Wall,
    /// The CPU's clock, from the start of a span until the program first saw that it was done. That
    /// is an upper bound: it takes in earlier work that was still queued, and any delay in looking.
    Observed,
}

impl fmt::Display for Clock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Gpu => "the GPU's timer",
            Self::Wall => "the wall clock",
            Self::Observed => "the wall clock, as an upper bound",
        })
    }
}

/// How long a span of work took.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timing {
    /// The time by `clock`.
    pub elapsed: Duration,
    /// The GPU's timer if it gave a believable answer, or else the CPU's clock.
    pub clock: Clock,
    /// The time by the CPU's clock, which includes the driver's work.
    pub wall: Duration,
}

const COMMANDS: [&str; 7] = [
    "glGenQueriesEXT",
    "glDeleteQueriesEXT",
    "glBeginQueryEXT",
    "glEndQueryEXT",
    "glGetQueryivEXT",
    "glGetQueryObjectuivEXT",
    "glGetQueryObjectui64vEXT",
];

/// No GPU starts and ends work in less. A timer that says so has missed it.
const SHORTEST: Duration = Duration::from_nanos(100);

/// Times one span by both clocks.
pub(crate) struct Stopwatch {
    pub started: Instant,
    /// The GPU's timer, and the count of its clock's jumps when it started.
    query: Option<(Object, u64)>,
}

fn has_free_timer(backend: &Backend) -> bool {
    let ask = |name| {
        let mut value = 0;
        // SAFETY: both names have one value.
        unsafe { glGetQueryivEXT(GL_TIME_ELAPSED_EXT, name, &mut value) };
        value
    };
    backend.info().features.gpu_timer
        && !backend.has(Workaround::NoGpuTimer)
        && COMMANDS.into_iter().all(resolves)
        && ask(GL_QUERY_COUNTER_BITS_EXT) > 0
        // Queries do not nest, and a host app or an outer span may have one running.
        && ask(GL_CURRENT_QUERY_EXT) == 0
}

/// Clears the errors of a timer call, and says whether there were none. A driver that refuses one
/// has no usable timer, which is no reason to fail.
fn has_worked(backend: &mut Backend) -> Result<bool> {
    let has_worked = backend.check("a timer query").is_ok();
    backend.owner.check_not_lost().map(|()| has_worked)
}

impl Stopwatch {
    pub(crate) fn start(backend: &mut Backend) -> Result<Self> {
        backend.check_dispatches()?;
        let (started, is_free) = (Instant::now(), has_free_timer(backend));
        if !has_worked(backend)? || !is_free {
            return Ok(Self { started, query: None });
        }
        backend.bind_framebuffer_for_timer();
        let query = backend.generate(ObjectKind::Query, glGenQueriesEXT, "glGenQueriesEXT")?;
        let jumps = backend.clock_jumps();
        // SAFETY: the call takes no pointer.
        unsafe { glBeginQueryEXT(GL_TIME_ELAPSED_EXT, query.name()) };
        Ok(Self { started, query: has_worked(backend)?.then_some((query, jumps)) })
    }

    /// Ends the span. It must be called once, whatever became of the work.
    pub(crate) fn stop(&self, backend: &mut Backend) -> Result<()> {
        let checked = backend.check_dispatches();
        if self.query.is_some() {
            // SAFETY: the call takes no pointer.
            unsafe { glEndQueryEXT(GL_TIME_ELAPSED_EXT) };
            has_worked(backend)?;
        }
        checked
    }

    /// The result, once the work is known to have ended within `wall` of the start.
    pub(crate) fn read(&self, backend: &mut Backend, wall: Duration) -> Result<Timing> {
        let by_wall = Timing { elapsed: wall, clock: Clock::Wall, wall };
        let Some((query, jumps)) = &self.query else { return Ok(by_wall) };
        let (mut is_ready, mut nanoseconds) = (0, 0);
        // SAFETY: each name has one value.
        unsafe {
            glGetQueryObjectuivEXT(query.name(), GL_QUERY_RESULT_AVAILABLE_EXT, &mut is_ready);
            if is_ready != 0 {
                glGetQueryObjectui64vEXT(query.name(), GL_QUERY_RESULT_EXT, &mut nanoseconds);
            }
        }
        let elapsed = Duration::from_nanos(nanoseconds);
        // The two clocks may differ a little in rate.
        let is_believable =
            (SHORTEST..=wall + wall / 8).contains(&elapsed) && backend.clock_jumps() == *jumps;
        let by_gpu = Timing { elapsed, clock: Clock::Gpu, wall };
        Ok(if has_worked(backend)? && is_believable { by_gpu } else { by_wall })
    }
}
