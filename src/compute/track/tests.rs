//! The barrier rules and the dependencies on indirect launches, with no driver.

use super::Usage::*;
use super::*;
use crate::sys::gl::*;
use std::sync::Arc;

const STORAGE: GLbitfield = GL_SHADER_STORAGE_BARRIER_BIT;

/// The barrier before a kernel with these storage blocks.
fn dispatch(tracker: &mut Tracker, reads: &[&History], writes: &[&History]) -> GLbitfield {
    reads.iter().for_each(|history| tracker.read(history, Storage));
    writes.iter().for_each(|history| tracker.kernel_write(history, Storage));
    tracker.end_command()
}

#[test]
fn readers_wait_once_for_the_writer_and_never_for_each_other() {
    let (mut tracker, input) = (Tracker::default(), History::default());
    assert_eq!(dispatch(&mut tracker, &[], &[&input]), 0);
    let barriers = [(); 16].map(|()| dispatch(&mut tracker, &[&input], &[&History::default()]));
    assert_eq!((barriers[0], &barriers[1..]), (STORAGE, &[0; 15][..]));
}

#[test]
fn a_writer_waits_for_earlier_readers_and_writers() {
    let (mut tracker, values) = (Tracker::default(), History::default());
    assert_eq!(dispatch(&mut tracker, &[&values], &[]), 0);
    assert_eq!(dispatch(&mut tracker, &[], &[&values]), STORAGE);
    assert_eq!(dispatch(&mut tracker, &[], &[&values]), STORAGE);
}

#[test]
fn each_later_usage_gets_its_own_bit_once() {
    let (mut tracker, values) = (Tracker::default(), History::default());
    dispatch(&mut tracker, &[], &[&values]);
    for (usage, bit) in [(Uniform, GL_UNIFORM_BARRIER_BIT), (Indirect, GL_COMMAND_BARRIER_BIT)] {
        for expected in [bit, 0] {
            tracker.read(&values, usage);
            assert_eq!(tracker.end_command(), expected, "{usage:?}");
        }
    }
    let before_read = [(); 2].map(|()| tracker.before_cpu_access(&values, BufferUpdate));
    assert_eq!(before_read, [GL_BUFFER_UPDATE_BARRIER_BIT, 0]);
}

#[test]
fn a_write_to_foreign_memory_may_be_a_write_to_anything() {
    let mut tracker = Tracker::default();
    dispatch(&mut tracker, &[], &[&History::foreign()]);
    assert_eq!(dispatch(&mut tracker, &[&History::default()], &[]), STORAGE);
}

#[test]
fn a_resource_is_busy_until_a_wait_has_passed_its_last_use() {
    let (mut tracker, [first, second]) = (Tracker::default(), <[History; 2]>::default());
    dispatch(&mut tracker, &[&first], &[]);
    let fence = tracker.now();
    tracker.copy_write(&second, BufferUpdate);
    tracker.end_command();
    assert!(tracker.may_be_busy(&first));
    tracker.note_finished(fence);
    assert_eq!([&first, &second].map(|one| tracker.may_be_busy(one)), [false, true]);
}

#[test]
fn a_dependency_ends_where_the_contents_are_replaced_or_when_the_launch_has_run() {
    let (contents, launch) = (IndirectDependencies::default(), Arc::<IndirectLaunch>::default());
    contents.add(&(0..30), &Dependency { launch: launch.clone(), is_rewritten: false });
    contents.overwrite(&(10..20));
    let count = |range| contents.of(&range).len();
    assert_eq!([0..10, 10..20, 19..21, 30..40].map(count), [1, 0, 1, 0]);
    launch.outcome.set(Ok(())).unwrap();
    assert_eq!(count(0..30), 0);
}
