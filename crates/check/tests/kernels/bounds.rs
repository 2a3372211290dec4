use crate::*;
use Kind::OutOfBounds;
use gles_compute_check::Texture;

#[test]
fn a_finding_has_the_place_the_values_and_the_invocation() {
    let finding = finds(OutOfBounds, kernel("y[i] = x[i + 3u]; // here"));
    assert_eq!((finding.kernel(), finding.file(), finding.line()), ("kernel", "kernel", 9));
    assert_eq!(finding.message(), "index 16 is outside `x`, whose length is 16");
    assert_eq!((finding.variable(), finding.count()), (Some("x"), 3));
    let invocation = finding.invocation().unwrap();
    assert_eq!(
        [invocation.global, invocation.group, invocation.local],
        [[13, 0, 0], [1, 0, 0], [5, 0, 0]]
    );
    assert!(finding.fix().contains("`x.length()`"));
}

#[test]
fn each_kind_of_subscript_is_checked() {
    for (body, name) in [
        ("y[i + 1u] = 1.0; // here", "y"),
        ("y[i] = x[int(i) - 1]; // here", "x"),
        ("y[i] = x[16]; // here", "x"),
        ("atomicAdd(n[i * 2u], 1u); // here", "n"),
        ("tile[t + 1u] = 0.0; // here", "tile"),
        ("float a[3] = float[](1.0, 2.0, 3.0); y[i] = a[t & 3u]; // here", "a"),
        ("float a[3]; a[t & 3u] = 1.0; // here", "a"),
        ("float a[2][3]; a[0][t & 3u] = 1.0; // here", "a[0]"),
        ("vec3 v = vec3(x[i]); y[i] = v[t & 3u]; // here", "v"),
        ("y[i] = (x[i] * vec3(1.0, 2.0, 3.0))[t & 3u]; // here", "vec3"),
        ("mat2x4 m = mat2x4(1.0); y[i] = m[t & 3u][0]; // here", "m"),
        ("const float a[2] = float[](1.0, 2.0); y[i] = a[t]; // here", "const float[2]"),
    ] {
        assert_eq!(finds(OutOfBounds, kernel(body)).variable(), Some(name), "{body}");
    }
}

#[test]
fn an_array_in_a_block_ends_at_its_own_length() {
    let block = "layout(std430) readonly buffer Table { float first[4]; float second[12]; };";
    let launch = kernel_with(block, "y[i] = first[t]; // here").buffer("Table", &[0.0; 16]);
    assert_says(&finds(OutOfBounds, launch), "index 4 is outside `first`, whose length is 4");

    let launch = kernel_with("uniform float taps[3];", "y[i] = taps[t]; // here");
    assert_says(&finds(OutOfBounds, launch.set("taps", [1.0; 3])), "`taps`");
}

#[test]
fn a_block_ends_where_its_range_does() {
    let block = "layout(std430) readonly buffer Part { float part[]; };";
    let launch = kernel_with(block, "y[i] = part[t]; // here").alias("Part", "X", 8..36);
    assert_says(&finds(OutOfBounds, launch), "index 7 is outside `part`, whose length is 7");

    let block = "layout(std430) readonly buffer Head { float low; float high; };";
    let launch = kernel_with(block, "y[i] = high; // here").buffer("Head", &[1.0]);
    assert_says(&finds(OutOfBounds, launch), "`high` is at byte 4");
}

#[test]
fn image_coordinates_and_levels_are_checked() {
    let texture = Texture::new("r32f", [15, 2, 1], &[0.0; 30]);
    let (image, sampler) = ("layout(r32f) uniform image2D photo;", "uniform sampler2D photo;");
    for (declaration, body, words) in [
        (image, "y[i] = imageLoad(photo, ivec2(i, 0)).x; // here", "(15, 0) is outside `photo`"),
        (image, "if (i < 9u) imageStore(photo, ivec2(i, -1), vec4(0.0)); // here", "(0, -1)"),
        (sampler, "y[i] = texelFetch(photo, ivec2(0, t), 0).x; // here", "size is (15, 2)"),
        (sampler, "y[i] = texelFetch(photo, ivec2(0), 1).x; // here", "no level 1"),
    ] {
        let launch = kernel_with(declaration, body).texture("photo", &texture);
        assert_says(&finds(OutOfBounds, launch), words);
    }
}

#[test]
fn a_subscript_that_is_not_evaluated_is_no_finding() {
    clean(kernel("y[i] = i + 1u < uint(x.length()) ? x[i + 1u] : 0.0;"));
    clean(kernel("if (i > 0u && x[i - 1u] > 2.0) y[i] = 1.0;"));
    clean(kernel("bool edge = i == 15u || x[i + 1u] > 2.0; y[i] = float(edge);"));
    clean(kernel("float a[4] = float[](1.0, 2.0, 3.0, 4.0); y[i] = t < 4u ? a[t] : 0.0;"));
    clean(kernel("vec4 v = vec4(x[i]); y[i] = t < 4u ? v[t] : 0.0;"));
}

#[test]
fn a_finding_in_an_include_names_that_file_and_the_call() {
    let source = gles_compute::Source::new(
        "layout(local_size_x = 4) in;\r\n#include \"table.glsl\"\r\nvoid main() {\r\n\
         put(0u);\r\nput(gl_LocalInvocationID.x + 4u); // there\r\n}",
    );
    let table = "shared uint table[4];\n/* two\nlines */\nvoid put(uint at) {\n  table[at] = 1u; // here\n}";
    let program = Program::compile(source.name("fill.comp").include("table.glsl", table)).unwrap();
    let finding = finds(OutOfBounds, program.launch());
    assert_eq!((finding.kernel(), finding.file(), finding.line()), ("fill.comp", "table.glsl", 5));
    assert_notes_there(&finding);
    assert_says(&finding, "fill.comp:5");
}
