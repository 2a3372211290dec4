//! No frame waits for a later one, on a driver that runs behind its caller.
//!
//! A kernel holds the GPU until the test lets it go, so these tests compare no times: a call that
//! returns while the GPU is held has not waited for it. Only ANGLE on SwiftShader can be held like
//! that. llvmpipe runs a launch before it returns, and a real GPU would be reset.

use super::*;
use gles_compute::sys::gl::*;
use gles_compute::{Buffer, Device, Image, Launch, Pending};
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::sync::mpsc::{RecvTimeoutError::Timeout, channel};
use std::time::{Duration, Instant};

/// After this long the GPU is let go, so that a call which waits for it fails and does not hang.
const PATIENCE: Duration = Duration::from_secs(120);

const SIZE: [usize; 2] = [640, 480];
const PIXELS: usize = SIZE[0] * SIZE[1];

/// Waits for the gate, and then adds a frame's first pixel to a scaled offset.
const HOLD: &str = "
    layout(local_size_x = 1) in;
    uniform sampler2D frame;
    layout(std140) uniform Parameters { uint scale; };
    layout(std430, binding = 0) coherent buffer Gate { uint is_open; };
    layout(std430, binding = 1) readonly buffer Offset { uint offset; };
    layout(std430, binding = 2) writeonly buffer Seen { uint seen; };
    void main() {
        while (atomicOr(is_open, 0u) == 0u) {}
        seen = scale * offset + uint(texelFetch(frame, ivec2(0), 0).r * 255.0 + 0.5);
    }";

/// A buffer of one word, which the CPU can change while a kernel is running.
fn shared_word(gpu: &Gpu) -> (Buffer<u32>, &'static AtomicU32) {
    let (target, mut name) = (GL_COPY_WRITE_BUFFER, 0);
    let flags = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT_EXT | GL_MAP_COHERENT_BIT_EXT;
    // SAFETY: the buffer is the test's own, and nothing uses the word once the device has gone.
    // Kernels may use a buffer that is mapped persistently, and both sides use this one atomically.
    unsafe {
        let make = || {
            glGenBuffers(1, &mut name);
            glBindBuffer(target, name);
            glBufferStorageEXT(target, 4, [1u32].as_ptr().cast(), flags);
        };
        gpu.with_raw_gl(make).unwrap();
        let buffer = gpu.wrap_buffer(name).unwrap();
        let map = || {
            glBindBuffer(target, name);
            glMapBufferRange(target, 0, 4, flags).cast::<AtomicU32>().as_ref().unwrap()
        };
        (buffer, gpu.with_raw_gl(map).unwrap())
    }
}

/// A pipeline whose frames each have uploads, a fill, an indirect launch and a read.
struct Pipeline {
    device: Device,
    launch: Launch,
    one_group: Buffer<u32>,
    frame: Image<R8>,
    offset: Buffer<u32>,
    is_open: &'static AtomicU32,
}

impl Pipeline {
    fn new(gpu: &Gpu) -> Self {
        let (gate, is_open) = shared_word(gpu);
        let (frame, offset) = (gpu.zeroed_image(SIZE).unwrap(), gpu.zeroed(1).unwrap());
        let mut launch = gpu.launch(&gpu.kernel(HOLD).unwrap());
        launch.bind("Gate", gate).bind("frame", &frame).bind("Offset", &offset);
        let (device, one_group) = (gpu.device().clone(), gpu.buffer(&[1; 3]).unwrap());
        Self { device, launch, one_group, frame, offset, is_open }
    }

    /// Starts a frame whose result is `101 * level`. Gives the result's buffer, and a read of it.
    fn start(&mut self, level: u8) -> (Buffer<u32>, Pending<u32>) {
        let gpu = self.device.lock().unwrap();
        let seen = gpu.zeroed(1).unwrap();
        gpu.write_image(&self.frame, &vec![level; PIXELS]).unwrap();
        gpu.write(&self.offset, &[level.into()]).unwrap();
        gpu.fill(&seen, 1).unwrap();
        self.launch.bind("Seen", &seen).set("scale", 100u32).run_indirect(&self.one_group).unwrap();
        let pending = gpu.start_read(&seen).unwrap();
        (seen, pending)
    }

