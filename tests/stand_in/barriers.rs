//! Random work on buffers and images. The stand-in judges its barriers, and the CPU its results.

use crate::devices::{MALI, adreno};
use crate::harness::*;
use crate::support::successor;
use fastrand::Rng;
use gles_compute::image::R32ui;
use gles_compute::sys::gl::{GL_SHADER_STORAGE_BARRIER_BIT, GL_TEXTURE_FETCH_BARRIER_BIT};
use gles_compute::types::Word;
use gles_compute::{Buffer, Gpu, Image, Launch, Result, Source};

const LEN: usize = 16;

/// How a kernel reaches its input.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Input {
    Storage,
    Uniform,
    Image,
    Sampler,
}

/// How it reaches its output. Through a counter, it only adds `LEN` to the first element.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Output {
    Storage,
    Image,
    Counter,
}

const INPUTS: [Input; 4] = [Input::Storage, Input::Uniform, Input::Image, Input::Sampler];
const OUTPUTS: [Output; 3] = [Output::Storage, Output::Image, Output::Counter];

fn source(input: Input, output: Output) -> Source {
    let (from, load) = match input {
        Input::Storage => {
            ("layout(std430, binding = 0) readonly buffer from { uint x[]; }", "x[i]")
        }
        Input::Uniform => ("layout(std140) uniform from { uvec4 x[4]; }", "x[i / 4][i % 4]"),
        Input::Image => {
            ("layout(r32ui, binding = 0) readonly uniform uimage2D from", "imageLoad(from, at).r")
        }
        Input::Sampler => ("uniform usampler2D from", "texelFetch(from, at, 0).r"),
    };
    let (to, store) = match output {
        Output::Storage => ("layout(std430, binding = 1) buffer to { uint y[]; }", "y[i] += v"),
        Output::Image => (
            "layout(r32ui, binding = 1) uniform uimage2D to",
            "imageStore(to, at, imageLoad(to, at) + v)",
        ),
        Output::Counter => (
            "layout(binding = 0) uniform atomic_uint to",
            "if (v != 0xdeadbeefu) atomicCounterIncrement(to)",
        ),
    };
    Source::new(format!(
        "layout(local_size_x = 8) in;
        uniform uint salt; {from}; {to};
        void main() {{
            int i = int(gl_GlobalInvocationID.x);
            ivec2 at = ivec2(i % 4, i / 4);
            uint v = {load} * 3u + salt;
            {store};
        }}"
    ))
}

enum Resource {
    Buffer(Buffer<u32>),
    Image(Image<R32ui>),
}

/// A launch that is kept, with what is bound to it.
struct Kept {
    launch: Launch,
    input: Input,
    output: Output,
    bound: Option<(usize, usize)>,
}

/// Three buffers and then three images, and what each should hold.
struct World<'a> {
    gpu: &'a Gpu,
    resources: Vec<Resource>,
    model: Vec<[u32; LEN]>,
    launches: Vec<Kept>,
    newest: usize,
    /// Two groups, written by a kernel before each indirect launch.
    counts: (Launch, Buffer<u32>),
    rng: Rng,
}

impl<'a> World<'a> {
    fn new(gpu: &'a Gpu) -> Result<Self> {
        let mut launches = Vec::new();
        for (input, output) in INPUTS.into_iter().flat_map(|from| OUTPUTS.map(|to| (from, to))) {
            let launch = gpu.launch(&gpu.kernel(source(input, output))?);
            launches.push(Kept { launch, input, output, bound: None });
        }
        let mut resources = Vec::new();
        for at in 0..6 {
            resources.push(match at < 3 {
                true => Resource::Buffer(gpu.zeroed(LEN)?),
                false => Resource::Image(gpu.zeroed_image([4, 4])?),
            });
        }
        let text = "layout(local_size_x = 1) in; layout(std430) buffer Counts { uint n[]; }; \
            void main() { n[0] = 2u; n[1] = 1u; n[2] = 1u; }";
        let mut counts = (gpu.launch(&gpu.kernel(text)?), gpu.zeroed(3)?);
        counts.0.bind("Counts", &counts.1);
        let (model, rng) = (vec![[0; LEN]; 6], Rng::with_seed(0));
        Ok(Self { gpu, resources, model, launches, newest: 0, counts, rng })
    }

