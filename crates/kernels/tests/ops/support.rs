//! Devices, seeds and guarded slices for the tests of every operation.

use fastrand::Rng;
use gles_compute::info::Limits;
use gles_compute::types::Element;
use gles_compute::{Buffer, Device, DeviceBuilder, ErrorKind, Gpu, Result};
use gles_compute_kernels::Kernels;
use std::sync::LazyLock;

fn open(builder: DeviceBuilder) -> Kernels {
    Kernels::new(&builder.build().expect("the tests need an OpenGL ES 3.1 driver"))
}

/// The operations that most tests share, so that each kernel is compiled once.
pub fn ops() -> (&'static Kernels, Gpu) {
    static OPS: LazyLock<Kernels> = LazyLock::new(|| open(Device::builder()));
    (&OPS, OPS.device().lock().unwrap())
}

/// A device that is held to the limits that every device has, and to so few groups a dispatch that
/// small inputs are split as those past 65,535 groups are.
pub fn portable_device() -> &'static Device {
    static OPS: LazyLock<Kernels> = LazyLock::new(|| {
        let mut limits = Limits::portable();
        limits.max_group_count = [4; 3];
        open(Device::builder().limits(limits))
    });
    OPS.device()
}

/// Runs `test` with each choice of sizes that a tunable has, every GPU family's default among them.
pub fn each_candidate(tunable: &str, mut test: impl FnMut(&Kernels, &Gpu)) {
    let (shared, gpu) = ops();
    let ops = Kernels::new(shared.device());
    for sizes in ops.candidates(tunable).unwrap() {
        println!("{tunable}: {sizes}");
        ops.set_sizes(tunable, sizes).unwrap();
        test(&ops, &gpu);
    }
}

/// Runs `test` with the seeds below `count`. The output of a failed test ends with its seed.
pub fn each_seed(count: u64, mut test: impl FnMut(&mut Rng)) {
    for seed in 0..count {
        println!("seed {seed}");
        test(&mut Rng::with_seed(seed));
    }
}

/// Asserts an error of one kind whose message holds each of `parts`.
#[track_caller]
pub fn assert_error<T>(result: Result<T>, kind: ErrorKind, parts: &[&str]) {
    let Err(error) = result else { panic!("expected a {kind:?} error, but the call succeeded") };
    assert_eq!(error.kind(), kind, "{error}");
    for part in parts {
        assert!(error.to_string().contains(part), "{part:?} is not in: {error}");
    }
}

/// A slice in the middle of a buffer whose other bytes must not change.
pub struct Guarded<T> {
    bytes: Buffer<u8>,
    pub slice: Buffer<T>,
}

impl<T: Element> Guarded<T> {
    /// As a float, four of these are a NaN, which shows in any result that reads them.
    const GUARD: u8 = 0xff;

    /// Puts `data` at a random offset, which for one slice in three is 0.
    pub fn new(gpu: &Gpu, rng: &mut Rng, data: &[T]) -> Self {
        Self::at(gpu, if rng.u8(..3) == 0 { 0 } else { rng.usize(1..100) }, data)
    }

    /// Puts `data` after `offset` elements.
    pub fn at(gpu: &Gpu, offset: usize, data: &[T]) -> Self {
        let len = offset + data.len() + 8;
        let bytes = gpu.buffer(&vec![Self::GUARD; len * size_of::<T>()]).unwrap();
        let slice = bytes.cast::<T>().unwrap().slice(offset..offset + data.len());
        gpu.write(&slice, data).unwrap();
        Self { bytes, slice }
    }

    /// Reads the slice, and asserts that nothing around it was written.
    #[track_caller]
    pub fn read(&self, gpu: &Gpu) -> Vec<T> {
        let start = self.slice.raw_offset();
        let end = start + self.slice.len() * size_of::<T>();
        for (side, guard) in
            [("before", self.bytes.slice(..start)), ("after", self.bytes.slice(end..))]
        {
            let is_intact = gpu.read(guard).unwrap().iter().all(|byte| *byte == Self::GUARD);
            assert!(is_intact, "the memory {side} the slice was written");
        }
        gpu.read(&self.slice).unwrap()
    }
}

impl<T> AsRef<Buffer<T>> for Guarded<T> {
    fn as_ref(&self) -> &Buffer<T> {
        &self.slice
    }
}