    /// Calls `work` while the GPU is held in frame 9, and gives it a read of that frame.
    fn while_held<T>(&mut self, work: impl FnOnce(&mut Self, Pending<u32>) -> T) -> T {
        let (is_open, (done, waiting)) = (self.is_open, channel::<()>());
        is_open.store(0, SeqCst);
        std::thread::scope(|scope| {
            let watchdog = scope.spawn(move || {
                let is_late = waiting.recv_timeout(PATIENCE) == Err(Timeout);
                is_open.store(1, SeqCst);
                is_late
            });
            // A panic drops this too, which lets the GPU go.
            let done = done;
            let ((_, held), fence) = (self.start(9), self.device.lock().unwrap().fence().unwrap());
            let result = work(self, held);
            let has_finished = self.device.lock().unwrap().poll(&fence).unwrap();
            drop(done);
            assert!(!watchdog.join().unwrap(), "a call has waited for the GPU");
            assert!(!has_finished, "the GPU was not held");
            result
        })
    }
}

/// ANGLE's contexts share one queue, so a test that holds it needs a process of its own.
fn on_a_gpu_that_can_be_held(test: impl FnOnce(Pipeline)) {
    if !gpu().info().renderer.contains("SwiftShader") {
        return crate::support::not_run("only ANGLE on SwiftShader can be held behind its caller");
    }
    let printed = child("only").run(|| {
        let pipeline = Pipeline::new(&gpu());
        test(pipeline);
    });
    print!("{}", printed.unwrap_or_default());
}

/// Prints how long a call takes, for `--nocapture`.
fn timed<T>(name: &str, call: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = call();
    println!("{name}: {:?}", start.elapsed());
    result
}

#[test]
fn a_finished_frame_is_read_while_the_next_has_an_indirect_launch() {
    on_a_gpu_that_can_be_held(|mut pipeline| {
        let gpu = pipeline.device.lock().unwrap();
        let (_, first) = pipeline.start(1);
        let (second, ready) = pipeline.start(2);
        assert!(ready.wait_timeout(PATIENCE));
        let held = pipeline.while_held(|_, held| {
            assert_eq!(timed("a pending frame", || first.wait()).unwrap(), [101]);
            // This maps the buffer, as a pending read does without `GL_EXT_buffer_storage`.
            assert_eq!(timed("a finished buffer", || gpu.read(&second)).unwrap(), [202]);
            assert!(!held.is_ready() && !held.wait_timeout(Duration::from_millis(1)));
            held
        });
        assert_eq!(held.wait().unwrap(), [909]);
    });
}

#[test]
fn an_idle_image_is_read_and_written_while_the_gpu_is_busy() {
    on_a_gpu_that_can_be_held(|mut pipeline| {
        let (gpu, pixels) = (pipeline.device.lock().unwrap(), noise(PIXELS, 1));
        let idle = gpu.image::<R8>(SIZE, &pixels).unwrap();
        let before = gpu.start_read_image(&idle).unwrap();
        gpu.finish().unwrap();
        let (zeros, fresh) = (vec![0; PIXELS], gpu.zeroed_image::<R8>(SIZE).unwrap());
        let after = pipeline.while_held(|_, _| {
            assert!(timed("a pending image", || before.wait()).unwrap() == pixels);
            timed("an upload to an idle image", || gpu.write_image(&idle, &zeros)).unwrap();
            gpu.write_image(&fresh, &pixels).unwrap();
            [&idle, &fresh].map(|image| gpu.start_read_image(image).unwrap())
        });
        assert!(after.map(|read| read.wait().unwrap()) == [zeros, pixels]);
    });
}

#[test]
fn later_frames_are_uploaded_beside_a_thread_that_waits() {
    on_a_gpu_that_can_be_held(|mut pipeline| {
        let (consumer, later) = pipeline.while_held(|pipeline, held| {
            let (started, has_started) = channel();
            let consumer = std::thread::spawn(move || {
                started.send(()).unwrap();
                held.wait()
            });
            has_started.recv().unwrap();
            // The frames use the very image and buffer that the held one has yet to read.
            let later = [1, 2, 3, 4].map(|level| {
                std::thread::sleep(Duration::from_millis(20));
                timed("a frame beside a waiting thread", || pipeline.start(level).1)
            });
            assert!(!consumer.is_finished());
            (consumer, later)
        });
        assert_eq!(consumer.join().unwrap().unwrap(), [909]);
        assert_eq!(later.map(|read| read.wait().unwrap()[0]), [101, 202, 303, 404]);
    });
}