    fn pick(&mut self, is_image: bool, other_than: Option<usize>) -> usize {
        let choices = (0..3).map(|at| at + 3 * usize::from(is_image));
        self.rng.choice(choices.filter(|at| Some(*at) != other_than).collect::<Vec<_>>()).unwrap()
    }

    fn buffer(&self, at: usize) -> &Buffer<u32> {
        let Resource::Buffer(buffer) = &self.resources[at] else { unreachable!() };
        buffer
    }

    fn rebind(&mut self, which: usize) {
        let Kept { input, output, .. } = self.launches[which];
        let from = self.pick(matches!(input, Input::Image | Input::Sampler), None);
        let to = self.pick(output == Output::Image, Some(from));
        let kept = &mut self.launches[which];
        for (name, at) in [("from", from), ("to", to)] {
            match &self.resources[at] {
                // As words, a buffer fits a uniform block's vectors too.
                Resource::Buffer(buffer) => kept.launch.bind(name, buffer.cast::<Word>().unwrap()),
                Resource::Image(image) => kept.launch.bind(name, image),
            };
        }
        kept.bound = Some((from, to));
    }

    fn launch(&mut self) -> Result<()> {
        // A launch that runs twice in a row changes no binding, and needs its barriers all the same.
        if self.rng.u8(..4) > 0 {
            self.newest = self.rng.usize(..self.launches.len());
        }
        if self.launches[self.newest].bound.is_none() || self.rng.bool() {
            self.rebind(self.newest);
        }
        let (kept, salt) = (&mut self.launches[self.newest], self.rng.u32(..1000));
        kept.launch.set("salt", salt);
        match self.rng.u8(..8) {
            0 => kept.launch.clone().flush_every(1).run(LEN)?,
            1 => self.counts.0.run(1).and_then(|()| kept.launch.run_indirect(&self.counts.1))?,
            _ => kept.launch.run(LEN)?,
        }
        let (from, to) = kept.bound.unwrap();
        let added = match kept.output {
            Output::Counter => std::array::from_fn(|i| if i == 0 { LEN as u32 } else { 0 }),
            _ => self.model[from].map(|x| x.wrapping_mul(3).wrapping_add(salt)),
        };
        self.model[to].iter_mut().zip(added).for_each(|(y, v)| *y = y.wrapping_add(v));
        Ok(())
    }

    fn copy(&mut self, from: usize, to: usize) -> Result<()> {
        use Resource::{Buffer, Image};
        self.model[to] = self.model[from];
        match (&self.resources[from], &self.resources[to]) {
            (Buffer(from), Buffer(to)) => self.gpu.copy(from, to),
            (Buffer(from), Image(to)) => self.gpu.copy_buffer_to_image(from, to),
            (Image(from), Buffer(to)) => self.gpu.copy_image_to_buffer(from, to),
            (Image(from), Image(to)) => self.gpu.copy_image(from, to),
        }
    }

    fn check(&self, at: usize) -> Result<()> {
        let found = match &self.resources[at] {
            Resource::Buffer(buffer) => self.gpu.read(buffer)?,
            Resource::Image(image) => self.gpu.read_image(image)?,
        };
        assert_eq!(found, self.model[at], "resource {at}");
        Ok(())
    }

