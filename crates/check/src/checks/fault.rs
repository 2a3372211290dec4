//! A mistake as the machine records it: numbers only. `explain` puts it into words afterwards.

use super::precision::Loss;
use crate::code::{Register, Space};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;
use std::mem::{Discriminant, discriminant};

/// An invocation, by the index of its group and its index within that.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Who {
    pub group: u32,
    pub local: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Fault {
    /// The index of the operation at fault.
    pub op: u32,
    pub who: Who,
    pub detail: Detail,
    /// How often it happened. The other fields are those of the first time.
    pub count: u64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Detail {
    Index {
        index: u32,
        length: u32,
    },
    /// A member of a block lies past the end of the buffer.
    PastBinding {
        offset: u32,
    },
    Texel {
        texel: [i32; 3],
        level: u32,
    },
    Race {
        space: Space,
        address: u32,
        other: (u32, Who),
    },
    UnsetLocal {
        register: Register,
    },
    UnsetShared {
        address: u32,
        read: (u32, Who),
    },
    Math {
        operands: [u32; 3],
        used_at: u32,
    },
    Precision {
        loss: Loss,
        bits: u32,
    },
    /// `other` is where an invocation that is not with this one has stopped.
    Divergence {
        other: (u32, Who),
        arrived: u32,
    },
    Hang {
        rounds: u32,
        waits_on: Option<u32>,
    },
    Assertion,
}

impl Fault {
    pub fn new(op: u32, who: Who, detail: Detail) -> Self {
        Self { op, who, detail, count: 1 }
    }
}

/// Faults in the order that they first happened, with repeats counted.
#[derive(Default)]
pub(crate) struct Faults {
    list: Vec<Fault>,
    positions: FxHashMap<(u32, u32, Discriminant<Detail>), usize>,
}

impl Faults {
    pub fn add(&mut self, fault: Fault) {
        let variant = match fault.detail {
            Detail::Race { other: (op, _), .. } | Detail::UnsetShared { read: (op, _), .. } => op,
            Detail::Precision { loss, .. } => loss as u32,
            _ => 0,
        };
        match self.positions.entry((fault.op, variant, discriminant(&fault.detail))) {
            Entry::Occupied(position) => self.list[*position.get()].count += fault.count,
            Entry::Vacant(position) => {
                position.insert(self.list.len());
                self.list.push(fault);
            }
        }
    }

    pub fn take(&mut self) -> Vec<Fault> {
        self.positions.clear();
        std::mem::take(&mut self.list)
    }
}
