//! Images, and the self-test, on drivers with less than Mesa has.

use crate::devices::RICH;
use crate::harness::*;
use crate::support::assert_error;
use gles_compute::image::{Filter, R32f, R32ui, Rgba8, Rgba32f, Sampler, Shape};
use gles_compute::{ErrorKind, Outcome};
use stand_in::Quirk;

const SAMPLE: &str = "
    layout(local_size_x = 1) in;
    uniform sampler2D left, right;
    layout(std430) buffer Out { float sum[]; };
    void main() { sum[0] = texture(left, vec2(0.5)).r + 10.0 * texture(right, vec2(0.5)).r; }";

#[test]
fn blocks_that_share_a_binding_are_reported() {
    on_stand_in(|| {
        let text = "layout(local_size_x = 1) in; buffer A { int a; }; buffer B { int b; }; \
            void main() { a = b; }";
        assert_error(gpu_like("").kernel(text), ErrorKind::BindingClash, &["A", "B", "binding"]);
    });
}

#[test]
fn floats_are_read_back_without_a_float_render_target() {
    on_stand_in(|| {
        let gpu = gpu_like("");
        assert!(!gpu.info().features.float_render_targets);
        let pixels = [0.1, -2.5, 1e30, 4.0];
        assert_eq!(gpu.read_image(gpu.image::<Rgba32f>([1, 1], &pixels).unwrap()).unwrap(), pixels);
    });
}

#[test]
fn samplers_get_units_of_their_own_and_filter_only_where_they_can() {
    on_stand_in(|| {
        for (lines, can_filter) in [("", false), (RICH, true)] {
            let gpu = gpu_like(lines);
            let left = gpu.image::<R32f>([3, 1], &[0.0, 1.0, 0.0]).unwrap();
            let right = gpu.image::<R32f>([1, 1], &[2.0]).unwrap();
            let sum = gpu.zeroed::<f32>(1).unwrap();
            let mut launch = gpu.launch(&gpu.kernel(SAMPLE).unwrap());
            launch.bind("left", &left).bind("right", &right).bind("Out", &sum).run(1).unwrap();
            assert_eq!(gpu.read(&sum).unwrap(), [21.0]);

            let linear = Sampler::new().filter(Filter::Linear);
            match launch.bind("right", right.sampled(linear)).run(1) {
                outcome if can_filter => outcome.unwrap(),
                outcome => _ = assert_error(outcome, ErrorKind::Unsupported, &["float_linear"]),
            }
        }
    });
}

#[test]
fn image_atomics_come_by_extension_or_by_version_or_are_refused() {
    const COUNT: &str = "
        layout(local_size_x = 8) in;
        layout(r32ui) uniform uimage2D total;
        void main() { imageAtomicAdd(total, ivec2(0), 1u); }";
    on_stand_in(|| {
        for lines in ["GL_EXTENSIONS=GL_OES_shader_image_atomic", "GL_VERSION=OpenGL ES 3.2"] {
            let gpu = gpu_like(lines);
            let total = gpu.zeroed_image::<R32ui>([1, 1]).unwrap();
            gpu.launch(&gpu.kernel(COUNT).unwrap()).bind("total", &total).run(8).unwrap();
            assert_eq!(gpu.read_image(&total).unwrap(), [8]);
        }
        let refused = gpu_like("").kernel(COUNT);
        assert_error(refused, ErrorKind::Unsupported, &["GL_OES_shader_image_atomic"]);
    });
}

#[test]
fn barriers_order_a_buffer_image_against_the_other_uses_of_its_buffer() {
    // Each use adds 1 to the buffer's one number, or checks it.
    const USES: [&str; 3] = [
        "layout(std430) buffer it { uint n; }; void main() { n += 1u; }",
        "layout(r32ui) uniform highp uimageBuffer it;
        void main() { imageStore(it, 0, imageLoad(it, 0) + 1u); }",
        "uniform highp usamplerBuffer it; layout(std430) buffer Out { uint seen; };
        void main() { seen = texelFetch(it, 0).r; }",
    ];
    on_stand_in(|| {
        let gpu = gpu_like("GL_EXTENSIONS=GL_EXT_texture_buffer");
        let header = "#extension GL_EXT_texture_buffer : require\nlayout(local_size_x = 1) in;\n";
        let [mut block, mut store, mut fetch] =
            USES.map(|text| gpu.launch(&gpu.kernel(format!("{header}{text}")).unwrap()));
        let (number, seen) = (gpu.zeroed::<u32>(1).unwrap(), gpu.zeroed::<u32>(1).unwrap());
        let image = gpu.buffer_image::<R32ui>(&number).unwrap();
        assert_eq!((count("glTexBufferRangeEXT"), count("glTexBufferRange")), (1, 0));
        block.bind("it", &number);
        store.bind("it", &image);
        fetch.bind("it", &image).bind("Out", &seen);

        let (mut rng, mut expected, mut fetched) = (fastrand::Rng::with_seed(1), 0, 0);
        for _ in 0..200 {
            match rng.u8(..5) {
                0 => expected += block.run(1).map(|()| 1).unwrap(),
                1 => expected += store.run(1).map(|()| 1).unwrap(),
                2 => fetched = fetch.run(1).map(|()| expected).unwrap(),
                3 => gpu.write(&number, &[expected]).unwrap(),
                _ => assert_eq!(gpu.read(&number).unwrap(), [expected]),
            }
        }
        assert_eq!(gpu.read(&seen).unwrap(), [fetched]);
        assert_eq!(take_violations().first(), None);
    });
}

