use crate::*;
use gles_compute::ErrorKind;
use gles_compute_check::{ResourceKind, Texture};

#[test]
fn a_compile_error_has_the_user_s_file_and_line() {
    let source = gles_compute::Source::new(
        "layout(local_size_x = 1) in;\n#include \"a.glsl\"\nvoid main() {}",
    );
    let error =
        Program::compile(source.include("a.glsl", "\nfloat half_of() { return 1; }")).unwrap_err();
    let line = error.messages()[0].line.as_ref().unwrap();
    assert_eq!((line.file.as_str(), line.line), ("a.glsl", 2), "{error}");
    assert_eq!(gles_compute::Error::from(error).kind(), ErrorKind::Compile);
}

#[test]
fn a_program_lists_its_resources() {
    let program = Program::compile(
        "layout(local_size_x = 4, local_size_y = 2) in;
         layout(std430, binding = 2) buffer Points { uint count; vec3 points[]; };
         layout(rgba8) writeonly uniform image2D target;
         uniform vec2 unused[3];
         shared vec2 tile[8];
         void main() { tile[0] = vec2(0.0); imageStore(target, ivec2(0), vec4(points[0], 1.0)); }",
    )
    .unwrap();
    assert_eq!((program.local_size(), program.shared_bytes()), ([4, 2, 1], 64));
    let named = |name| program.resources().iter().find(|it| it.name() == name).unwrap();
    let (points, target, unused) = (named("Points"), named("target"), named("unused"));
    assert_eq!(
        (points.kind(), points.binding(), points.stride()),
        (ResourceKind::StorageBlock, Some(2), Some(16))
    );
    assert_eq!(points.element_at(9), "points[1].y");
    assert_eq!(
        (target.format(), target.is_written(), points.is_written()),
        (Some("rgba8"), true, false)
    );
    assert_eq!((unused.type_name().as_str(), unused.is_used()), ("vec2[3]", false));
}

#[test]
fn a_wrong_argument_is_an_error_that_names_it() {
    let declarations = "uniform vec2 gain; uniform sampler2D photo;";
    let base = kernel_with(declarations, "y[i] = texture(photo, gain).x;");
    let photo = Texture::new("r8", [3, 1, 1], &[0u8; 3]);
    let whole = || base.clone().set("gain", [1.0, 2.0]).texture("photo", &photo);
    clean(whole());
    let texture = |format, size| whole().texture("photo", &Texture::new(format, size, &[0u8; 3]));
    for (launch, kind, words) in [
        (base.clone().texture("photo", &photo), ErrorKind::Missing, "does not give `gain`"),
        (base.clone().set("gain", [1.0, 2.0]), ErrorKind::Missing, "does not give `photo`"),
        (whole().buffer("Z", &[0.0]), ErrorKind::UnknownName, "`X`"),
        (whole().set("gian", [0.0]), ErrorKind::UnknownName, "it has `gain`"),
        (whole().set("gain", [0.0]), ErrorKind::Mismatch, "it is `vec2`, and was given [f32; 1]"),
        (whole().set("gain", [1, 2]), ErrorKind::Mismatch, "[i32; 2]"),
        (whole().set("gain", true), ErrorKind::Mismatch, "was given bool"),
        (whole().alias("X", "Y", 0..68), ErrorKind::OutOfRange, "64 bytes"),
        (texture("r9", [3, 1, 1]), ErrorKind::Mismatch, "no format `r9`"),
        (texture("r8ui", [3, 1, 1]), ErrorKind::Mismatch, "`r8ui`"),
        (texture("r8", [4, 1, 1]), ErrorKind::Mismatch, "has 3 bytes"),
        (texture("r8", [1, 1, 3]), ErrorKind::Mismatch, "size"),
        (texture("r8", [0, u32::MAX, 1]), ErrorKind::Mismatch, "size"),
    ] {
        let error = launch.run([1; 3]).unwrap_err();
        assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
    }
}

#[test]
fn values_and_sizes_are_given_as_on_a_device() {
    let declarations = "uniform float gain; uniform bool on; uniform ivec2 at; uniform mat2 turn;";
    let body = "y[i] = on ? gain * float(at.y) + turn[1].x : 0.0;";
    let launch = kernel_with(declarations, body).set("gain", 2.0).set("on", true);
    let launch = launch.set("at", vec![0, 5]).set("turn", [[1.0, 2.0], [3.0, 4.0]]);
    for report in [launch.clone().run(3usize), launch.clone().run_groups([1, 1])] {
        assert_eq!(report.unwrap().read::<f32>("Y").unwrap()[7..9], [13.0, 0.0]);
    }
    assert_eq!(launch.run([8, -1]).unwrap_err().kind(), ErrorKind::OutOfRange);
}

#[test]
#[should_panic = "index 16 is outside `x`"]
fn assert_clean_shows_the_findings() {
    run(kernel("y[i] = x[i + 1u];")).assert_clean();
}

#[test]
fn an_empty_launch_runs_nothing() {
    assert_eq!(kernel("y[99] = 1.0;").run([0, 1, 1]).unwrap().findings(), []);
}
