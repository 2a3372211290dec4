//! The ways in which a test can make the driver misbehave.

/// A route from a command's name to its address.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lookup {
    Dlsym,
    GetProcAddress,
}

/// What happens in place of a call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effect {
    /// The call does nothing, returns zero, and raises this EGL or GL error.
    Error(u32),
    /// The current context is lost, and reports that for ever.
    LoseContext,
}

/// Strikes some of the calls whose name matches `command`.
#[derive(Clone, Debug)]
pub struct Fault {
    /// A name, or a prefix and `*`.
    pub command: String,
    /// Calls that go through first.
    pub after: usize,
    /// Strikes still to come.
    pub times: usize,
    pub effect: Effect,
}

impl Fault {
    pub fn once(command: &str, after: usize, effect: Effect) -> Self {
        Self { command: command.to_owned(), after, times: 1, effect }
    }

    pub fn always(command: &str, effect: Effect) -> Self {
        Self { times: usize::MAX, ..Self::once(command, 0, effect) }
    }

    pub(crate) fn strike(&mut self, name: &str) -> Option<Effect> {
        if self.times == 0 || !matches(&self.command, name) {
            return None;
        }
        let is_due = self.after == 0;
        *(if is_due { &mut self.times } else { &mut self.after }) -= 1;
        is_due.then_some(self.effect)
    }
}

pub(crate) fn matches(pattern: &str, name: &str) -> bool {
    pattern.strip_suffix('*').map_or(pattern == name, |prefix| name.starts_with(prefix))
}

/// A lasting fault that some real driver has. What would crash there is a violation here.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quirk {
    /// `eglCreateContext` raises `error` for an attribute that it should know.
    RejectsAttribute { attribute: i32, error: i32 },
    /// A context priority is accepted, but not given.
    IgnoresPriority,
    /// `eglMakeCurrent` fails as libglvnd's does under a GLX context.
    GlxIsCurrent,
    /// `glFenceSync` crashes in a context with no surface.
    FenceNeedsSurface,
    /// Fences and `glFinish` return early until a framebuffer has been cleared.
    WaitNeedsClear,
    /// No fence ever signals.
    DeadFences,
    /// Debug groups crash.
    DebugGroupsCrash,
    /// `glMapBufferRange` gives null, and no error.
    NullMap,
    /// `glMapBufferRange` gives an odd address.
    MisalignedMap,
    /// Mapped memory holds junk, and `glUnmapBuffer` says so.
    FailedUnmap,
    /// `glBufferData` ignores the data of a `GL_STATIC_DRAW` buffer.
    StaticDrawStaysEmpty,
    /// Logs claim this length, both when asked and when written, and an empty one writes nothing.
    JunkLogLength(i32),
    /// `readonly` storage blocks do not compile.
    RejectsReadonlyBlocks,
    /// `.length()` of a run-time-sized array does not compile.
    RejectsRunTimeLengths,
    /// `.length()` of a run-time-sized array is one too large.
    MiscountsRunTimeLengths,
    /// `barrier()` orders shared memory only straight after `memoryBarrierShared()`.
    BarrierIgnoresSharedMemory,
    /// A dma-buf's offset and stride must be multiples of 64.
    AlignsPlanes,
    /// Dispatches do nothing.
    ExecutesNothing,
    /// The GPU has been reset, which only `glGetGraphicsResetStatus` tells: no call fails.
    WasResetQuietly,
    /// No program binary links.
    RejectsBinaries,
    /// Every program binary links, but as a kernel that has no resources.
    ReloadsBinariesWrongly,
    /// Every timer gives this many nanoseconds.
    TimerGives(u64),
    /// Every timer is disturbed while it runs.
    DisjointTimers,
}
