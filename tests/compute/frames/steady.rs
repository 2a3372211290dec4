//! A camera that runs for a long time.

use super::*;
use crate::support::memfd::open_descriptors;
use gles_compute::sys::gl::*;
use std::collections::VecDeque;

const FRAMES: usize = 10_000;
const SIZE: [usize; 2] = [16, 8];
const PIXELS: usize = SIZE[0] * SIZE[1];

fn resident_kib() -> usize {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim_end_matches("kB").trim().parse().unwrap()
}

/// The live buffers, textures and samplers. Drivers count names from 1, and no frame makes four of
/// one kind. Only the stand-in can count fences and `EGLImage`s.
fn gl_objects(gpu: &Gpu) -> [usize; 3] {
    let count = |is_live: unsafe fn(GLuint) -> GLboolean| {
        // SAFETY: the call takes any name.
        (1..4 * FRAMES as GLuint).filter(|name| unsafe { is_live(*name) } != GL_FALSE).count()
    };
    // SAFETY: the calls change nothing.
    unsafe { gpu.with_raw_gl(|| [glIsBuffer, glIsTexture, glIsSampler].map(count)) }.unwrap()
}

/// Every frame comes in a new image, and in a new dma-buf if the driver takes those.
fn run_frames(gpu: &Gpu, can_import: bool) {
    let (mut image, total) = (gpu.zeroed_image::<R8>(SIZE).unwrap(), gpu.zeroed(1).unwrap());
    let (mut launch, groups) = (gpu.launch(&gpu.kernel(SUM).unwrap()), gpu.buffer(&[2, 1, 1u32]));
    let mut sequence = gpu
        .record(|| {
            gpu.fill(&total, 0u32)?;
            launch.bind("frame", &image).bind("Total", &total).run_indirect(groups?)
        })
        .unwrap();
    let (mut in_flight, mut counts, mut resident) = (VecDeque::new(), Vec::new(), Vec::new());
    for frame in 1..=FRAMES {
        let pixels = noise(PIXELS, frame as u64);
        let next = match can_import && frame % 2 == 0 {
            true => gpu.import_dma_buf(&DmaBuf::new(memfd(&pixels).as_fd(), SIZE)).unwrap(),
            false => gpu.image(SIZE, &pixels).unwrap(),
        };
        sequence.swap(&image, &next).unwrap().run().unwrap();
        image = next;
        in_flight.push_back((gpu.start_read(&total).unwrap(), sum(&pixels)));
        if in_flight.len() == 2 {
            let (pending, due) = in_flight.pop_front().unwrap();
            assert_eq!(pending.wait().unwrap(), [due], "frame {}", frame - 1);
        }
        // The first fifth fills the driver's caches.
        if frame % (FRAMES / 5) == 0 {
            gpu.finish().unwrap();
            counts.push((open_descriptors(), gl_objects(gpu)));
            resident.push(resident_kib());
        }
    }
    println!("descriptors and GL objects: {counts:?}; resident KiB: {resident:?}");
    assert!(counts.iter().all(|count| *count == counts[0]));
    // Half a KiB lost in each frame would be 4 MiB. Less than that is an allocator's own noise.
    assert!(resident[4] < resident[0] + 4096);
}

#[test]
fn over_ten_thousand_frames_memory_stays_flat() {
    let printed = child("only").run(|| match importing_gpu() {
        Some(gpu) => run_frames(&gpu, true),
        None => run_frames(&gpu(), false),
    });
    print!("{}", printed.unwrap_or_default());
}
