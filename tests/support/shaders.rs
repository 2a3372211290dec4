//! A corpus for the property tests that read GLSL.

pub const SHADERS: &[&str] = &[
    "layout(local_size_x = 64) in; // size\nuniform float a; /* b\n c */\nvoid main() { a / \\\n 2; }",
    "/* é */\n#version 310 es\n#extension GL_OES_shader_image_atomic : enable\n\
     layout(r32ui, binding = 1) readonly uniform uimage2D i;\nvoid main() { imageAtomicAdd(i); }",
    "#define B 2\n#if A\n#include \"once\"\n#elif B\nint a;\n#else\n#include <guarded>\n#endif\n\
     layout(std430, binding = B) readonly buffer X { uint x[]; } xs;\n",
    "#define N M\n#define M N\n#define DECLARE(n) layout(binding = n) buffer n##B { int v; }\n\
     DECLARE(1);\nlayout(location = 3) uniform vec2 p[4], q;\nint f() { gl_WorkGroupID.x; }",
    "#define P(a, b) a ## b\n#define LEN(v) (v).length()\n#if defined(P) && 1 << 2 > 3\n\
     const ivec2 N = ivec2(2, 3) * 2; struct S { int s[N.y]; }; shared S t[N[0] > 1 ? 2 : 1];\n#endif\n\
     writeonly buffer B { S x[]; } P(b, 1)[2];\n\
     void main() { GLC_PRINT(a, __LINE__); barrier(); for (S x; ; ) LEN(b1[1].x); }",
    "a /* 1 */ b // 2\nc /*\n*/ d\\\ne",
];

pub const SHADER_WORDS: &[&str] = &[
    "/",
    "*",
    "/*",
    "*/",
    "//",
    "\\",
    "\\\n",
    "\\ \n",
    "\n",
    "\r\n",
    "\"",
    "#",
    " ",
    "a",
    ";",
    ",",
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    "=",
    "\n#if A\n",
    "\n#else\n",
    "\n#endif\n",
    "\n#define ",
    "\n#undef G\n",
    "\n#include \"once\"\n",
    "\n#include \"guarded\"\n",
    "\n#pragma once\n",
    "\n#version 320 es\n",
    "\n#line 7\n",
    " uniform ",
    " buffer ",
    "layout(",
    "binding",
    " readonly ",
    "##",
    " P(",
    " defined ",
    " const int ",
    " struct ",
    ".length()",
    "\n#elif ",
];

pub const HEADERS: [(&str, &str); 2] = [
    ("once", "#pragma once\n#include \"guarded\"\nint once;"),
    ("guarded", "#ifndef G\n#define G\n#include \"once\"\nuniform int guarded;\n#endif"),
];