    fn step(&mut self) -> Result<()> {
        let (any, buffer) = (self.rng.usize(..6), self.pick(false, None));
        let start = self.rng.usize(..LEN);
        match self.rng.u8(..20) {
            0 | 1 => {
                self.model[any] = std::array::from_fn(|_| self.rng.u32(..));
                match &self.resources[any] {
                    Resource::Buffer(buffer) => self.gpu.write(buffer, &self.model[any]),
                    Resource::Image(image) => self.gpu.write_image(image, &self.model[any]),
                }
            }
            2 | 3 => {
                let (to, from) = (self.pick(false, Some(buffer)), self.model[buffer]);
                self.model[to][..LEN - start].copy_from_slice(&from[start..]);
                self.gpu.copy(self.buffer(buffer).slice(start..), self.buffer(to))
            }
            4 => {
                self.model[buffer][start..].reverse();
                self.gpu.map_mut(self.buffer(buffer).slice(start..), |items| items.reverse())
            }
            5 | 6 => self.check(any),
            7 if start < 4 => self.gpu.fence().map(drop),
            8 => {
                let value = self.rng.u32(..);
                self.model[any] = [value; LEN];
                match &self.resources[any] {
                    Resource::Buffer(buffer) => self.gpu.fill(buffer, value),
                    Resource::Image(image) => self.gpu.clear_image(image, &[value]),
                }
            }
            9 => {
                let is_image = self.rng.bool();
                let to = self.pick(is_image, Some(any));
                self.copy(any, to)
            }
            10 => {
                let pending = match &self.resources[any] {
                    Resource::Buffer(buffer) => self.gpu.start_read(buffer)?,
                    Resource::Image(image) => self.gpu.start_read_image(image)?,
                };
                let expected = self.model[any];
                self.launch()?;
                pending.wait().map(|found| assert_eq!(found, expected))
            }
            11 => self.gpu.record(|| (0..3).try_for_each(|_| self.launch()))?.run(),
            _ => self.launch(),
        }
    }
}

#[test]
fn random_work_has_every_barrier_and_the_right_results() {
    on_stand_in(|| {
        for (lines, seeds) in [("", 0..12), (&*adreno(540), 12..15)] {
            let gpu = gpu_like(lines);
            let mut world = World::new(&gpu).unwrap();
            for seed in seeds {
                println!("seed {seed}");
                world.rng.seed(seed);
                (0..500).try_for_each(|_| world.step()).unwrap();
                (0..6).try_for_each(|at| world.check(at)).unwrap();
                assert_eq!(take_violations().first(), None);
            }
        }
    });
}

/// The bits of each barrier so far.
fn barriers() -> Vec<u32> {
    let calls = stand_in::driver().calls_of("glMemoryBarrier");
    calls.iter().map(|call| call.args[0] as u32).collect()
}

#[test]
fn launches_that_share_only_a_readonly_input_need_no_barrier() {
    on_stand_in(|| {
        let gpu = gpu_like("");
        let input = gpu.buffer(&[1u32]).unwrap();
        let outputs = [(); 16].map(|()| gpu.zeroed::<u32>(1).unwrap());
        let mut launch = successor(&gpu, "reader", &input, &outputs[0]);
        outputs.iter().for_each(|output| launch.bind("To", output).run(1).unwrap());
        assert_eq!(barriers(), []);
        // A writer of the input waits for its readers.
        launch.bind("From", gpu.buffer(&[5u32]).unwrap()).bind("To", &input).run(1).unwrap();
        assert_eq!(barriers(), [GL_SHADER_STORAGE_BARRIER_BIT]);
        assert!(outputs.iter().all(|output| gpu.read(output).unwrap() == [2]));
    });
}

#[test]
fn arms_driver_gets_the_texture_fetch_bit_between_two_passes() {
    const STORAGE: u32 = GL_SHADER_STORAGE_BARRIER_BIT;
    let panfrost =
        "GL_VENDOR=Panfrost\nGL_RENDERER=Mali-G52 (Panfrost)\nGL_VERSION=OpenGL ES 3.1 Mesa 25.0.7";
    for (name, lines, bits) in
        [("Arm", MALI, STORAGE | GL_TEXTURE_FETCH_BARRIER_BIT), ("Mesa", panfrost, STORAGE)]
    {
        case(name, || {
            let gpu = gpu_like(lines);
            let [first, second, third] = [(); 3].map(|()| gpu.zeroed::<u32>(1).unwrap());
            successor(&gpu, "first", &first, &second).run(1).unwrap();
            successor(&gpu, "second", &second, &third).run(1).unwrap();
            assert_eq!(barriers(), [bits]);
        });
    }
}
