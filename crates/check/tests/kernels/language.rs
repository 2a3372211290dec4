//! Values that the interpreter must give. Each kernel asserts them itself.

use crate::*;

#[test]
fn control_flow() {
    let declarations = "
        struct Pair { int key; vec2 value[2]; };
        int calls = 0;
        int next() { return ++calls; }
        void swap(inout Pair a, inout Pair b) { Pair old = a; a = b; b = old; }
        int first_above(int limit) {
            for (int k = 0; ; k++) { if (k * k <= limit) continue; return k; }
        }";
    clean(kernel_with(
        declarations,
        "Pair a = Pair(1, vec2[](vec2(x[i]), vec2(2.0))), b = a;
         b.key = 2; b.value[t & 1u].yx = vec2(50.0, 60.0);
         swap(a, b);
         GLC_ASSERT(a.key == 2 && a != b && a.value[t & 1u] == vec2(60.0, 50.0) && b.value[0].x == x[i]);
         GLC_ASSERT(first_above(int(i)) == int(sqrt(x[i])) + 1);
         int sum = 0;
         switch (t) { case 0u: sum += 1; case 1u: sum += 2; break; default: sum = 9; case 5u: sum++; }
         GLC_ASSERT(sum == (t == 0u ? 3 : t == 1u ? 2 : t == 5u ? 1 : 10));
         bool either = t < 4u || next() > 0;
         GLC_ASSERT(calls == int(t >= 4u));
         int rounds = 0;
         do { if (++rounds == 3) break; } while (true);
         vec2 v = vec2(1.0, 2.0);
         v = v.yx;
         int old = rounds++;
         GLC_ASSERT(old == 3 && rounds == 4 && v == vec2(2.0, 1.0));",
    ));
}

#[test]
fn built_in_functions() {
    clean(kernel(
        "float one = x[1]; uint u = uint(one), carry, high; int k = int(one), exponent; float whole;
         GLC_ASSERT(uaddCarry(0xffffffffu, u, carry) == 0u && carry == 1u);
         GLC_ASSERT(usubBorrow(0u, u, carry) == 0xffffffffu && carry == 1u);
         umulExtended(0x80000001u, u * 4u, high, carry);
         GLC_ASSERT(high == 2u && carry == 4u);
         GLC_ASSERT(frexp(one * 24.0, exponent) == 0.75 && exponent == 5);
         GLC_ASSERT(modf(one * -2.25, whole) == -0.25 && whole == -2.0);
         GLC_ASSERT(mod(-one, 3.0) == 2.0 && roundEven(one * 2.5) == 2.0);
         GLC_ASSERT(bitfieldExtract(k * 0xf0, 4, 4) == -1 && bitfieldInsert(u, 7u, 4, 2) == 0x31u);
         GLC_ASSERT(findMSB(-k) == -1 && findLSB(u * 8u) == 3 && bitfieldReverse(u) == 0x80000000u);
         GLC_ASSERT(packUnorm4x8(vec4(one, 0.0, 2.0, 0.2)) == 0x33ff00ffu);
         GLC_ASSERT(packSnorm2x16(vec2(-one, one)) == 0x7fff8001u);
         GLC_ASSERT(unpackHalf2x16(u * 0xc0003c00u) == vec2(1.0, -2.0));
         GLC_ASSERT(cross(vec3(one, 0.0, 0.0), vec3(0.0, 1.0, 0.0)) == vec3(0.0, 0.0, 1.0));
         GLC_ASSERT(reflect(vec2(one, -1.0), vec2(0.0, 1.0)) == vec2(1.0));
         mat2 m = mat2(one, 2.0, 3.0, 4.0);
         GLC_ASSERT(m * vec2(1.0, 10.0) == vec2(31.0, 42.0) && vec2(1.0, 10.0) * m == vec2(21.0, 43.0));
         GLC_ASSERT(determinant(m) == -2.0 && inverse(m) == mat2(-2.0, 1.0, 1.5, -0.5));
         GLC_ASSERT(transpose(outerProduct(vec3(one, 2.0, 3.0), vec2(1.0, 10.0)))[2] == vec2(3.0, 30.0));
         GLC_ASSERT(any(lessThan(ivec2(k, 5), ivec2(2))) && !all(not(bvec2(k, 0))));",
    ));
}

