//! `Profile`: where the GPU's time went, by kernel name.

use super::device::Gpu;
use super::queue::{Activity, Span};
use super::resource::Clock;
use crate::error::Result;
use std::cmp::Reverse;
use std::fmt;
use std::time::Duration;

/// The time of each command in some work, from [`Gpu::profile`]. It displays as a table.
#[derive(Clone, Debug)]
pub struct Profile {
    spans: Vec<Span>,
    clock: Clock,
}

/// All the commands of one name in a [`Profile`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ProfileRow {
    /// The kernel's [name](crate::Source::name), or `(copy)`, `(fill)`, `(upload)` or `(image read)`.
    pub name: String,
    /// How many there were.
    pub launches: usize,
    /// Their time together.
    pub time: Duration,
    /// Their part of the whole profile's time, from 0 to 1.
    pub share: f64,
}

impl Gpu {
    /// Runs `work`, and times each launch, copy, fill and upload that it gives this device.
    ///
    /// Each command runs alone, from an idle GPU to an idle GPU. So the times show which kernels
    /// are worth working on, and their sum is more than [`time`](Self::time) gives for the whole.
    ///
    /// ```
    /// # let gpu = gles_compute::Device::new()?.lock()?;
    /// # let idle = gles_compute::Source::new("layout(local_size_x = 1) in; void main() {}");
    /// let kernel = gpu.kernel(idle.name("idle"))?;
    /// let profile = gpu.profile(|| gpu.launch(&kernel).run(1))?;
    /// println!("{profile}");
    /// assert_eq!(profile.rows()[0].name, "idle");
    /// # Ok::<(), gles_compute::Error>(())
    /// ```
    pub fn profile(&self, work: impl FnOnce() -> Result<()>) -> Result<Profile> {
        self.device().with_queue(|queue| queue.check_not_recording("a profile"))?;
        let spans = self.collect(|queue| &mut queue.spans, work)?;
        self.device().with_queue(|queue| {
            // These commands are also part of any profile that this one is inside.
            queue.spans.iter_mut().for_each(|outer| outer.extend_from_slice(&spans));
            Ok(())
        })?;
        // Times by two clocks do not compare, but every command has a wall time.
        let is_by_gpu = !spans.is_empty() && spans.iter().all(|one| one.timing.clock == Clock::Gpu);
        Ok(Profile { spans, clock: if is_by_gpu { Clock::Gpu } else { Clock::Wall } })
    }
}

fn name_of(span: &Span) -> &str {
    match &span.activity {
        Activity::Kernel(name) => name,
        Activity::Copy => "(copy)",
        Activity::Fill => "(fill)",
        Activity::Upload => "(upload)",
    }
}

fn json_string(text: &str) -> String {
    let escaped = text.chars().map(|letter| match letter {
        '"' | '\\' | ..' ' => format!("\\u{:04x}", u32::from(letter)),
        _ => letter.to_string(),
    });
    format!("\"{}\"", escaped.collect::<String>())
}

impl Profile {
    fn time_of(&self, span: &Span) -> Duration {
        if self.clock == Clock::Gpu { span.timing.elapsed } else { span.timing.wall }
    }

    /// What measured all of the times.
    pub fn clock(&self) -> Clock {
        self.clock
    }

    /// The sum of the commands' times.
    pub fn total(&self) -> Duration {
        self.spans.iter().map(|span| self.time_of(span)).sum()
    }

    /// The memory barriers that the commands needed. On a phone, each one drains the GPU.
    pub fn barriers(&self) -> u64 {
        self.spans.iter().map(|span| span.barriers).sum()
    }

    /// One row for each name, with the longest time first.
    pub fn rows(&self) -> Vec<ProfileRow> {
        let mut spans: Vec<&Span> = self.spans.iter().collect();
        spans.sort_by_key(|span| name_of(span));
        let total = self.total().max(Duration::from_nanos(1));
        let rows = spans.chunk_by(|one, next| name_of(one) == name_of(next)).map(|same| {
            let time: Duration = same.iter().map(|span| self.time_of(span)).sum();
            let (name, share) = (name_of(same[0]).to_owned(), time.div_duration_f64(total));
            ProfileRow { name, launches: same.len(), time, share }
        });
        let mut rows: Vec<_> = rows.collect();
        rows.sort_by_key(|row| Reverse(row.time));
        rows
    }

    /// The commands end to end, in the JSON trace format that Perfetto and `chrome://tracing` open.
    pub fn to_trace(&self) -> String {
        let microseconds =
            |time: Duration| format!("{}.{:03}", time.as_micros(), time.subsec_nanos() % 1000);
        let mut trace = format!(
            r#"{{"traceEvents":[{{"name":"thread_name","ph":"M","pid":1,"tid":1,"args":{{"name":"GPU, by {}"}}}}"#,
            self.clock
        );
        let mut start = Duration::ZERO;
        for span in &self.spans {
            trace += &format!(
                ",\n{{\"name\":{},\"ph\":\"X\",\"pid\":1,\"tid\":1,\"ts\":{},\"dur\":{},\"args\":{{\"barriers\":{}}}}}",
                json_string(name_of(span)),
                microseconds(start),
                microseconds(self.time_of(span)),
                span.barriers
            );
            start += self.time_of(span);
        }
        trace + "]}\n"
    }
}

impl fmt::Display for Profile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (rows, milliseconds) = (self.rows(), |time: Duration| time.as_secs_f64() * 1e3);
        let width = rows.iter().map(|row| row.name.chars().count()).fold(6, usize::max);
        writeln!(f, "{:width$}  launches   time (ms)   share", "kernel")?;
        for ProfileRow { name, launches, time, share } in rows {
            let (time, percent) = (milliseconds(time), 100.0 * share);
            writeln!(f, "{name:width$}  {launches:8}  {time:10.3}  {percent:5.1}%")?;
        }
        let (launches, total) = (self.spans.len(), milliseconds(self.total()));
        writeln!(f, "{:width$}  {launches:8}  {total:10.3}", "total")?;
        write!(f, "barriers: {}; timed by {}", self.barriers(), self.clock)
    }
}
