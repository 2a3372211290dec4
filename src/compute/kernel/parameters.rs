//! Lays out the words in which a launch keeps a kernel's parameters.
//!
//! A launch has two lists of words. `words` has a bit for each element that is still unset, and then
//! the plain uniforms, tightly packed. `block_words` has the uniform blocks, as the GPU reads them.

use crate::compute::reflect::{BlockKind, Interface};
use crate::types::ValueType;
use std::ops::Range;

/// A uniform, or a member of a uniform block.
pub(crate) struct Parameter {
    /// Its name as the kernel writes it, with the instance name if its block has one.
    pub name: String,
    /// Where the member's own path starts in `name`.
    pub path_start: usize,
    /// That path with a dot in front, as a struct that fills the block has it.
    pub field_path: String,
    pub ty: ValueType,
    pub is_array: bool,
    /// Its active elements, or 1.
    pub len: usize,
    /// The index of its block in the interface.
    pub block: Option<usize>,
    /// Its first word, in `words`, or in `block_words` if it is in a block.
    pub start: usize,
    /// Words from one element, one column and one row to the next.
    pub steps: [usize; 3],
    /// The bit in `words` that says whether its first element is unset.
    pub first_bit: usize,
}

impl Parameter {
    pub(crate) fn path(&self) -> &str {
        &self.name[self.path_start..]
    }

    /// Where one component is, counting column by column, in `words`, or in `block_words` if it is in a block.
    pub(crate) fn word(&self, element: usize, component: usize) -> usize {
        let ([element_step, column_step, row_step], rows) = (self.steps, usize::from(self.ty.rows));
        let within = component / rows * column_step + component % rows * row_step;
        self.start + element * element_step + within
    }

    pub(crate) fn bits(&self) -> Range<usize> {
        self.first_bit..self.first_bit + self.len
    }
}

#[derive(Default)]
pub(crate) struct Parameters {
    /// The plain uniforms come first, in the interface's order.
    pub list: Vec<Parameter>,
    /// The `words` of a launch in which nothing is set.
    pub blank: Vec<u32>,
    /// How many of its words hold bits.
    pub bit_words: usize,
    /// Where each of the interface's blocks is in `block_words`. Only uniform blocks take room.
    pub blocks: Vec<Range<usize>>,
}

impl Parameters {
    /// `alignment` is that of a uniform block's offset, in bytes.
    pub(super) fn new(interface: &Interface, alignment: usize) -> Self {
        let mut out = Self::default();
        let (mut bits, mut words) = (0, 0);
        for uniform in &interface.uniforms {
            let (ty, len) = (uniform.ty, uniform.array_len.unwrap_or(1));
            out.list.push(Parameter {
                name: uniform.name.clone(),
                path_start: 0,
                field_path: String::new(),
                ty,
                is_array: uniform.array_len.is_some(),
                len,
                block: None,
                start: words,
                steps: [ty.components(), ty.rows.into(), 1],
                first_bit: bits,
            });
            (bits, words) = (bits + len, words + len * ty.components());
        }
        for (index, block) in interface.blocks.iter().enumerate() {
            let start = out.block_words();
            if block.kind != BlockKind::Uniform {
                out.blocks.push(start..start);
                continue;
            }
            let start = start.next_multiple_of(alignment.div_ceil(4));
            out.blocks.push(start..start + block.size.next_multiple_of(16) / 4);
            let is_in_array = block.name.ends_with(']');
            let owner = block.instance.as_ref().or(is_in_array.then_some(&block.name));
            let prefix = owner.map(|name| format!("{name}.")).unwrap_or_default();
            for member in &block.members {
                let len = member.array.and_then(|array| array.len).unwrap_or(1);
                let (element, vector) =
                    (member.array.map_or(0, |array| array.stride / 4), member.matrix_stride / 4);
                out.list.push(Parameter {
                    name: format!("{prefix}{}", member.name),
                    path_start: prefix.len(),
                    field_path: format!(".{}", member.name),
                    ty: member.ty,
                    is_array: member.array.is_some(),
                    len,
                    block: Some(index),
                    start: start + member.offset / 4,
                    steps: if member.row_major {
                        [element, 1, vector]
                    } else {
                        [element, vector, 1]
                    },
                    first_bit: bits,
                });
                bits += len;
            }
        }
        out.bit_words = bits.div_ceil(32);
        out.list[..interface.uniforms.len()]
            .iter_mut()
            .for_each(|plain| plain.start += out.bit_words);
        out.blank = vec![0; out.bit_words + words];
        (0..bits).for_each(|bit| out.blank[bit / 32] |= 1 << (bit % 32));
        out
    }

    /// The length of `block_words`.
    pub(crate) fn block_words(&self) -> usize {
        self.blocks.last().map_or(0, |last| last.end)
    }

    pub(crate) fn of_block(&self, block: usize) -> impl Iterator<Item = &Parameter> + Clone {
        self.list.iter().filter(move |parameter| parameter.block == Some(block))
    }
}
