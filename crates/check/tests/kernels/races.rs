use crate::*;
use Kind::Race;
use gles_compute_check::Texture;

/// Asserts one race between the lines marked `here` and `there`, whichever was seen first.
#[track_caller]
fn races(launch: Launch) -> Finding {
    let report = run(launch);
    let [finding] = report.findings() else { panic!("{:?}", report.findings()) };
    assert_eq!(finding.kind(), Race, "{finding}");
    assert_says(finding, "// here");
    assert_says(finding, "// there");
    finding.clone()
}

#[test]
fn a_missing_barrier_is_found_in_either_direction() {
    for neighbour in ["(t + 1u) & 7u", "max(t, 1u) - 1u", "min(t + 1u, 7u)"] {
        let body = format!("tile[t] = x[i]; // here\n y[i] = tile[{neighbour}]; // there");
        assert!(races(kernel(&body)).variable().unwrap().starts_with("tile["));
    }
}

#[test]
fn a_write_after_a_read_needs_a_barrier_too() {
    races(kernel(
        "tile[t] = x[i]; barrier();
         float next = tile[(t + 1u) & 7u]; // here
         tile[t] = next; // there",
    ));
}

#[test]
fn memory_barriers_order_nothing() {
    races(kernel(
        "tile[t] = x[i]; // here
         memoryBarrier(); memoryBarrierShared(); groupMemoryBarrier();
         y[i] = tile[7u - t]; // there",
    ));
}

#[test]
fn a_barrier_orders_a_buffer_within_a_group_and_not_between_groups() {
    let body = |other: &str| {
        format!(
            "y[i] = x[i]; // here\n memoryBarrierBuffer(); barrier();\n n[i] = uint(y[{other}]); // there"
        )
    };
    clean(kernel(&body("i ^ 1u")));
    assert_says(&races(kernel(&body("i ^ 8u"))), "from another group");
}

#[test]
fn writes_race_unless_their_values_are_equal() {
    finds(Race, kernel("y[0] = x[i]; // here"));
    finds(Race, kernel("if (t == 0u) y[0] = x[i]; // here"));
    finds(Race, kernel("tile[0] = x[i]; // here"));
    clean(kernel("y[0] = 1.0; tile[0] = 2.0; y[i / 16u + 1u] = tile[0];"));
    // Both groups end with the same value, but either could overwrite the other's with its first.
    finds(Race, kernel("if (t == 0u) { y[0] = x[i] + 2.0; y[0] = 1.0; } // here"));
}

#[test]
fn a_lock_or_a_flag_does_not_order_two_groups() {
    finds(
        Race,
        kernel(
            "if (t > 0u) return;
             while (atomicCompSwap(n[0], 0u, 1u) != 0u) {}
             y[0] += 1.0; // here
             atomicExchange(n[0], 0u);",
        ),
    );
    races(kernel(
        "y[i] = x[i]; // here
         memoryBarrierBuffer(); barrier();
         if (t == 0u && atomicAdd(n[0], 1u) == 1u) n[1] = uint(y[3]); // there",
    ));
}

#[test]
fn the_bytes_of_one_word_race() {
    finds(Race, kernel("n[i / 4u] |= i << 8u * (i & 3u); // here"));
    clean(kernel("atomicOr(n[i / 4u], i << 8u * (i & 3u));"));
}

#[test]
fn atomics_race_only_with_plain_accesses() {
    let report = clean(kernel("atomicAdd(n[0], 1u); atomicMax(n[1], i); atomicOr(n[2], 1u << i);"));
    assert_eq!(report.read::<u32>("N").unwrap()[..3], [16, 15, 0xffff]);
    races(kernel("atomicAdd(n[0], 1u); // here\n if (i == 15u) y[0] = float(n[0]); // there"));
    races(kernel("if (i == 0u) n[0] = 0u; // here\n if (i >= 8u) atomicAdd(n[0], 1u); // there"));
    races(kernel_with(
        "shared uint total;",
        "if (t == 0u) total = 0u; // here\n atomicAdd(total, 1u); // there",
    ));
}

#[test]
fn appending_and_compare_and_swap_loops_are_clean() {
    let report = clean(kernel("if (t < 3u) y[atomicAdd(n[0], 1u)] = x[i];"));
    assert_eq!(report.read::<f32>("Y").unwrap()[..7], [0.0, 1.0, 2.0, 8.0, 9.0, 10.0, 0.0]);
    let report = clean(kernel(
        "uint seen = n[0], old;
         do {
             old = seen;
             seen = atomicCompSwap(n[0], old, floatBitsToUint(uintBitsToFloat(old) + x[i]));
         } while (seen != old);",
    ));
    assert_eq!(report.read::<f32>("N").unwrap()[0], 120.0);
}

#[test]
fn two_blocks_on_one_buffer_race_unless_each_invocation_keeps_to_its_element() {
    let launch = |body| kernel(body).alias("X", "Y", 0..64);
    clean(launch("y[i] = x[i] + 1.0;"));
    let finding = races(launch("float v = x[15u - i]; // here\n y[i] = v + 1.0; // there"));
    assert_says(&finding, "bound to the same memory");
    // The two halves of one buffer do not overlap.
    let halves = kernel("if (i < 8u) y[i] = x[7u - i];");
    clean(halves.alias("X", "Y", 32..64));
}

#[test]
fn neighbouring_components_do_not_race() {
    clean(kernel_with("shared vec4 quads[2];", "quads[t / 4u][t & 3u] = x[i];"));
    clean(kernel_with(
        "shared vec4 quad;",
        "if (t == 0u) quad = vec4(1.0); barrier(); y[i] = length(quad.xy); if (t == 3u) quad.zw = vec2(x[i]);",
    ));
}

#[test]
fn images_race() {
    let texture = Texture::new("r32ui", [16, 1, 1], &[0u32; 16]);
    let launch =
        |body| kernel_with("layout(r32ui) uniform uimage2D bins;", body).texture("bins", &texture);
    let finding = finds(Race, launch("imageStore(bins, ivec2(i / 2u, 0), uvec4(i)); // here"));
    assert_eq!(finding.variable(), Some("bins(0, 0)"));
    races(launch(
        "imageStore(bins, ivec2(i, 0), uvec4(i + 1u)); // here
         n[i] = imageLoad(bins, ivec2(i ^ 8u, 0)).x; // there",
    ));
    let report = clean(launch("imageAtomicAdd(bins, ivec2(i & 1u, 0), 1u);"));
    assert_eq!(report.read::<u32>("bins").unwrap()[..3], [8, 8, 0]);
}
