//! Planes, descriptors and uses that the driver would accept, and get wrong.

use super::*;
use crate::support::each_seed;
use ErrorKind::*;
use gles_compute::image::{R32f, Rg8, Rgba8, YuvHint};
use gles_compute::{Image, Result};
use std::fs::File;
use std::os::fd::BorrowedFd;

#[test]
fn a_plane_must_lie_within_its_memory() {
    let Some(gpu) = importing_gpu() else { return };
    let memory = memfd(&[0; 4096]);
    let plane = DmaBuf::new(memory.as_fd(), [64, 64]);
    let import = |plane| gpu.import_dma_buf::<R8>(&plane);
    assert_error(import(plane.offset(1)), OutOfRange, &["4097", "has 4096", "offset 1"]);
    assert_error(import(plane.stride(65)), OutOfRange, &["4159", "stride 65"]);
    assert_error(gpu.import_dma_buf::<Rg8>(&plane), OutOfRange, &["8192", "rg8"]);
    assert_error(import(plane.stride(63)), Mismatch, &["64 bytes", "only 63"]);
    for plane in [plane.offset(-1), plane.stride(-64), plane.stride(usize::MAX)] {
        assert_error(import(plane), OutOfRange, &[]);
    }
    assert_error(import(plane.offset(usize::MAX).nv12_chroma()), OutOfRange, &[]);
    assert_error(import(DmaBuf::new(memory.as_fd(), [0, 1])), OutOfRange, &["at least 1"]);
    assert_error(import(DmaBuf::new(memory.as_fd(), [usize::MAX; 2])), Limit, &[]);

    memory.set_len(5 << 30).unwrap();
    assert_error(import(plane.stride(1 << 26)), OutOfRange, &["2 GiB"]);
}

#[test]
fn any_layout_is_refused_or_read_exactly() {
    let Some(gpu) = importing_gpu() else { return };
    let bytes = noise(4096, 3);
    let memory = memfd(&bytes);
    each_seed(300, |rng| {
        let [width, height, stride, offset] = [12, 40, 130, 4200].map(|most| rng.usize(1..most));
        let plane = DmaBuf::new(memory.as_fd(), [width, height]).stride(stride).offset(offset);
        let rows = (0..height).map(|y| bytes.get(offset + y * stride..)?.get(..4 * width));
        let due = rows.collect::<Option<Vec<_>>>().filter(|_| stride >= 4 * width);
        let read = gpu.import_dma_buf::<Rgba8>(&plane).map(|image| gpu.read_image(image).unwrap());
        assert_eq!(read.ok(), due.map(|rows| rows.concat()), "{plane:?}");
    });
}

#[test]
fn a_descriptor_that_the_driver_would_misread_is_refused() {
    let Some(gpu) = importing_gpu() else { return };
    let import = |fd: BorrowedFd<'_>| gpu.import_dma_buf::<R8>(&DmaBuf::new(fd, [8, 8]));
    assert_error(import(std::io::pipe().unwrap().0.as_fd()), Mismatch, &["not a dma-buf"]);
    import(File::open(std::env::temp_dir()).unwrap().as_fd()).unwrap_err();

    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(64).unwrap();
    // V4L2 exports its buffers read-only unless it is asked otherwise.
    for can_read in [true, false] {
        let reopened = File::options().read(can_read).write(!can_read).open(&file).unwrap();
        assert_error(import(reopened.as_fd()), Unsupported, &["O_RDWR"]);
    }
}

#[test]
fn a_format_or_modifier_that_the_driver_lacks_is_named() {
    let Some(gpu) = importing_gpu() else { return };
    let memory = memfd(&[0; 4096]);
    let plane = DmaBuf::new(memory.as_fd(), [16, 16]);
    assert_error(gpu.import_dma_buf::<R32f>(&plane), Unsupported, &["r32f", "can be r8"]);
    let tiled = plane.modifier(0x0810_0000_0000_0001);
    assert_error(gpu.import_dma_buf::<R8>(&tiled), Unsupported, &["0x810000000000001", "list"]);
}

#[test]
fn every_write_is_an_error() {
    type Write<'a> = &'a dyn Fn(&Image<Rgba8>) -> Result<()>;
    let Some(gpu) = importing_gpu() else { return };
    let memory = memfd(&[1, 2, 3, 4]);
    let image = gpu.import_dma_buf::<Rgba8>(&DmaBuf::new(memory.as_fd(), [1, 1])).unwrap();
    let store = "layout(local_size_x = 1) in;
        layout(rgba8) writeonly uniform image2D target;
        void main() { imageStore(target, ivec2(0), vec4(1)); }";
    let (store, bytes) = (gpu.kernel(store).unwrap(), gpu.zeroed(4).unwrap());
    let [own, other] = [(); 2].map(|()| gpu.zeroed_image([1, 1]).unwrap());
    let writes: [(Write<'_>, _, _); 4] = [
        (&|to| gpu.launch(&store).bind("target", to).run(1), Mismatch, "only be sampled"),
        (&|to| gpu.clear_image(to, &[0; 4]), Unsupported, "cannot be written"),
        (&|to| gpu.copy_image(&other, to), Unsupported, "cannot be written"),
        (&|to| gpu.copy_buffer_to_image(&bytes, to), Unsupported, "cannot be written"),
    ];
    for (write, kind, why) in writes {
        assert_error(write(&image), kind, &[why, "dma-buf"]);
        let mut sequence = gpu.record(|| write(&own)).unwrap();
        assert_error(sequence.swap(&own, &image), kind, &[why, "dma-buf"]);
        sequence.run().unwrap();
    }
    assert_error(gpu.write_image(&image, &[0; 4]), Unsupported, &["cannot be written", "dma-buf"]);
    assert_eq!(gpu.read_image(&image).unwrap(), [1, 2, 3, 4]);
}

#[test]
fn mesa_is_not_given_nv12_to_convert() {
    let Some(gpu) = importing_gpu() else { return };
    let memory = memfd(&[0; 64 * 96]);
    let luma = DmaBuf::new(memory.as_fd(), [64, 64]);
    let external = gpu.import_nv12_external(&luma, &luma.nv12_chroma(), YuvHint::Bt601Limited);
    assert_error(external, Unsupported, &["raw values", "each plane"]);
}
