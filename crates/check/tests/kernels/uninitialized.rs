use crate::*;
use Kind::Uninitialized;

#[test]
fn each_use_of_an_unset_value_is_found() {
    for (body, variable, words) in [
        ("float a; a += x[i];\n y[i] = a; // here", "a", "is stored in `y`"),
        ("float a;\n if (a > 0.0) y[i] = 1.0; // here", "a", "decides a branch"),
        ("uint a;\n y[i] = x[a]; // here", "a", "is a subscript of `x`"),
        ("uint a;\n atomicAdd(n[0], a); // here", "a", "is stored in `n`"),
        ("float a; if (t < 7u) a = 1.0;\n y[i] = a; // here", "a", "(7, 0, 0)"),
        ("vec3 v; v.xz = vec2(1.0);\n y[i] = length(v); // here", "v.y", "`v.y`"),
        ("float a[3]; a[0] = 1.0; a[2] = 1.0;\n y[i] = a[t % 3u]; // here", "a[1]", "(1, 0, 0)"),
        ("mat2 m; m[0] = vec2(1.0);\n y[i] = m[1][0]; // here", "m[1].x", "`m[1].x`"),
        ("float a; tile[t] = a; barrier();\n y[i] = tile[7u - t]; // here", "a", "`a`"),
        ("float a;\n y[i] = a * 0.0; // here", "a", "`a`"),
    ] {
        let finding = finds(Uninitialized, kernel(body));
        assert_eq!(finding.variable(), Some(variable), "{body}");
        assert_says(&finding, words);
    }
}

#[test]
fn globals_parameters_and_results_start_unset() {
    for (declarations, body) in [
        ("float total;", "y[i] = total; // here"),
        (
            "void get(uint t, out float v) { if (t > 0u) v = 1.0; }",
            "float a = 0.0; get(t, a);\n y[i] = a; // here",
        ),
        ("void add(out float v) { v += 1.0; }", "float a = 0.0; add(a);\n y[i] = a; // here"),
        ("float get(uint t) { if (t > 0u) return 1.0; }", "y[i] = get(t); // here"),
        (
            "float get(int k) { float a; if (k == 0) a = 1.0; return a; }",
            "for (int k = 0; k < 2; k++)\n y[i] = get(k); // here",
        ),
        (
            "void get(int k, out float v) { if (k == 0) v = 1.0; }",
            "for (int k = 0; k < 2; k++) { float a; get(k, a);\n y[i] = a; // here\n }",
        ),
    ] {
        finds(Uninitialized, kernel_with(declarations, body));
    }
}

#[test]
fn a_variable_in_a_loop_does_not_keep_the_last_round_s_value() {
    for (declaration, a) in [
        ("float a;", "a"),
        ("float b = max(x[0], x[1]), a, c[2];", "a"),
        ("highp float[2] a;", "a[1]"),
        ("struct S { float b; float a; }; S s[2];", "s[1].a"),
    ] {
        let round = format!("if (k == 0) {a} = 1.0;\n y[i] = {a}; // here\n");
        let each = "for (int k = 0; k < 2; k++)";
        finds(Uninitialized, kernel(&format!("{each} {{ {declaration} {round} }}")));
        clean(kernel(&format!("{declaration} {each} {{ {round} }}")));
        clean(kernel(&format!("{each} {{ {declaration} {each} {{ {round} }} }}")));
    }
    // Statements that start with two words and declare nothing.
    clean(kernel_with(
        "float same(float a) { { precision highp float; return a; } }",
        "float a = 1.0; { if (t == 0u) y[i] = 0.0; else a; do a; while (false); } y[i] = same(a);",
    ));
}

#[test]
fn unset_shared_memory_names_the_read() {
    let finding = finds(
        Uninitialized,
        kernel(
            "if (t < 7u) tile[t] = x[i];
             barrier();
             float next = tile[(t + 1u) & 7u]; // there
             y[i] = next; // here",
        ),
    );
    assert_eq!(finding.variable(), Some("tile[7]"));
    assert_notes_there(&finding);
}

#[test]
fn shared_memory_does_not_last_from_one_group_to_the_next() {
    finds(Uninitialized, kernel("if (i < 8u) tile[t] = 1.0; barrier();\n y[i] = tile[t]; // here"));
    let body = "atomicAdd(total, 1u); barrier();\n n[i] = total; // here";
    finds(Uninitialized, kernel_with("shared uint total;", body));
}

#[test]
fn the_fix_for_a_shared_counter_works() {
    let body = "atomicAdd(total, 1u); barrier();\n n[i] = total; // here";
    let finding = finds(Uninitialized, kernel_with("shared uint total;", body));
    let test = "if (gl_LocalInvocationIndex == 0u)";
    assert!(finding.fix().contains(test), "{finding}");
    clean(kernel_with("shared uint total;", &format!("{test} total = 0u; barrier(); {body}")));
}

#[test]
fn copying_is_no_finding() {
    for body in [
        "vec4 v; v.x = x[i]; vec4 w = v * 2.0; y[i] = w.x;",
        "float a[4]; a[1] = 1.0; float b[4] = a; y[i] = b[1];",
        "float a; tile[t] = a; barrier(); float b = tile[7u - t]; y[i] = 1.0;",
        "float a; if (t == 0u) a = 1.0; y[i] = t == 0u ? a : 0.0;",
        "float a; if (t == 0u) a = 1.0; y[i] = mix(0.0, a, t == 0u);",
        "float a; if (t == 0u) a = 1.0; if (t == 0u && a > 0.0) y[i] = 1.0;",
        "float a; if (t == 0u) a = 1.0; if (t != 0u || a > 0.0) y[i] = 1.0;",
    ] {
        clean(kernel(body));
    }
}

#[test]
fn a_word_may_be_built_up_a_field_at_a_time() {
    clean(kernel(
        "uint w; for (int k = 0; k < 4; k++) w = bitfieldInsert(w, i, 8 * k, 8); n[i] = w;",
    ));
    finds(
        Uninitialized,
        kernel(
            "uint w; for (int k = 0; k < 3; k++) w = bitfieldInsert(w, i, 8 * k, 8);\n n[i] = w; // here",
        ),
    );
}
