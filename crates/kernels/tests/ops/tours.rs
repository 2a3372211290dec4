//! What must hold for every operation, tested on tours that call each in every variant.

use crate::support::portable_device;
use gles_compute::{Gpu, Result};
use gles_compute_kernels::Kernels;

fn tour(ops: &Kernels, gpu: &Gpu) -> Result<()> {
    crate::primitives::tour(ops, gpu)
}

#[test]
fn every_operation_fits_the_portable_limits() {
    let gpu = portable_device().lock().unwrap();
    tour(&Kernels::new(gpu.device()), &gpu).unwrap();
    gpu.finish().unwrap();
}
