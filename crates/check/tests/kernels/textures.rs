use crate::*;
use gles_compute::image::{Filter, Wrap};
use gles_compute_check::Texture;

/// Asserts each float expression of the sampler `s`.
#[track_caller]
fn assert_samples(sampler: &str, texture: &Texture, cases: &[(&str, f32)]) {
    let lines = cases.iter().enumerate().map(|(at, (call, _))| format!("y[{at}] = float({call});"));
    let launch = kernel_with(&format!("uniform highp {sampler} s;"), &lines.collect::<String>());
    let found = clean(launch.texture("s", texture)).read::<f32>("Y").unwrap();
    for ((call, expected), found) in cases.iter().zip(found) {
        assert!((found - expected).abs() < 1e-4, "{call} is {found}, not {expected}");
    }
}

fn square() -> Texture {
    Texture::new("r32f", [2, 2, 1], &[10.0, 20.0, 30.0, 40.0])
}

#[test]
fn filters_and_levels() {
    let levels = square().level(&[100.0]);
    let nearest = [
        ("texture(s, vec2(0.49, 0.51)).x", 30.0),
        ("textureLod(s, vec2(0.0), 0.6).x", 100.0),
        ("textureOffset(s, vec2(0.0), ivec2(1, 0)).x", 20.0),
        ("textureProj(s, vec4(3.0, 3.0, 9.0, 4.0)).x", 40.0),
        ("texelFetchOffset(s, ivec2(1, 0), 0, ivec2(-1, 1)).x", 30.0),
        ("dot(textureGather(s, vec2(0.5)), vec4(100.0, 10.0, 1.0, 0.1))", 3421.0),
        ("textureSize(s, 1).y", 1.0),
        ("texture(s, vec2(0.0)).a", 1.0),
    ];
    assert_samples("sampler2D", &levels, &nearest);
    let linear = [
        ("texture(s, vec2(0.5, 0.375)).x", 20.0),
        ("textureLod(s, vec2(0.25), 0.5).x", 55.0),
        ("textureGrad(s, vec2(0.25), vec2(1.0, 0.0), vec2(0.0)).x", 100.0),
    ];
    assert_samples("sampler2D", &levels.filter(Filter::Linear), &linear);
}

#[test]
fn wrap_modes() {
    for (texture, left, right) in [
        (square(), 10.0, 20.0),
        (square().wrap(Wrap::Repeat), 20.0, 20.0),
        (square().wrap(Wrap::MirroredRepeat), 10.0, 10.0),
        (square().border([7.0; 4]), 7.0, 7.0),
    ] {
        let cases =
            [("texture(s, vec2(-0.25, 0.25)).x", left), ("texture(s, vec2(1.75, 0.25)).x", right)];
        assert_samples("sampler2D", &texture, &cases);
    }
}

#[test]
fn layers_are_chosen_and_slices_are_blended() {
    let two = Texture::new("r8", [1, 1, 2], &[0u8, 255]).filter(Filter::Linear);
    assert_samples(
        "sampler2DArray",
        &two,
        &[("texture(s, vec3(0.6)).x", 1.0), ("textureSize(s, 0).z", 2.0)],
    );
    assert_samples("sampler3D", &two, &[("texture(s, vec3(0.6)).x", 0.7)]);
}

#[test]
fn a_cube_has_no_seams() {
    let faces: Vec<f32> = (0..24).map(|index| (index / 4 * 10 + index % 4) as f32).collect();
    let cube = Texture::new("r32f", [2, 2, 6], &faces);
    let nearest = [
        ("texture(s, vec3(1.0, 0.5, 0.5)).x", 0.0),
        ("texture(s, vec3(-1.0, 0.5, 0.5)).x", 11.0),
        ("texture(s, vec3(0.5, 1.0, 0.5)).x", 23.0),
        ("texture(s, vec3(0.5, -1.0, 0.5)).x", 31.0),
        ("texture(s, vec3(0.5, 0.5, 1.0)).x", 41.0),
        ("texture(s, vec3(0.5, 0.5, -1.0)).x", 50.0),
    ];
    assert_samples("samplerCube", &cube, &nearest);
    let linear =
        [("texture(s, vec3(1.0, 0.5, 1.0)).x", 20.5), ("texture(s, vec3(1.0)).x", 64.0 / 3.0)];
    assert_samples("samplerCube", &cube.filter(Filter::Linear), &linear);
}

#[test]
fn shadow_samplers_compare_before_they_filter() {
    let cases = [
        ("texture(s, vec3(0.5, 0.5, 15.0))", 0.75),
        ("textureProj(s, vec4(1.0, 1.0, 70.0, 2.0))", 0.25),
        ("dot(textureGather(s, vec2(0.5), 30.0), vec4(8.0, 4.0, 2.0, 1.0))", 12.0),
    ];
    assert_samples("sampler2DShadow", &square().filter(Filter::Linear), &cases);
}

#[test]
fn a_multisample_texture_is_fetched_by_sample() {
    let samples = square().level(&[1.0, 2.0, 3.0, 4.0]);
    assert_samples(
        "sampler2DMS",
        &samples,
        &[("texelFetch(s, ivec2(0, 1), 1).x", 3.0), ("textureSize(s).x", 2.0)],
    );
}

#[test]
fn stores_convert_to_the_format() {
    for (format, image, value, expected) in [
        ("rgba8", "image2D", "vec4(0.2, -1.0, 2.0, 1.0)", &[0xffff_0033u32][..]),
        ("rgba8_snorm", "image2D", "vec4(-1.0, 1.0, 0.0, -3.0)", &[0x8100_7f81]),
        ("rgba16f", "image2D", "vec4(1.0, -2.0, 0.5, 0.0)", &[0xc000_3c00, 0x3800]),
        ("rgba16i", "iimage2D", "ivec4(-1, 2, 3, 4)", &[0x2_ffff, 0x4_0003]),
        ("rgba8ui", "uimage2D", "uvec4(1, 2, 3, 255)", &[0xff03_0201]),
    ] {
        let declaration = format!("layout({format}) writeonly uniform {image} target;");
        let launch = kernel_with(&declaration, &format!("imageStore(target, ivec2(0), {value});"));
        let blank = Texture::new(format, [1; 3], &vec![0u32; expected.len()]);
        assert_eq!(
            clean(launch.texture("target", &blank)).read::<u32>("target").unwrap(),
            expected,
            "{format}"
        );
    }
}
