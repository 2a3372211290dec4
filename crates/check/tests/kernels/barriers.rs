use crate::*;
use Kind::DivergentBarrier;

#[test]
fn an_early_return_is_named() {
    let finding =
        finds(DivergentBarrier, kernel("if (i >= 13u) return; // there\n barrier(); // here"));
    assert_says(&finding, "only 5 of the group's 8");
    assert_notes_there(&finding);
}

#[test]
fn each_way_of_splitting_a_group_is_found() {
    for body in [
        "if (t < 4u) barrier(); // here",
        "if (t == 7u) barrier(); // here",
        "if (t < 4u) barrier(); // here\n else barrier();",
        "for (uint k = t; k < 12u; k += 8u) barrier(); // here",
        "for (uint k = 0u; k < 2u; k++) if (k == (t & 1u)) barrier(); // here",
        "for (uint k = 0u; k < 4u; k++) { if (x[i] < float(k)) break; barrier(); } // here",
        "for (uint k = 0u; k < 4u; k++) { if (t == k) continue; barrier(); } // here",
        "switch (t) { case 3u: break; default: barrier(); } // here",
    ] {
        finds(DivergentBarrier, kernel(body));
    }
    let function = "void wait() {\n barrier(); // here\n }";
    finds(DivergentBarrier, kernel_with(function, "if (t < 4u) wait(); else wait();"));
}

#[test]
fn a_group_that_branches_as_one_is_clean() {
    for body in [
        "if (gl_WorkGroupID.x == 1u) return; barrier();",
        "for (uint k = 0u; k <= gl_WorkGroupID.x; k++) barrier();",
        "for (uint k = 0u; k < t; k++) y[i] += 1.0; barrier(); if (t > 2u) return;",
        "for (int a = 0; a < 2; a++) { for (uint k = 0u; k < t; k++) y[i] += 1.0; barrier(); }",
        "if (t == 0u) tile[0] = x[i]; barrier(); if (tile[0] > 1.0) barrier();",
    ] {
        clean(kernel(body));
    }
}
