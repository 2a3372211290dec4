//! The rows of the neural-network operations. bench/neural sets them against ncnn.

#[path = "../../../../examples/classify/src/resnet.rs"]
mod resnet;

use crate::table::{Bench, Row};
use gles_compute::types::F16;
use gles_compute_kernels::neural::Weights;
use resnet::{CLASSES, Precision, ResNet18};

pub fn matmul(bench: &Bench) -> anyhow::Result<()> {
    const SIDE: usize = 1024;
    let Bench { gpu, ops, .. } = bench;
    // Small whole numbers, which every format holds and sums exactly.
    let mut rng = fastrand::Rng::with_seed(1);
    let [left, right] = [(); 2].map(|()| Vec::from_iter((0..SIDE * SIDE).map(|_| rng.i8(-8..8))));
    let floats = |bytes: &[i8]| Vec::from_iter(bytes.iter().copied().map(f32::from));
    let (a, c) = (gpu.buffer(&floats(&left))?, gpu.zeroed(SIDE * SIDE)?);
    let b = gpu.buffer(&floats(&right))?;
    let halves = gpu.buffer(&Vec::from_iter(floats(&right).into_iter().map(F16::from_f32)))?;
    let bytes = Weights::int8(gpu.buffer(&right)?, gpu.buffer(&[1.0; SIDE])?);

    // Some of every row and every column.
    let is_right = &|| {
        let found = gpu.read(&c)?;
        gpu.write(&c, &vec![f32::NAN; c.len()])?;
        Ok((0..SIDE * SIDE).step_by(509).all(|at| {
            let (row, column) = (&left[at - at % SIDE..], right[at % SIDE..].iter().step_by(SIDE));
            found[at] == row.iter().zip(column).map(|(x, y)| f32::from(x * y)).sum::<f32>()
        }))
    };
    let tunable = Some("matmul");
    let run = |b: Weights| ops.matmul(&a, b, &c, [SIDE; 3]);
    bench.table(
        "Matrices of 1,024 x 1,024",
        &[
            Row { name: "matmul, f32", tunable, run: &|| run((&b).into()), is_right },
            Row { name: "matmul, F16", tunable, run: &|| run((&halves).into()), is_right },
            Row { name: "matmul, int8", tunable, run: &|| run(bytes.clone()), is_right },
        ],
    )
}

/// Parameters with a known answer, so that no download is needed. Each convolution averages the
/// channels under its centre, so each of the eight residual blocks doubles its input, and logit `i`
/// is `i` times the last block's output.
fn parameters(name: &str, shape: &[usize]) -> anyhow::Result<Vec<f32>> {
    let parameter = |at: usize| match *shape {
        [_, inputs, side, _] => f32::from(at % (side * side) == side * side / 2) / inputs as f32,
        [_, inputs] => (at / inputs) as f32 / inputs as f32,
        _ => f32::from(name.ends_with("weight") || name.ends_with("running_var")),
    };
    Ok((0..shape.iter().product()).map(parameter).collect())
}

pub fn resnet(bench: &Bench) -> anyhow::Result<()> {
    let Bench { gpu, ops, .. } = bench;
    let full = ResNet18::new(gpu, &parameters, Precision::F32)?;
    let half = ResNet18::new(gpu, &parameters, Precision::F16)?;
    let picture = vec![1.0; full.input.len()];
    let run = |net: &ResNet18| {
        gpu.write(&net.input, &picture)?;
        net.run(ops)
    };
    let is_right = |net: &ResNet18| {
        let logits = gpu.read(&net.logits)?;
        gpu.write(&net.logits, &[f32::NAN; CLASSES])?;
        let mut classes = (0u16..).map(f32::from).zip(logits);
        Ok(classes.all(|(class, logit)| (logit / 256.0 - class).abs() <= 1e-3 * class))
    };
    let tunable = Some("conv2d");
    bench.table(
        "One picture of 224 x 224",
        &[
            Row {
                name: "ResNet-18, f32",
                tunable,
                run: &|| run(&full),
                is_right: &|| is_right(&full),
            },
            Row {
                name: "ResNet-18, F16",
                tunable,
                run: &|| run(&half),
                is_right: &|| is_right(&half),
            },
        ],
    )
}
