//! Program caches and tunings are keyed on the prepared text, so it must not change between
//! releases for a kernel that needs no new fix. These texts are those of release 0.1.0.

use gles_compute::Source;

const PRELUDE: &str = "precision highp float; precision highp int; \
    precision highp sampler2D; precision highp sampler3D; precision highp sampler2DArray; \
    precision highp samplerCube; precision highp isampler2D; precision highp isampler3D; \
    precision highp isampler2DArray; precision highp isamplerCube; precision highp usampler2D; \
    precision highp usampler3D; precision highp usampler2DArray; precision highp usamplerCube; \
    precision highp image2D; precision highp image3D; precision highp image2DArray; \
    precision highp imageCube; precision highp iimage2D; precision highp iimage3D; \
    precision highp iimage2DArray; precision highp iimageCube; precision highp uimage2D; \
    precision highp uimage3D; precision highp uimage2DArray; precision highp uimageCube;";

/// Each kernel, and what follows the `#version` in its prepared text. `@` stands for the prelude.
const KERNELS: [(&str, &str); 6] = [
    (
        "buffer A { float a[]; }; // why\nshared int s;\n\nvoid main() { barrier(); a.length(); }",
        "@\n#line 1\nbuffer A { float a[]; };\nshared int s;\n\nvoid main() { barrier(); a.length(); }\n",
    ),
    (
        "#define F(x) ((x) + \\\n 1)\n#include \"once\"\n#line 90\nint a = F(__VERSION__);",
        "#define GLC_PRELUDE @\n#line 1\n#define F(x) ((x) +  1)\n#line 7\n#ifndef GLC_ONCE_2\n\
         #line 7\n#define GLC_ONCE_2\nGLC_PRELUDE\n#undef GLC_PRELUDE\n#define GLC_PRELUDE\n\
         #line 8\nint once;\n#line 7\n#endif\nGLC_PRELUDE\n#undef GLC_PRELUDE\n#define GLC_PRELUDE\n\
         #line 5\nint a = F(__VERSION__);\n",
    ),
    (
        "#ifdef GL_EXT_a\nint a;\n#else\n#extension GL_EXT_b : enable\n#endif\nint b = __LINE__;",
        "#define GLC_PRELUDE @\n#line 1\n#ifdef GL_EXT_a\nGLC_PRELUDE\n#undef GLC_PRELUDE\n\
         #define GLC_PRELUDE\n#line 2\nint a;\n#else\n#line 4\n#extension GL_EXT_b : enable\n#endif\n\
         GLC_PRELUDE\n#undef GLC_PRELUDE\n#define GLC_PRELUDE\n#line 6\nint b = __LINE__;\n",
    ),
    (
        "uniform highp sampler2DShadow a;\n#define highp mediump\nimageAtomicAdd(b);",
        "#extension GL_OES_shader_image_atomic : enable\n@\n#line 1\n\
         uniform highp sampler2DShadow a;\n#define highp mediump\nimageAtomicAdd(b);\n",
    ),
    (
        "#define NOTHING\n#define float(x) x\nNOTHING\nint a;",
        "#line 1\n#define NOTHING\n#define float(x) x\n@\n#line 3\nNOTHING\nint a;\n",
    ),
    (
        "int a;\n#if 0\nGLC_ASSERT(a);\n#endif",
        "@\n#line 1\nint a;\n#if 0\nGLC_ASSERT(a);\n#endif\n",
    ),
];

#[test]
fn a_kernel_that_needs_no_new_fix_keeps_its_text() {
    for (text, expected) in KERNELS {
        let glsl = Source::new(text).include("once", "#pragma once\nint once;").to_glsl().unwrap();
        assert_eq!(glsl.replace(PRELUDE, "@"), format!("#version 310 es\n{expected}"));
    }
}