#[test]
fn block_layouts() {
    let declarations = "
        struct Item { vec3 at; float weight; vec2 pair; };
        layout(std140) uniform Wide { float first; float list[2]; mat2 turn; Item item; bool on; } wide;
        layout(std430) readonly buffer Tight {
            float first; float list[2]; mat2 turn; layout(row_major) mat2x3 rows; Item items[];
        } tight;";
    let ramp: Vec<f32> = (0..40).map(|index| index as f32).collect();
    let body = "
        GLC_ASSERT(wide.list[t & 1u] == float(4u + 4u * (t & 1u)) && wide.turn == mat2(12.0, 13.0, 16.0, 17.0));
        GLC_ASSERT(wide.item == Item(vec3(20.0, 21.0, 22.0), 23.0, vec2(24.0, 25.0)) && wide.on);
        GLC_ASSERT(tight.list[1] == 2.0 && tight.turn == mat2(4.0, 5.0, 6.0, 7.0));
        GLC_ASSERT(tight.rows[1] == vec3(9.0, 11.0, 13.0) && tight.rows[0][t % 3u] == float(8u + t % 3u * 2u));
        GLC_ASSERT(tight.items.length() == 3 && tight.items[2].pair.y == 37.0);";
    clean(kernel_with(declarations, body).buffer("Wide", &ramp).buffer("Tight", &ramp));
}

#[test]
fn uniforms_arrays_of_blocks_and_counters() {
    let declarations = "
        struct Light { vec2 at; bool on; };
        uniform Light lights[2];
        uniform mat2x3 turn;
        layout(std430) buffer Plane { uint texels[]; } planes[2];
        layout(binding = 1, offset = 4) uniform atomic_uint up;
        layout(binding = 1) uniform atomic_uint down;";
    let body = "
        GLC_ASSERT(lights[t & 1u].at.y == float(2u + 2u * (t & 1u)) && lights[t & 1u].on == ((t & 1u) == 1u));
        GLC_ASSERT(turn[1] == vec3(4.0, 5.0, 6.0));
        planes[1].texels[i] = atomicCounterIncrement(up) + planes[0].texels[0];
        n[i] = atomicCounterDecrement(down);";
    let launch = kernel_with(declarations, body)
        .set("lights[0].at", [1.0, 2.0])
        .set("lights[0].on", [0])
        .set("lights[1].at", [3.0, 4.0])
        .set("lights[1].on", [7])
        .set("turn", [1.0, 2.0, 3.0, 4.0, 5.0, 6.0])
        .buffer("Plane[0]", &[100u32])
        .buffer("Plane[1]", &[0u32; 16])
        .buffer("up", &[9u32, 0, 16]);
    let report = clean(launch);
    assert_eq!(report.read::<u32>("up").unwrap(), [9, 16, 0]);
    assert_eq!(report.read::<u32>("Plane[1]").unwrap(), Vec::from_iter(100..116));
    assert_eq!(report.read::<u32>("N").unwrap(), Vec::from_iter((0..16).rev()));
}

#[test]
fn ids_on_three_axes() {
    let program = Program::compile(
        "layout(local_size_x = 2, local_size_y = 3, local_size_z = 4) in;
         layout(std430) buffer Seen { uint seen[]; };
         void main() {
             uvec3 at = gl_GlobalInvocationID, local = gl_LocalInvocationID;
             GLC_ASSERT(at == gl_WorkGroupID * gl_WorkGroupSize + local && gl_NumWorkGroups == uvec3(3, 2, 1));
             GLC_ASSERT(gl_LocalInvocationIndex == (local.z * 3u + local.y) * 2u + local.x);
             seen[(at.z * 6u + at.y) * 6u + at.x]++;
         }",
    );
    let report = program.unwrap().launch().buffer("Seen", &[0u32; 144]).run([5, 6, 1]).unwrap();
    assert_eq!((report.findings(), report.read("Seen")), (&[][..], Some(vec![1u32; 144])));
}

#[test]
fn glsl_es_is_accepted_where_spir_v_differs() {
    let declarations = "
        #ifdef GL_SPIRV
        #error No driver defines this.
        #endif
        layout(shared) uniform Loose { float list[2]; };
        layout(row_major, packed) uniform Unused { mat2 turn; };";
    let body = "int indexable = 1;
        if (t > 3u) indexable = 2;
        GLC_ASSERT(indexable == int(t / 4u) + 1 && list[1] == 4.0);";
    clean(kernel_with(declarations, body).buffer("Loose", &[0.0f32, 1.0, 2.0, 3.0, 4.0]));
}

#[test]
fn what_only_spir_v_allows_is_refused() {
    for (declarations, words) in [
        ("", "no local size"),
        ("layout(local_size_x_id = 1) in;", "no `local_size_x_id`"),
        (
            "layout(local_size_x = 1) in; layout(constant_id = 0) const int N = 1;",
            "no `constant_id`",
        ),
    ] {
        let error = Program::compile(format!("{declarations} void main() {{}}")).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}
