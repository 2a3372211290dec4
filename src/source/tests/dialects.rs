use super::expand;
use crate::source::{Dialect, SPLIT_UNIFORMS, Source};

const PLAIN: Dialect = Dialect { atomics_extension: false, ..Dialect::PORTABLE };

#[test]
fn image_atomics_come_by_extension_or_else_by_version() {
    let own = "#extension GL_OES_shader_image_atomic : require\n";
    for (es32, atomics_extension, start, keeps_own) in [
        (false, true, "#version 310 es\n#extension GL_OES_shader_image_atomic : enable\n", true),
        (true, true, "#version 310 es\n#extension GL_OES_shader_image_atomic : enable\n", true),
        (true, false, "#version 320 es\nprecision", false),
        (false, false, "#version 310 es\nprecision", true),
    ] {
        let dialect = Dialect { es32, atomics_extension, ..PLAIN };
        assert!(expand("imageAtomicOr").assemble(dialect).starts_with(start), "{start}");
        assert_eq!(
            expand(format!("{own}imageAtomicOr")).assemble(dialect).contains(own),
            keeps_own
        );
        assert!(
            expand("imageAtomicOrElse").assemble(dialect).starts_with("#version 310 es\nprecision")
        );
    }
}

#[test]
fn a_split_build_offsets_the_ids_in_macros_and_includes_too() {
    let text = "#define ID gl_GlobalInvocationID.x\n#include \"x\"\nmy_gl_WorkGroupID gl_LocalInvocationID";
    let kernel = expand(Source::new(text).include("x", "gl_WorkGroupID.y/gl_NumWorkGroups.y"));
    let split = kernel.assemble(Dialect { split: true, ..PLAIN });
    for line in [
        "#define ID (gl_GlobalInvocationID + glc_first_invocation).x",
        "(gl_WorkGroupID + glc_first_group).y/glc_group_count.y",
        "my_gl_WorkGroupID gl_LocalInvocationID",
    ] {
        assert!(split.lines().any(|found| found == line), "{line} is not in: {split}");
    }
    for name in SPLIT_UNIFORMS {
        assert_eq!(split.matches(&format!("uniform highp uvec3 {name};")).count(), 1);
    }
    assert!(!kernel.assemble(PLAIN).contains("glc_"));
}

#[test]
fn blocks_lose_readonly_and_images_keep_it() {
    // Each `KEEP` and `DROP` is a `readonly`.
    for text in [
        "layout(std430) DROP buffer A { DROP float a[]; }; int readonly_too;",
        "layout(rgba8) KEEP\nuniform image2D a; DROP\nbuffer B { int b; };",
        "vec4 load(KEEP highp image2D a) { return b; }",
        "#define IMAGE(n) KEEP uniform image2D n##_image\n#define BLOCK DROP buffer\nuniform int a;",
        "BUFFER_DECLARATION(src, 1, float, DROP);",
    ] {
        let original = expand(text.replace("KEEP", "readonly").replace("DROP", "readonly"));
        let expected = expand(text).assemble(PLAIN).replace("KEEP", "readonly").replace("DROP", "");
        assert_eq!(original.assemble(Dialect { drop_readonly: true, ..PLAIN }), expected);
    }
}
