//! Runs the compiler in a child process, with limits on its memory and time.
//!
//! glslang has no limits of its own, and a few lines can exhaust it: copying a struct that holds
//! `float a[1 << 30]` takes an instruction for each element. Only glslang knows the lengths, so no
//! check of the text can find every such case.

use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, RawFd};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The memory that the child may add to what it inherits.
const MAX_BYTES: libc::rlim_t = 1 << 30;
const MAX_CPU_SECONDS: libc::rlim_t = 20;
/// Ends a child that uses no CPU, because it waits for a lock that another thread held at the fork.
const MAX_SECONDS: u32 = 600;

/// SPIR-V, or the compiler's log.
type Compiled = Result<Vec<u32>, String>;

/// Gives what `compile` gives. It must take no lock that another thread may hold, apart from the
/// allocator's.
pub(super) fn confined(compile: impl FnOnce() -> Compiled) -> Compiled {
    let failed = |error: io::Error| format!("ERROR: cannot start the compiler: {error}");
    let (mut reader, mut writer) = io::pipe().map_err(failed)?;
    // SAFETY: the child only allocates, computes and writes to the pipe. The C library makes its
    // allocator safe to use after a fork, and `_exit` runs none of the parent's destructors.
    let child = unsafe { libc::fork() };
    if child == 0 {
        _ = catch_unwind(AssertUnwindSafe(|| {
            detach_from_parent(writer.as_raw_fd());
            limit_this_process();
            send(&mut writer, compile())
        }));
        // SAFETY: as above.
        unsafe { libc::_exit(0) };
    }
    if child < 0 {
        return Err(failed(io::Error::last_os_error()));
    }
    drop(writer);
    let received = receive(&mut reader);
    // SAFETY: the child is this function's own, and a null status is allowed.
    while unsafe { libc::waitpid(child, std::ptr::null_mut(), 0) } < 0
        && io::Error::last_os_error().kind() == io::ErrorKind::Interrupted
    {}
    received.unwrap_or_else(|_| {
        Err(format!(
            "ERROR: the compiler crashed, or passed its limit of 1 GiB or {MAX_CPU_SECONDS} \
             seconds. Look for a very large array or struct"
        ))
    })
}

/// Gives up the parent's descriptors, apart from `kept`, and its handlers for the signals that end
/// the child. With no `exec` to close them, other threads' pipes, sockets and file locks would stay
/// open for the whole compilation, and a crash reporter would take the child's end for its own.
fn detach_from_parent(kept: RawFd) {
    let entries = std::fs::read_dir("/proc/self/fd").into_iter().flatten().flatten();
    let open: Vec<RawFd> =
        entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect();
    // SAFETY: the calls take plain values. The descriptors' owners never run again in the child,
    // and it has no need of stderr, where C++ would report that it ran out of memory.
    unsafe {
        for fd in open.into_iter().chain([libc::STDERR_FILENO]).filter(|fd| *fd != kept) {
            libc::close(fd);
        }
        for signal in [libc::SIGABRT, libc::SIGALRM, libc::SIGSEGV] {
            libc::signal(signal, libc::SIG_DFL);
        }
    }
}

fn limit_this_process() {
    let statistics = std::fs::read_to_string("/proc/self/statm").unwrap_or_default();
    let pages = statistics.split(' ').next().and_then(|pages| pages.parse::<libc::rlim_t>().ok());
    let at_most = |most| libc::rlimit { rlim_cur: most, rlim_max: most };
    // SAFETY: each call takes plain values, or a pointer to a live one. A lower limit stays.
    unsafe {
        if let Some(pages) = pages {
            let inherited = pages * libc::sysconf(libc::_SC_PAGESIZE) as libc::rlim_t;
            libc::setrlimit(libc::RLIMIT_AS, &at_most(inherited.saturating_add(MAX_BYTES)));
        }
        libc::setrlimit(libc::RLIMIT_CPU, &at_most(MAX_CPU_SECONDS));
        libc::setrlimit(libc::RLIMIT_CORE, &at_most(0));
        libc::alarm(MAX_SECONDS);
    }
}

/// Writes whether it compiled, a length, and that many bytes. The length tells a whole answer from
/// one that was cut short.
fn send(pipe: &mut impl Write, compiled: Compiled) -> io::Result<()> {
    pipe.write_all(&[compiled.is_ok().into()])?;
    let bytes = match &compiled {
        Ok(words) => crate::inputs::bytes_of(words),
        Err(log) => log.as_bytes(),
    };
    pipe.write_all(&bytes.len().to_ne_bytes())?;
    pipe.write_all(bytes)
}

fn receive(pipe: &mut impl Read) -> io::Result<Compiled> {
    let (mut is_ok, mut length) = ([0], [0; size_of::<usize>()]);
    pipe.read_exact(&mut is_ok)?;
    pipe.read_exact(&mut length)?;
    let mut bytes = vec![0; usize::from_ne_bytes(length)];
    pipe.read_exact(&mut bytes)?;
    Ok(match is_ok {
        [0] => Err(String::from_utf8_lossy(&bytes).into_owned()),
        _ => Ok(crate::inputs::elements_of(&bytes)),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_child_holds_none_of_the_parents_descriptors() {
        let (_reader, writer) = io::pipe().unwrap();
        // SAFETY: the call only asks about the descriptor.
        let is_open = || unsafe { libc::fcntl(writer.as_raw_fd(), libc::F_GETFD) } >= 0;
        assert_eq!((confined(|| Ok(vec![is_open().into()])), is_open()), (Ok(vec![0]), true));
    }

    #[test]
    fn the_child_runs_none_of_the_parents_crash_handlers() {
        // Rust's runtime has a handler for this signal, to report stack overflows.
        let has_handler = || {
            // SAFETY: zero is valid for the struct, and a null action changes nothing.
            unsafe {
                let mut action: libc::sigaction = std::mem::zeroed();
                libc::sigaction(libc::SIGSEGV, std::ptr::null(), &mut action);
                action.sa_sigaction != libc::SIG_DFL
            }
        };
        let in_child = confined(|| Ok(vec![has_handler().into()]));
        assert_eq!((in_child, has_handler()), (Ok(vec![0]), true));
    }
}
