//! Limits that Mesa does not have.

use crate::devices::{MALI, POWERVR, adreno};
use crate::harness::*;
use crate::support::assert_error;
use crate::workload::{ADD, adder, everything};
use gles_compute::image::Rgba8;
use gles_compute::types::UVec4;
use gles_compute::{ErrorKind, Gpu, Kernel, Result};

#[test]
fn a_local_size_over_the_limit_is_named() {
    on_stand_in(|| {
        let gpu = gpu_like("");
        let sized = |size| gpu.kernel(ADD.replace("local_size_x = 4", size));
        assert!(sized("local_size_x = 128").is_ok());
        assert_error(sized("local_size_x = 256"), ErrorKind::Limit, &["256", "limit is 128"]);
        let deep = sized("local_size_x = 1, local_size_z = 128");
        assert_error(deep, ErrorKind::Limit, &["on z", "limit is 64"]);
    });
}

#[test]
fn shared_memory_over_the_limit_is_named() {
    on_stand_in(|| {
        let text = "layout(local_size_x = 1) in;\nshared vec4 tile[1025];\n\
            buffer B { vec4 x; }; void main() { tile[int(x.x)] = x; x = tile[int(x.y)]; }";
        assert_error(gpu_like("").kernel(text), ErrorKind::Compile, &["16384"]);
    });
}

#[test]
fn a_launch_over_the_group_limit_is_split_and_sees_one_launch() {
    const IDS: &str = "
        layout(local_size_x = 2) in;
        layout(std430) buffer Ids { uvec4 ids[]; };
        void main() {
            uvec3 size = gl_NumWorkGroups * gl_WorkGroupSize, at = gl_GlobalInvocationID;
            ids[(at.z * size.y + at.y) * size.x + at.x] += uvec4(gl_WorkGroupID, 1u);
        }";
    on_stand_in(|| {
        let gpu = gpu_like("GL_MAX_COMPUTE_WORK_GROUP_COUNT=3 2 2");
        let ids = gpu.zeroed::<UVec4>(14 * 5 * 3).unwrap();
        gpu.launch(&gpu.kernel(IDS).unwrap()).bind("Ids", &ids).run([14, 5, 3]).unwrap();
        let expected = (0..14 * 5 * 3).map(|i| UVec4::new(i % 14 / 2, i / 14 % 5, i / 70, 1));
        assert_eq!(gpu.read(&ids).unwrap(), expected.collect::<Vec<_>>());
        assert_eq!(count("glDispatchCompute"), 3 * 3 * 2);
    });
}

#[test]
fn indirect_counts_over_the_limit_run_nothing_and_are_reported() {
    on_stand_in(|| {
        let gpu = gpu_like("GL_MAX_COMPUTE_WORK_GROUP_COUNT=3 3 3");
        let (mut add, values) = adder(&gpu, ADD, 16).unwrap();
        add.run_indirect(gpu.buffer(&[4u32, 1, 1]).unwrap()).unwrap();
        assert_error(gpu.read(&values), ErrorKind::Limit, &["4 x 1 x 1", "3 x 3 x 3"]);
        assert_error(gpu.read(&values), ErrorKind::Limit, &["4 x 1 x 1"]);
        gpu.write(&values, &[7; 16]).unwrap();
        assert_eq!(gpu.read(&values).unwrap(), [7; 16]);
    });
}

#[test]
fn the_storage_block_size_is_read_as_64_bits_and_checked() {
    on_stand_in(|| {
        let large = gpu_like("GL_MAX_SHADER_STORAGE_BLOCK_SIZE=4294967296");
        assert_eq!(large.info().limits.max_storage_block_size, 1 << 32);

        let gpu = gpu_like("GL_MAX_SHADER_STORAGE_BLOCK_SIZE=4096");
        let (mut add, values) = adder(&gpu, ADD, 1025).unwrap();
        assert_error(add.run(1025), ErrorKind::Limit, &["Values", "4100", "4096"]);
        add.bind("Values", values.slice(..1024)).run(1024).unwrap();
        // The crate's own buffers keep to the limit too.
        let pixels: Vec<u8> = (0..64 * 64 * 4).map(|at| (at / 7) as u8).collect();
        assert_eq!(gpu.read_image(gpu.image::<Rgba8>([64, 64], &pixels).unwrap()).unwrap(), pixels);
    });
}

