//! dma-bufs on drivers that list, align and convert otherwise than llvmpipe.

use super::*;
use crate::support::memfd::memfd;
use gles_compute::image::{Dimension, DmaBuf, R8, Rg8, YuvHint};
use gles_compute::sys::egl::*;
use stand_in::{DmaBufLayout, Quirk};
use std::os::fd::AsFd;

/// One of Arm's compressed layouts, with bits in both halves.
const AFBC: u64 = 0x0800_0000_0000_0051;

fn offer(layouts: &[(&[u8; 4], u64, bool)]) {
    let layout = |&(fourcc, modifier, is_external_only): &(&[u8; 4], u64, bool)| DmaBufLayout {
        fourcc: *fourcc,
        modifier,
        is_external_only,
    };
    driver().dma_buf_layouts = layouts.iter().map(layout).collect();
}

#[test]
fn a_modifier_is_held_against_the_drivers_list() {
    on_stand_in(|| {
        offer(&[(b"R8  ", AFBC, false), (b"R8  ", DmaBuf::LINEAR, true), (b"NV12", 0, true)]);
        let (gpu, memory) = (gpu_like(PHONE), memfd(&[1, 2]));
        let formats = gpu.dma_buf_formats().unwrap();
        let listed =
            formats.iter().map(|one| (&one.fourcc, &*one.modifiers, &*one.external_modifiers));
        assert!(listed.eq([(b"R8  ", &[AFBC][..], &[0][..]), (b"NV12", &[], &[0])]), "{formats:?}");

        let plane = DmaBuf::new(memory.as_fd(), [2, 1]);
        let import = |modifier| gpu.import_dma_buf::<R8>(&plane.modifier(modifier));
        assert_eq!(gpu.read_image(import(AFBC).unwrap()).unwrap(), [1, 2]);
        assert_error(import(DmaBuf::LINEAR), Unsupported, &["only as an external image"]);
        assert_error(import(7), Unsupported, &["modifier 0x7", "800000000000051"]);
        assert_error(gpu.import_dma_buf::<Rg8>(&plane), Unsupported, &["GR88"]);
    });
}

#[test]
fn a_modifier_is_sent_only_with_its_extension() {
    const EXTENSION: &str = "EGL_EXT_image_dma_buf_import_modifiers";
    on_stand_in(|| {
        offer(&[(b"R8  ", DmaBuf::LINEAR, false)]);
        let (gpu, memory) = (gpu_like(&phone_without(EXTENSION)), memfd(&[1, 2]));
        let plane = DmaBuf::new(memory.as_fd(), [2, 1]);
        let image = gpu.import_dma_buf::<R8>(&plane.modifier(DmaBuf::LINEAR)).unwrap();
        assert_eq!(gpu.read_image(image).unwrap(), [1, 2]);
        assert_error(gpu.import_dma_buf::<R8>(&plane.modifier(AFBC)), Unsupported, &[EXTENSION]);
        assert_error(gpu.dma_buf_formats(), Unsupported, &[EXTENSION]);
    });
}

#[test]
fn chroma_keeps_its_order_where_only_rg88_is_listed() {
    on_stand_in(|| {
        let (gpu, memory) = (gpu_like(PHONE), memfd(&[1, 2, 3, 4]));
        for fourcc in [b"GR88", b"RG88"] {
            offer(&[(fourcc, DmaBuf::LINEAR, false)]);
            let image = gpu.import_dma_buf::<Rg8>(&DmaBuf::new(memory.as_fd(), [2, 1])).unwrap();
            assert_eq!(gpu.read_image(image).unwrap(), [1, 2, 3, 4]);
        }
    });
}

#[test]
fn a_refused_layout_is_spelled_out_and_can_still_be_uploaded() {
    on_stand_in(|| {
        offer(&[(b"R8  ", DmaBuf::LINEAR, false)]);
        quirks(&[Quirk::AlignsPlanes]);
        let (gpu, memory) = (gpu_like(PHONE), memfd(&[9; 256]));
        let plane = DmaBuf::new(memory.as_fd(), [50, 2]).offset(64);
        let parts = ["50 x 2 r8", "offset 64", "stride 50", "EGL_BAD_ALLOC", "multiples of 64"];
        assert_error(gpu.import_dma_buf::<R8>(&plane), Unsupported, &parts);
        gpu.image::<R8>([50, 2], &[9; 100]).unwrap();
        gpu.import_dma_buf::<R8>(&plane.stride(64)).unwrap();
    });
}

#[test]
fn nv12_is_one_external_image_only_where_kernels_get_it_converted() {
    on_stand_in(|| {
        offer(&[(b"NV12", AFBC, true)]);
        let (first, second) = (memfd(&[1, 2, 3, 0, 4, 5, 6]), memfd(&[0, 0, 10, 20, 30, 40]));
        let luma = DmaBuf::new(first.as_fd(), [3, 2]).stride(4).modifier(AFBC);
        let chroma = DmaBuf::new(second.as_fd(), [2, 1]).offset(2).modifier(AFBC);
        let gpu = gpu_like(PHONE);
        let image = gpu.import_nv12_external(&luma, &chroma, YuvHint::Bt709Full).unwrap();
        assert_eq!(image.dimension(), Dimension::External);
        let due = [[1, 10, 20], [2, 10, 20], [3, 30, 40], [4, 10, 20], [5, 10, 20], [6, 30, 40]];
        let due = due.map(|[y, u, v]| [y, u, v, 255]);
        assert_eq!(gpu.read_image(image).unwrap(), due.as_flattened());
        let hints = [
            (EGL_YUV_COLOR_SPACE_HINT_EXT, EGL_ITU_REC709_EXT),
            (EGL_SAMPLE_RANGE_HINT_EXT, EGL_YUV_FULL_RANGE_EXT),
        ];
        assert!(driver().last_image_attributes.ends_with(&hints));

        let import = |gpu: &gles_compute::Gpu, chroma| {
            gpu.import_nv12_external(&luma, &chroma, YuvHint::Bt601Limited)
        };
        assert_error(import(&gpu, luma), Mismatch, &["half the luma's size"]);
        assert_error(import(&gpu, chroma.offset(6)), OutOfRange, &["past its memory"]);
        let on_mesa = gpu_like(&[PHONE, ON_MESA].concat());
        assert_error(import(&on_mesa, chroma), Unsupported, &["raw values"]);
    });
}

#[test]
fn a_missing_extension_or_command_is_named() {
    on_stand_in(|| {
        let memory = memfd(&[0]);
        let plane = DmaBuf::new(memory.as_fd(), [1, 1]);
        let lacking = gpu_like("").import_dma_buf::<R8>(&plane);
        assert_error(lacking, Unsupported, &["lacks EGL_EXT_image_dma_buf_import"]);
        driver().hide("eglCreateImageKHR");
        let hollow = gpu_like(PHONE).import_dma_buf::<R8>(&plane);
        assert_error(hollow, Unsupported, &["lacks eglCreateImageKHR"]);
    });
}
