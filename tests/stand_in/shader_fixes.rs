//! The workarounds that change a kernel's code. Each cures its fault, which shows without it.

use crate::devices::{MALI, POWERVR};
use crate::harness::*;
use crate::support::assert_error;
use crate::workload::{ADD, everything};
use gles_compute::info::Workaround;
use gles_compute::{Device, ErrorKind, Gpu, Result};
use stand_in::{Quirk, driver};

const NVIDIA: &str = "GL_VENDOR=NVIDIA Corporation
    GL_RENDERER=NVIDIA Tegra
    GL_VERSION=OpenGL ES 3.2 NVIDIA 495.00";

fn without(workaround: Workaround) -> Gpu {
    Device::builder().workaround(workaround, false).build().unwrap().lock().unwrap()
}

/// What a kernel finds as the lengths of a whole buffer, a slice, and the array after a header.
fn lengths(gpu: &Gpu) -> Result<Vec<u32>> {
    let kernel = gpu.kernel(
        "layout(local_size_x = 1) in;
         layout(std430, binding = 0) readonly buffer Whole { uint whole[]; };
         layout(std430, binding = 1) readonly buffer Slice { uint slice[]; };
         layout(std430, binding = 2) buffer List { uvec3 lengths; uint items[]; } list;
         void main() { list.lengths = uvec3(whole.length(), slice.length(), list.items.length()); }",
    )?;
    let (values, list) = (gpu.zeroed::<u32>(100)?, gpu.zeroed::<u32>(8)?);
    let mut launch = gpu.launch(&kernel);
    launch.bind("Whole", &values).bind("Slice", values.slice(64..71)).bind("list", &list).run(1)?;
    gpu.read(list.slice(..3))
}

#[test]
fn powervr_compiles_the_lengths_of_run_time_sized_arrays() {
    on_stand_in(|| {
        quirks(&[Quirk::RejectsRunTimeLengths]);
        assert_eq!(lengths(&gpu_like(POWERVR)).unwrap(), [100, 7, 5]);
        everything(&gpu_like(POWERVR)).unwrap();
        let refused = lengths(&without(Workaround::ArrayLengthsAsUniforms));
        assert_error(refused, ErrorKind::Compile, &["length of an unsized array"]);
    });
}

#[test]
fn nvidia_gets_the_right_lengths_of_run_time_sized_arrays() {
    on_stand_in(|| {
        quirks(&[Quirk::MiscountsRunTimeLengths]);
        assert_eq!(lengths(&gpu_like(NVIDIA)).unwrap(), [100, 7, 5]);
        assert_eq!(lengths(&without(Workaround::ArrayLengthsAsUniforms)).unwrap(), [101, 8, 6]);
    });
}

const REVERSE: &str = "
    layout(local_size_x = 4) in;
    layout(std430) buffer Values { uint values[4]; };
    shared uint tile[4];
    void main() {
        uint own = gl_LocalInvocationIndex;
        tile[own] = values[own];
        barrier();
        values[own] = tile[3u - own];
    }";

fn mesa(release: &str) -> String {
    format!(
        "GL_VENDOR=Panfrost\nGL_RENDERER=Mali-G52 (Panfrost)\nGL_VERSION=OpenGL ES 3.1 Mesa {release}"
    )
}

#[test]
fn old_mesa_gets_a_barrier_for_shared_memory_with_each_barrier() {
    on_stand_in(|| {
        quirks(&[Quirk::BarrierIgnoresSharedMemory]);
        let gpu = gpu_like(&mesa("22.3.6"));
        let values = gpu.buffer(&[1u32, 2, 3, 4]).unwrap();
        gpu.launch(&gpu.kernel(REVERSE).unwrap()).bind("Values", &values).run(4).unwrap();
        assert_eq!(gpu.read(&values).unwrap(), [4, 3, 2, 1]);
        assert_eq!(take_violations(), [""; 0]);
        without(Workaround::SharedMemoryBarrier).kernel(REVERSE).unwrap();
        assert_eq!(take_violations(), ["glShaderSource: a barrier leaves shared memory unordered"]);
    });
}

#[test]
fn a_kernel_keeps_its_own_text_unless_its_driver_needs_a_fix_in_it() {
    on_stand_in(|| {
        for (lines, text) in [
            (MALI, ADD),
            (MALI, REVERSE),
            (&mesa("22.3.6"), ADD),
            (&mesa("25.0.7"), REVERSE),
            (POWERVR, REVERSE),
        ] {
            let kernel = gpu_like(lines).kernel(text).unwrap();
            let unchanged = kernel.source().unwrap().to_glsl().unwrap();
            assert_eq!(driver().sources.pop().unwrap(), unchanged, "{lines}");
        }
    });
}
