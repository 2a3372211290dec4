//! The jobs that have no counterpart in the peers.

use gles_compute::{Buffer, Context, Device, Gpu, Kernel, ProgramCache, gl, sys};
use std::time::Duration;
use work::{COMPILES, GROUP, SAXPY, count_chain, factors, memory, timed};

struct Saxpy {
    kernel: Kernel,
    x: Buffer<f32>,
    y: Buffer<f32>,
}

impl Saxpy {
    fn new(gpu: &Gpu, kernel: Kernel) -> Self {
        Self { kernel, x: gpu.buffer(&work::x()).unwrap(), y: gpu.zeroed(GROUP).unwrap() }
    }

    fn with_block(gpu: &Gpu) -> Self {
        let text = SAXPY.replace("uniform float a;", "layout(std140) uniform P { float a; };");
        Self::new(gpu, gpu.kernel(text).unwrap())
    }

    fn run_afresh(&self, gpu: &Gpu, a: f32) {
        let Self { kernel, x, y } = self;
        gpu.launch(kernel).bind("X", x).bind("Y", y).set("a", a).run(GROUP).unwrap();
    }

    fn check(&self, gpu: &Gpu, sum: f32) {
        work::check(&gpu.read(&self.y).unwrap(), sum);
    }
}

pub fn count_other_launches(gpu: &Gpu) {
    let saxpy = Saxpy::new(gpu, gpu.kernel(SAXPY).unwrap());
    let afresh = |steps| factors(steps).for_each(|a| saxpy.run_afresh(gpu, a));
    saxpy.check(gpu, count_chain("afresh", afresh));

    let saxpy = Saxpy::with_block(gpu);
    let mut launch = gpu.launch(&saxpy.kernel);
    launch.bind("X", &saxpy.x).bind("Y", &saxpy.y);
    let reused = |steps| factors(steps).for_each(|a| launch.set("a", a).run(GROUP).unwrap());
    saxpy.check(gpu, count_chain("block", reused));

    const RECORDED: u32 = 100;
    let saxpy = Saxpy::new(gpu, gpu.kernel(SAXPY).unwrap());
    let record = || {
        factors(RECORDED).for_each(|a| saxpy.run_afresh(gpu, a));
        Ok(())
    };
    let mut sequence = gpu.record(record).unwrap();
    let replayed = |steps| (0..steps / RECORDED).for_each(|_| sequence.run().unwrap());
    saxpy.check(gpu, count_chain("replayed", replayed));
}

pub fn count_calls() {
    let _current = Context::new().unwrap().make_current().unwrap();
    let calls = || {
        // SAFETY: the call takes no pointer.
        work::count_calls("call", |target, name| unsafe { sys::gl::glBindBuffer(target, name) });
        work::count_calls("wrapper", gl::bind_buffer);
    };
    gl::checked("binding", calls).unwrap();
}

/// Ten kernels take turns, while more and more others are alive.
pub fn count_in_a_crowd(gpu: &Gpu) {
    let mut crowd = Vec::new();
    for size in [10, 100, 1000, 10_000] {
        crowd.resize_with(size, || Saxpy::new(gpu, gpu.kernel(SAXPY).unwrap()));
        let ten = &crowd[size - 10..];
        let sum = count_chain(&size.to_string(), |steps| {
            for a in factors(steps / 10) {
                ten.iter().for_each(|saxpy| saxpy.run_afresh(gpu, a));
            }
        });
        ten.iter().for_each(|saxpy| saxpy.check(gpu, sum / 10.0));
    }
}

pub fn launch_a_million(gpu: &Gpu) {
    let plain = Saxpy::new(gpu, gpu.kernel(SAXPY).unwrap());
    for (name, saxpy) in [("plain", plain), ("block", Saxpy::with_block(gpu))] {
        let mut sum = 0.0;
        let [before, after] = [10_000, 1_000_000].map(|steps| {
            factors(steps).for_each(|a| saxpy.run_afresh(gpu, a));
            sum += factors(steps).sum::<f32>();
            saxpy.check(gpu, sum);
            memory("VmRSS")
        });
        println!("{name}-before {before}\n{name}-after {after}");
    }
}

/// The compile is on a device with no cache, so that storing does not flatter the ratio.
pub fn time_the_cache(plain: &Gpu) {
    let cache = ProgramCache::new(std::env::temp_dir().join("programs"));
    let cached = Device::builder().cache(&cache).build().unwrap().lock().unwrap();
    let [mut compile, mut store, mut reload] = [Duration::MAX; 3];
    for _ in 0..COMPILES {
        let (one, other) = (work::unseen_saxpy(), work::unseen_saxpy());
        for (gpu, text, best) in [
            (plain, &one, &mut compile),
            (&cached, &other, &mut store),
            (&cached, &other, &mut reload),
        ] {
            // This makes its context current.
            gpu.finish().unwrap();
            let saxpy = Saxpy::new(gpu, timed(best, || gpu.kernel(text).unwrap()));
            saxpy.run_afresh(gpu, 2.0);
            saxpy.check(gpu, 2.0);
        }
    }
    assert_eq!([cache.stats().hits, cache.stats().misses], [u64::from(COMPILES); 2]);
    for (name, best) in [("compile", compile), ("store", store), ("reload", reload)] {
        println!("{name} {}", best.as_secs_f64());
    }
}