fn with_outputs(gpu: &Gpu, blocks: usize, images: usize) -> Result<Kernel> {
    let (mut head, mut body) = (String::from("layout(local_size_x = 1) in;\n"), String::new());
    for at in 0..blocks {
        head += &format!("layout(binding = {at}) buffer B{at} {{ int x{at}; }};\n");
        body += &format!("x{at} = 1;");
    }
    for at in 0..images {
        head += &format!("layout(r32f, binding = {at}) writeonly uniform image2D i{at};\n");
        body += &format!("imageStore(i{at}, ivec2(0), vec4(1.0));");
    }
    gpu.kernel(format!("{head}void main() {{ {body} }}"))
}

#[test]
fn images_and_blocks_count_together() {
    on_stand_in(|| {
        let gpu = gpu_like(POWERVR);
        assert!(with_outputs(&gpu, 5, 3).is_ok());
        assert_error(with_outputs(&gpu, 5, 4), ErrorKind::Limit, &["9", "together", "limit is 8"]);
        assert_error(with_outputs(&gpu, 9, 0), ErrorKind::Limit, &["9 storage blocks"]);
    });
}

#[test]
fn a_kernel_over_a_limit_is_refused_even_if_the_driver_links_it() {
    on_stand_in(|| {
        let gpu = gpu_like(&format!("{POWERVR}\nGL_MAX_COMBINED_SHADER_OUTPUT_RESOURCES=4"));
        // The device has read its limits, and from here the driver allows more.
        pretend(POWERVR);
        assert_error(with_outputs(&gpu, 3, 2), ErrorKind::Limit, &["5", "together", "limit is 4"]);
    });
}

#[test]
fn a_texture_limit_need_not_be_a_power_of_two() {
    on_stand_in(|| {
        let gpu = gpu_like(MALI);
        assert!(gpu.zeroed_image::<Rgba8>([16383, 1]).is_ok());
        assert_error(gpu.zeroed_image::<Rgba8>([16384, 1]), ErrorKind::Limit, &["16384", "16383"]);
    });
}

#[test]
fn offsets_keep_to_the_alignment_which_is_256_when_none_is_given() {
    on_stand_in(|| {
        for (reported, bytes) in [(64, 64), (256, 256), (0, 256)] {
            let gpu = gpu_like(&format!(
                "GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT={reported}
                GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT={reported}"
            ));
            let (mut add, values) = adder(&gpu, ADD, bytes / 4 + 1).unwrap();
            let halfway = add.bind("Values", values.slice(bytes / 8..)).run(1);
            assert_error(halfway, ErrorKind::Misaligned, &[&format!("multiple of {bytes}")]);
            add.bind("Values", values.slice(bytes / 4..)).run(1).unwrap();
            assert_eq!(gpu.read(values.slice(bytes / 4 - 1..)).unwrap(), [0, 1]);
            everything(&gpu).unwrap();
        }
    });
}

#[test]
fn limits_come_from_queries_whatever_the_name() {
    on_stand_in(|| {
        let unknown = "GL_RENDERER=Acme 9\nGL_VERSION=OpenGL ES 3.1.0 (build 7)";
        for name in [&*adreno(640), unknown] {
            let gpu = gpu_like(&format!("{name}\nGL_MAX_COMPUTE_WORK_GROUP_INVOCATIONS=192"));
            assert_eq!(gpu.info().limits.max_invocations, 192);
            everything(&gpu).unwrap();
        }
        pretend(&format!("{}\nGL_VERSION=OpenGL ES 2.0 (OpenGL ES 3.2 V@145.0)", adreno(530)));
        assert_error(gles_compute::Device::new(), ErrorKind::Unavailable, &["OpenGL ES 2.0;"]);
    });
}
