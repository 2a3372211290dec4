//! Makes `barrier()` order accesses to shared memory, on drivers where it does not by itself.

use super::Edits;

/// What is called in place of `barrier()`. A function fits wherever the call stood.
pub(in crate::source) const BARRIER_FUNCTION: &str =
    "void glc_barrier() { memoryBarrierShared(); barrier(); }";

/// Redirects each `barrier()` that does not come straight after a barrier for shared memory, and
/// tells whether there was one.
pub(in crate::source) fn order_shared_memory(tokens: &[&str], edits: &mut Edits) -> bool {
    // In `layout(shared)` the word means something else.
    let declares_shared = |pair: &[&str]| pair[0] == "shared" && !matches!(pair[1], "," | ")");
    if !tokens.windows(2).any(declares_shared) {
        return false;
    }
    let edit_count = edits.len();
    let (mut start, mut is_ordered) = (0, false);
    for statement in tokens.split_inclusive(|token| matches!(*token, ";" | "{" | "}")) {
        match statement {
            ["memoryBarrierShared" | "groupMemoryBarrier" | "memoryBarrier", "(", ")", ";"] => {
                is_ordered = true;
            }
            [other, "(", ")", ";"] if other.starts_with("memoryBarrier") => {}
            ["barrier", "(", ")", ";"] if is_ordered => {}
            _ => {
                is_ordered = false;
                for (at, call) in statement.windows(3).enumerate() {
                    if matches!(call, ["barrier", "(", ")" | "void"]) {
                        edits.insert(start + at, "glc_barrier".to_owned());
                    }
                }
            }
        }
        start += statement.len();
    }
    edits.len() > edit_count
}
