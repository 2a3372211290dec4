//! The work with gles-compute-kernels, at its default sizes.

use crate::{Contender, Work};
use anyhow::Result;
use gles_compute::{Buffer, Device};
use gles_compute_kernels::Kernels;

pub struct Ours {
    ops: Kernels,
    input: Buffer<u32>,
    output: Buffer<u32>,
}

impl Ours {
    pub fn new(data: &[u32]) -> Result<Self> {
        let gpu = Device::new()?.lock()?;
        let (input, output) = (gpu.buffer(data)?, gpu.zeroed(data.len())?);
        Ok(Self { ops: Kernels::new(gpu.device()), input, output })
    }
}

impl Contender for Ours {
    fn renderer(&self) -> &str {
        &self.ops.device().info().renderer
    }

    fn run(&mut self, work: Work) -> Result<()> {
        let Self { ops, input, output } = &*self;
        let gpu = ops.device().lock()?;
        match work {
            Work::Sum => ops.sum(input, output.slice(..1))?,
            Work::ExclusiveScan => ops.exclusive_scan(input, output)?,
            // The sort is in place and the peer's is not, so the copy is part of our time.
            Work::Sort => gpu.copy(input, output).and_then(|()| ops.sort(output))?,
        }
        Ok(gpu.finish()?)
    }

    fn read_output(&self) -> Result<Vec<u32>> {
        Ok(self.ops.device().lock()?.read(&self.output)?)
    }
}
