//! What must hold for every operation.

use gles_compute::Device;
use gles_compute::info::Limits;
use gles_compute_kernels::Kernels;
use tour::{Memory, TOURS};

#[test]
fn every_operation_fits_the_portable_limits_and_repeats_its_bits() {
    let gpu = Device::builder().limits(Limits::portable()).build().unwrap().lock().unwrap();
    let ops = Kernels::new(gpu.device());
    for (name, tour) in TOURS {
        let [first, second] = [(); 2].map(|()| {
            let memory = Memory::new(&gpu);
            tour(&ops, &memory).unwrap();
            (memory.contents().unwrap(), ops.scratch_bytes())
        });
        assert!(first == second, "{name}");
    }
}
