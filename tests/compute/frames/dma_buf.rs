//! Planes that are imported, and sampled in place.

use super::*;
use crate::support::memfd::open_descriptors;
use gles_compute::image::{Format, Rg8, Rgba8, Rgba16f};
use gles_compute::types::F16;
use std::io::{Seek, SeekFrom};
use std::os::unix::fs::{FileExt, MetadataExt};

fn rows(bytes: &[u8], [row_len, height]: [usize; 2], offset: usize, stride: usize) -> Vec<u8> {
    (0..height).flat_map(|y| &bytes[offset + y * stride..][..row_len]).copied().collect()
}

fn assert_each_layout<F: Format<Channel = u8>>(gpu: &Gpu) {
    for (size @ [width, height], offset, padding) in [
        ([1, 1], 0, 0),
        ([64, 64], 0, 0),
        ([67, 45], 0, 0),
        ([67, 45], 4096, 60),
        ([5, 3], 4081, 0),
        ([33, 7], 3, 5),
    ] {
        let (row_len, stride) = (width * F::CHANNELS, (width + padding) * F::CHANNELS);
        // The last row has no padding, so the plane ends with its memory.
        let bytes = noise(offset + (height - 1) * stride + row_len, offset as u64);
        let memory = memfd(&bytes);
        let plane = DmaBuf::new(memory.as_fd(), size).offset(offset).stride(stride);
        for plane in [plane, plane.modifier(DmaBuf::LINEAR), plane.modifier((1 << 56) - 1)] {
            let image = gpu.import_dma_buf::<F>(&plane).unwrap();
            let due = rows(&bytes, [row_len, height], offset, stride);
            assert_eq!(gpu.read_image(&image).unwrap(), due, "{plane:?}");
        }
    }
}

#[test]
fn a_plane_is_read_at_its_offset_and_stride() {
    let Some(gpu) = importing_gpu() else { return };
    assert_each_layout::<R8>(&gpu);
    assert_each_layout::<Rg8>(&gpu);
    assert_each_layout::<Rgba8>(&gpu);

    let halves = [0.5, -2.0, 1000.0, 1.0].map(F16::from_f32);
    let memory = memfd(halves.map(|half| half.to_bits().to_le_bytes()).as_flattened());
    let image = gpu.import_dma_buf::<Rgba16f>(&DmaBuf::new(memory.as_fd(), [1, 1])).unwrap();
    assert_eq!(gpu.read_image(&image).unwrap(), halves);
}

#[test]
fn nv12_is_two_planes_of_one_buffer() {
    let Some(gpu) = importing_gpu() else { return };
    let bytes = noise(128 + 80 * (45 + 23), 1);
    let memory = memfd(&bytes);
    let plane = DmaBuf::new(memory.as_fd(), [67, 45]).stride(80).offset(128);
    let luma = gpu.import_dma_buf::<R8>(&plane).unwrap();
    let chroma = gpu.import_dma_buf::<Rg8>(&plane.nv12_chroma()).unwrap();
    assert_eq!(gpu.read_image(&luma).unwrap(), rows(&bytes, [67, 45], 128, 80));
    assert_eq!(gpu.read_image(&chroma).unwrap(), rows(&bytes, [68, 23], 128 + 80 * 45, 80));
}

#[test]
fn each_launch_sees_what_the_buffer_holds_then() {
    let Some(gpu) = importing_gpu() else { return };
    let memory = memfd(&[0; 32 * 32]);
    let frame = gpu.import_dma_buf::<R8>(&DmaBuf::new(memory.as_fd(), [32, 32])).unwrap();
    let total = gpu.zeroed::<u32>(1).unwrap();
    let mut launch = gpu.launch(&gpu.kernel(SUM).unwrap());
    launch.bind("frame", &frame).bind("Total", &total);
    for seed in 0..4 {
        let pixels = noise(32 * 32, seed);
        memory.write_all_at(&pixels, 0).unwrap();
        gpu.write(&total, &[0]).unwrap();
        launch.run([32, 32]).unwrap();
        assert_eq!(gpu.read(&total).unwrap(), [sum(&pixels)]);
    }
}