#[test]
fn barriers_order_the_uses_of_a_cube_and_of_its_levels() {
    const DOUBLE: &str = "
        layout(local_size_x = 1) in;
        uniform usamplerCube from;
        layout(r32ui) writeonly uniform uimageCube to;
        void main() { imageStore(to, ivec3(gl_GlobalInvocationID), 2u * texture(from, vec3(1, 0, 0))); }";
    on_stand_in(|| {
        let gpu = gpu_like("");
        let cube = gpu.image::<R32ui>(Shape::cube(4).with_levels(3), &[1; 96]).unwrap();
        let mut double = gpu.launch(&gpu.kernel(DOUBLE).unwrap());
        for level in [1, 2] {
            let (from, to) = (cube.level(level - 1), cube.level(level));
            double.bind("from", from).bind("to", &to).run(to.size()).unwrap();
        }
        gpu.write_image(cube.level(2).layer(5), &[9]).unwrap();
        assert_eq!(gpu.read_image(cube.level(2)).unwrap(), [4, 4, 4, 4, 4, 9]);
        assert_eq!(take_violations().first(), None);
    });
}

#[test]
fn multisample_images_need_an_extension_for_layers_and_for_floats() {
    const ARRAYS: &str = "GL_OES_texture_storage_multisample_2d_array";
    on_stand_in(|| {
        let [flat, array] = [[2, 2].into(), Shape::array([2, 2], 2)].map(|one| one.with_samples(4));
        let gpu = gpu_like("");
        assert_eq!(gpu.zeroed_image::<Rgba8>(flat).unwrap().samples(), 4);
        assert_error(gpu.zeroed_image::<Rgba8>(array), ErrorKind::Unsupported, &[ARRAYS]);
        let floats = gpu.zeroed_image::<R32f>(flat);
        assert_error(floats, ErrorKind::Unsupported, &["GL_EXT_color_buffer_float"]);

        let gpu = gpu_like(&format!("GL_EXTENSIONS={ARRAYS}"));
        assert_eq!(gpu.zeroed_image::<Rgba8>(array).unwrap().size(), [2, 2, 2]);
        assert_eq!(count("glTexStorage3DMultisampleOES"), 1);
    });
}

#[test]
fn the_self_test_fits_the_least_device_and_uses_all_of_a_rich_one() {
    on_stand_in(|| {
        let least = gpu_like("").self_test();
        assert!(least.passed(), "{least}");
        assert!(least.checks.iter().any(|check| matches!(check.outcome, Outcome::Unsupported(_))));
        let rich = gpu_like(RICH).self_test();
        assert!(rich.checks.iter().all(|check| check.outcome == Outcome::Passed), "{rich}");
    });
}

#[test]
fn every_check_fails_on_a_driver_that_executes_nothing() {
    on_stand_in(|| {
        quirks(&[Quirk::ExecutesNothing]);
        let report = gpu_like(RICH).self_test();
        assert!(!report.passed());
        let survivors =
            report.checks.iter().filter(|one| !matches!(one.outcome, Outcome::Failed(_)));
        assert_eq!(survivors.map(|check| check.name).collect::<Vec<_>>(), [""; 0]);
    });
}

#[test]
fn the_self_test_finds_softpipes_wrong_float_exchange() {
    stand_in_child("only").env("GALLIUM_DRIVER", "softpipe").run(|| {
        let report = gpu_like(RICH).self_test();
        let failed = report.checks.iter().filter(|one| matches!(one.outcome, Outcome::Failed(_)));
        let names: Vec<_> = failed.map(|check| check.name).collect();
        assert!(names.iter().any(|name| name.contains("exchange")), "{report}");
    });
}
