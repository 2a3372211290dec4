use crate::*;

#[test]
fn a_false_assertion_is_a_finding() {
    clean(kernel("GLC_ASSERT(x[i] == float(i));"));
    let finding = finds(Kind::Assertion, kernel("GLC_ASSERT(min(i, 99u) < 14u); // here"));
    assert_eq!((finding.invocation().unwrap().global, finding.count()), ([14, 0, 0], 2));
}

#[test]
fn printing_shows_each_type() {
    let report = clean(kernel(
        "float unset;
         if (i == 9u) GLC_PRINT(i, -int(t), max(x[i], 0.5), t > 0u,
                                vec2(x[i], 0.25), mat2(1.0), unset);
         if (i == 10u) GLC_PRINT();",
    ));
    let [first, second] = report.printed() else { panic!("{:?}", report.printed()) };
    assert_eq!(
        first.values,
        "9, -1, 9.0, true, vec2(9.0, 0.25), mat2(1.0, 0.0, 0.0, 1.0), undefined"
    );
    assert_eq!(second.to_string(), "kernel:12: invocation (10, 0, 0): ");
}

#[test]
fn printing_stops_at_a_thousand_lines() {
    let report = clean(kernel("for (int k = 0; k < 100; k++) GLC_PRINT(k);"));
    assert_eq!((report.printed().len(), report.unprinted()), (1000, 600));
}

#[test]
fn a_kernel_may_define_the_macros_for_other_compilers() {
    let own = "#ifndef GLC_ASSERT\n#define GLC_ASSERT(c)\n#endif";
    finds(Kind::Assertion, kernel_with(own, "GLC_ASSERT(i < 3u); // here"));
}
