//! Removes the jumps and moves that lowering leaves, and resolves labels.
//!
//! Nothing that could give a finding is removed or moved, except a load whose value nothing reads.
//! glslang loads all of a vector for `v.xy`, and that must not race with a write of `v.z`.

use crate::code::{Action, Code, DISCARD, Op, Register};
use std::ops::Range;

pub(super) fn finish(
    code: &mut Code,
    pinned: impl IntoIterator<Item = Range<Register>>,
    labels: u32,
) {
    let mut is_pinned = vec![false; code.registers.len()];
    for range in pinned {
        is_pinned[range.start as usize..range.end as usize].fill(true);
    }
    thread_jumps(code, labels);
    // Each removal can lay another bare: a jump over a jump that has gone, then its label.
    for _ in 0..3 {
        remove_idle_jumps(code, labels);
    }
    remove_unused(code, &is_pinned);
    write_in_place(code, &is_pinned);
    propagate_copies(code);
    remove_unused(code, &is_pinned);
    resolve_labels(code, labels);
    crate::checks::race::excuse_reads_before_swaps(code);
}

fn retain(code: &mut Code, keep: &[bool]) {
    let mut flags = keep.iter();
    code.ops.retain(|_| flags.next() == Some(&true));
    let mut flags = keep.iter();
    code.places.retain(|_| flags.next() == Some(&true));
}

fn is_jump(op: &Op) -> bool {
    matches!(op.action, Action::Jump | Action::JumpUnless)
}

/// Points each jump that leads to another jump at that one's target.
fn thread_jumps(code: &mut Code, labels: u32) {
    let mut leads_to: Vec<u32> = (0..labels).collect();
    for pair in code.ops.windows(2).rev() {
        if (pair[0].action, pair[1].action) == (Action::Label, Action::Jump) {
            leads_to[pair[0].detail as usize] = leads_to[pair[1].detail as usize];
        }
    }
    for op in code.ops.iter_mut().filter(|op| is_jump(op)) {
        op.detail = leads_to[op.detail as usize];
    }
}

/// Removes labels that nothing jumps to, jumps that nothing reaches, and jumps to the next operation.
fn remove_idle_jumps(code: &mut Code, labels: u32) {
    let mut is_target = vec![false; labels as usize];
    code.ops.iter().filter(|op| is_jump(op)).for_each(|op| is_target[op.detail as usize] = true);
    let mut is_reached = true;
    let keep = |(index, op): (usize, &Op)| match op.action {
        Action::Label => {
            is_reached |= is_target[op.detail as usize];
            is_target[op.detail as usize]
        }
        Action::Jump => {
            let mut next = code.ops[index + 1..].iter().take_while(|op| op.action == Action::Label);
            let is_needed = is_reached && !next.any(|label| label.detail == op.detail);
            is_reached &= !is_needed;
            is_needed
        }
        _ => true,
    };
    let keep: Vec<bool> = code.ops.iter().enumerate().map(keep).collect();
    retain(code, &keep);
}

fn count_reads(code: &Code, is_pinned: &[bool]) -> Vec<u32> {
    let mut reads: Vec<u32> = is_pinned.iter().map(|pinned| u32::from(*pinned)).collect();
    code.ops.iter().flat_map(|op| op.inputs).for_each(|input| reads[input as usize] += 1);
    reads
}

/// Turns `t = f(..); v = t` into `v = f(..)`, where nothing else reads `t`.
fn write_in_place(code: &mut Code, is_pinned: &[bool]) {
    let reads = count_reads(code, is_pinned);
    let mut keep = vec![true; code.ops.len()];
    for index in (1..code.ops.len()).rev() {
        let Op { action, out, inputs: [source, ..], .. } = code.ops[index];
        if action == Action::Move
            && code.ops[index - 1].out == source
            && reads[source as usize] == 1
        {
            code.ops[index - 1].out = out;
            keep[index] = false;
        }
    }
    retain(code, &keep);
}

/// Reads an original instead of its copy, where neither can have changed since the copy was made.
fn propagate_copies(code: &mut Code) {
    // Times are the indices of operations, from 1.
    let mut written_at = vec![0; code.registers.len()];
    let mut copy_of: Vec<Option<Register>> = vec![None; code.registers.len()];
    let mut known_since = 0;
    for (now, op) in (1..).zip(&mut code.ops) {
        for input in &mut op.inputs {
            let copied_at = written_at[*input as usize];
            if let Some(original) = copy_of[*input as usize]
                && copied_at > known_since
                && copied_at > written_at[original as usize]
            {
                *input = original;
            }
        }
        written_at[op.out as usize] = now;
        copy_of[op.out as usize] = (op.action == Action::Move).then_some(op.inputs[0]);
        // Other paths join at the first two, and the rest write registers that they do not name.
        use Action::{EnterLoop, Label, StoreLocal, Texture, Unset};
        if matches!(op.action, Label | EnterLoop | StoreLocal | Unset | Texture) {
            known_since = now;
        }
    }
}

fn remove_unused(code: &mut Code, is_pinned: &[bool]) {
    let mut reads = count_reads(code, is_pinned);
    let mut keep = vec![true; code.ops.len()];
    for (op, keep) in code.ops.iter_mut().zip(&mut keep).rev() {
        if reads[op.out as usize] == 0 {
            op.out = DISCARD;
            if matches!(
                op.action,
                Action::Move | Action::Select | Action::Math(_) | Action::Load(_)
            ) {
                op.inputs.iter().for_each(|input| reads[*input as usize] -= 1);
                *keep = false;
            }
        }
    }
    retain(code, &keep);
}

fn resolve_labels(code: &mut Code, labels: u32) {
    let mut positions = vec![0; labels as usize];
    let mut position = 0;
    for (op, place) in code.ops.iter().zip(&code.places) {
        match op.action {
            Action::Label => positions[op.detail as usize] = position,
            Action::EnterLoop => code.loops[op.detail as usize].ops.start = position,
            _ => {}
        }
        position += u32::from(op.action != Action::Label);
        if let Some(index) = place.in_loop {
            code.loops[index as usize].ops.end = position;
        }
    }
    for op in code.ops.iter_mut().filter(|op| is_jump(op)) {
        op.detail = positions[op.detail as usize];
    }
    let keep: Vec<bool> = code.ops.iter().map(|op| op.action != Action::Label).collect();
    retain(code, &keep);
}