#[test]
fn an_import_touches_no_pixel_that_is_not_sampled() {
    let Some(gpu) = importing_gpu() else { return };
    let memory = memfd(&[7]);
    memory.set_len(2048 * 2048).unwrap();
    let frame = gpu.import_dma_buf::<R8>(&DmaBuf::new(memory.as_fd(), [2048, 2048])).unwrap();
    let total = gpu.zeroed::<u32>(1).unwrap();
    let mut launch = gpu.launch(&gpu.kernel(SUM).unwrap());
    launch.bind("frame", &frame).bind("Total", &total).run([8, 8]).unwrap();
    assert_eq!(gpu.read(&total).unwrap(), [7]);
    // A memfd gets a page when its mapping is first read there. It may get 2 MiB at a time.
    let touched = || 512 * memory.metadata().unwrap().blocks();
    assert!(touched() <= 2 << 20, "{}", touched());
    gpu.read_image(&frame).unwrap();
    assert_eq!(touched(), 4 << 20);
}

#[test]
fn a_sequence_takes_each_buffer_of_a_pool() {
    let Some(gpu) = importing_gpu() else { return };
    let pool = [(); 3].map(|()| memfd(&[0; 64]));
    let import = |memory| gpu.import_dma_buf::<R8>(&DmaBuf::new(memory, [8, 8])).unwrap();
    let frames = pool.each_ref().map(|memory| import(memory.as_fd()));
    let (total, copy) = (gpu.zeroed::<u32>(1).unwrap(), gpu.zeroed_image([8, 8]).unwrap());
    let mut launch = gpu.launch(&gpu.kernel(SUM).unwrap());
    let work = || {
        gpu.fill(&total, 0)?;
        launch.bind("frame", &frames[0]).bind("Total", &total).run([8, 8])?;
        gpu.copy_image(&frames[0], &copy)
    };
    let mut sequence = gpu.record(work).unwrap();
    for frame in 1..8 {
        let pixels = noise(64, frame as u64);
        pool[frame % 3].write_all_at(&pixels, 0).unwrap();
        sequence.swap(&frames[(frame - 1) % 3], &frames[frame % 3]).unwrap().run().unwrap();
        assert_eq!(gpu.read(&total).unwrap(), [sum(&pixels)]);
        assert_eq!(gpu.read_image(&copy).unwrap(), pixels);
    }
}

#[test]
fn the_descriptor_stays_the_callers_and_none_leaks() {
    child("only").run(|| {
        let Some(gpu) = importing_gpu() else { return };
        let bytes = noise(256, 2);
        // The first read builds a kernel, for which the driver opens its cache.
        gpu.read_image(gpu.zeroed_image::<R8>([1, 1]).unwrap()).unwrap();
        let before = open_descriptors();
        let mut memory = memfd(&bytes);
        let plane = DmaBuf::new(memory.as_fd(), [16, 16]);
        drop(gpu.import_dma_buf::<R8>(&plane).unwrap());
        gpu.import_dma_buf::<R8>(&plane.offset(1)).unwrap_err();
        let image = gpu.import_dma_buf::<R8>(&plane).unwrap();
        assert_eq!(memory.seek(SeekFrom::End(0)).unwrap(), 256);
        drop(memory);
        assert_eq!(gpu.read_image(&image).unwrap(), bytes);
        drop((image, gpu));
        assert!(open_descriptors() <= before);
    });
}

#[test]
fn the_driver_lists_the_formats_that_it_imports() {
    let Some(gpu) = importing_gpu() else {
        let gpu = gpu();
        if gpu.info().identity.is_software {
            let lacks = "lacks EGL_EXT_image_dma_buf_import";
            assert_error(gpu.dma_buf_formats(), ErrorKind::Unsupported, &[lacks]);
        }
        return;
    };
    let formats = gpu.dma_buf_formats().unwrap();
    for fourcc in [b"R8  ", b"GR88", b"AB24"] {
        let format = formats.iter().find(|format| format.fourcc == *fourcc);
        assert!(format.unwrap().modifiers.contains(&DmaBuf::LINEAR), "{formats:?}");
    }
}
