use super::conv2d::Slide;
use super::data::{Maker, assert_close, bits, flat, indices};
use crate::support::{each_candidate, each_seed, ops};
use fastrand::Rng;
use gles_compute_kernels::Kernels;
use gles_compute_kernels::neural::Pool;

fn check(ops: &Kernels, make: &mut Maker, input: [usize; 4], slide: Slide) {
    println!("{input:?}, {slide:?}");
    let shape = slide.output_shape(input, input[3]);
    let (values, buffer) = make.tensor(input.iter().product());
    let output = make.output(shape.iter().product());
    let pool =
        Pool::new(input, slide.size).stride(slide.stride).uneven_padding(slide.before, slide.after);
    assert_eq!(pool.output_shape().unwrap(), shape);
    let windows: Vec<Vec<f64>> = indices(shape)
        .map(|[image, y, x, channel]| {
            let pixels = indices(slide.size).filter_map(|tap| slide.source(input, [y, x], tap));
            pixels.map(|[y, x]| values[flat(input, [image, y, x, channel])].into()).collect()
        })
        .collect();
    let expect = |summary: &dyn Fn(&Vec<f64>) -> f64, tolerance| {
        let expected: Vec<f64> = windows.iter().map(summary).collect();
        assert_close(&output.read(make.gpu), &expected, tolerance);
    };

    ops.max_pool(&buffer, &output, &pool).unwrap();
    expect(&|window| window.iter().copied().fold(f64::MIN, f64::max), 0.0);
    ops.average_pool(&buffer, &output, &pool).unwrap();
    expect(&|window| window.iter().sum::<f64>() / window.len() as f64, 1e-6);
    ops.average_pool(&buffer, &output, pool.count_padding()).unwrap();
    expect(&|window| window.iter().sum::<f64>() / (slide.size[0] * slide.size[1]) as f64, 1e-6);
}

#[test]
fn pools_match_the_reference() {
    let (ops, gpu) = ops();
    each_seed(30, |rng| {
        let [size, stride] = [(); 2].map(|()| [(); 2].map(|()| rng.usize(1..5)));
        let [before, after] = [(); 2].map(|()| size.map(|side| rng.usize(..side)));
        let mut make = Maker::new(&gpu, rng);
        let input = [make.rng.usize(..3), make.rng.usize(4..9), make.rng.usize(4..9), make.side(9)];
        check(ops, &mut make, input, Slide { size, stride, dilation: [1; 2], before, after });
    });
}

#[test]
fn large_windows_match_with_every_team() {
    let mut rng = Rng::with_seed(0);
    each_candidate("softmax", |ops, gpu| {
        let slide = Slide { stride: [31; 2], ..Slide::square(37) };
        check(ops, &mut Maker::new(gpu, &mut rng), [1, 40, 35, 5], slide);
    });
}

#[test]
fn a_global_pool_loses_no_pixels() {
    let (ops, gpu) = ops();
    let shape = [1, 720, 1280, 1];
    let values: Vec<f32> = (0..720 * 1280).map(|at| (at / (180 * 1280)) as f32).collect();
    let (input, output) = (gpu.buffer(&values).unwrap(), gpu.zeroed(2).unwrap());
    ops.average_pool(&input, output.slice(..1), Pool::global(shape)).unwrap();
    ops.max_pool(&input, output.slice(1..), Pool::global(shape)).unwrap();
    assert_close(&gpu.read(&output).unwrap(), &[1.5, 3.0], 1e-6);
}

#[test]
fn the_maximum_orders_zeros_infinities_and_nan() {
    let (ops, gpu) = ops();
    let (nan, infinity) = (f32::NAN, f32::INFINITY);
    let pairs = [[-0.0, 0.0], [-0.0, -1.0], [-infinity; 2], [infinity, -nan], [nan, 1.0]];
    let (input, output) = (gpu.buffer(pairs.as_flattened()).unwrap(), gpu.zeroed(5).unwrap());
    ops.max_pool(&input, &output, Pool::new([1, 5, 2, 1], [1, 2])).unwrap();
    let found = gpu.read(&output).unwrap();
    assert_eq!(bits(&found[..3]), bits(&[0.0, -0.0, -infinity]));
    assert!(found[3].is_nan() && found[4].is_nan(), "{found:?}");
}
