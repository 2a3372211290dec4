//! The ready-made kernels, under the checker, which must find nothing in them.

use gles_compute::{Device, Result};
use gles_compute_check::Checker;
use gles_compute_kernels::Kernels;

fn main() -> Result<()> {
    let checker = Checker::new();
    let device = Device::builder().inspector(checker.clone()).build()?;
    let (gpu, ops) = (device.lock()?, Kernels::new(&device));

    let mut numbers: Vec<u32> = outside::noise(1).take(3000).collect();
    let keys = gpu.buffer(&numbers)?;
    ops.sort(&keys)?;
    numbers.sort();
    assert_eq!(gpu.read(&keys)?, numbers);

    let (a, b) = (gpu.buffer(&[1.0f32, 2.0, 3.0, 4.0])?, gpu.buffer(&[5.0f32, 6.0])?);
    let product = gpu.zeroed(2)?;
    ops.matmul(&a, &b, &product, [2, 2, 1])?;
    assert_eq!(gpu.read(&product)?, [17.0, 39.0]);

    assert!(checker.findings().is_empty(), "{:?}", checker.findings());
    println!("library: the sort and the product agree with the CPU");
    Ok(())
}
