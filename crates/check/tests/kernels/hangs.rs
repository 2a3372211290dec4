use crate::*;
use Kind::Hang;

#[test]
fn the_loop_that_does_not_end_is_named() {
    for body in [
        "for (uint k = 3u; k >= 0u; k--) y[i] += 1.0; // here",
        "for (float v = 1e8; v < 2e8; v += 1.0) {} // here",
        "while (i == 11u) {} // here",
        "uint low = 0u, high = 15u;\n while (low < high) { // here\n uint mid = (low + high) / 2u;
         if (x[mid] < x[i]) low = mid; else high = mid; }",
        "for (uint s = 0u; s < 8u; s *= 2u) { // here\n barrier();\n }",
        "for (int a = 0; a != 1; a += 2) { // here\n for (int b = 0; b < 50; b++) {\n y[i] += 1.0; }\n }",
        "for (int a = 0; a < 5; a++) {\n for (int b = 0; b != 1; b += 2) { // here\n y[i] += 1.0; }\n }",
    ] {
        finds(Hang, kernel(body));
    }
}

#[test]
fn the_default_budget_allows_60000_rounds_of_a_long_body() {
    let body = "v = v * 0.5 + mat4(0.1) * v;".repeat(60);
    let body = format!(
        "vec4 v = vec4(1.0); if (i == 0u) for (int k = 0; k < 60000; k++) {{ {body} }} y[i] = v.x;"
    );
    clean(kernel(&body).options(Options::new()));
    clean(
        kernel("for (int k = 0; k < 60000; k++) { barrier(); barrier(); barrier(); }")
            .options(Options::new()),
    );
}

#[test]
fn a_wide_group_with_a_barrier_is_stopped_after_fewer_rounds() {
    let rounds_at_width = |width: u32| {
        let program = Program::compile(format!(
            "layout(local_size_x = {width}) in;
             void main() {{ for (uint k = 0u; k != 1u; k += 2u) barrier(); }}"
        ));
        let launch = program.unwrap().launch().options(Options::new().step_budget(1_000_000));
        let message = launch.run(width).unwrap().findings()[0].message().to_owned();
        message.split(' ').find_map(|word| word.parse::<u32>().ok()).unwrap()
    };
    assert!(rounds_at_width(1024) * 10 < rounds_at_width(8));
}

#[test]
fn one_long_phase_does_not_use_up_the_budget() {
    clean(kernel(
        "for (int k = 0; k < 90000; k++) n[i]++;
         for (int k = 0; k < 3; k++) barrier();",
    ));
}

#[test]
fn the_budget_can_be_raised() {
    let launch = kernel("if (i == 0u) for (int k = 0; k < 500000; k++) n[0]++; // here");
    finds(Hang, launch.clone());
    let report = clean(launch.options(Options::new().step_budget(10_000_000)));
    assert_eq!(report.read::<u32>("N").unwrap()[0], 500_000);
}

#[test]
fn waiting_for_another_group_is_found_whichever_runs_first() {
    for (setter, waiter) in [(0, 8), (8, 0)] {
        let body = format!(
            "if (i == {setter}u) atomicExchange(n[0], 1u);
             if (i == {waiter}u) while (atomicOr(n[0], 0u) == 0u) {{}} // here"
        );
        assert_says(&finds(Hang, kernel(&body)), "wait for another group to write `N`");
    }
    let everyone =
        "if (t == 0u) { atomicAdd(n[0], 1u);\n while (atomicAdd(n[0], 0u) < 2u) {} // here\n }";
    finds(Hang, kernel(everyone));
    let in_turn = "if (t == 0u) { uint ticket = atomicAdd(n[0], 1u);
                   while (atomicAdd(n[1], 0u) != ticket) {} // here
                   atomicAdd(n[1], 1u); }";
    finds(Hang, kernel(in_turn));
    let busy = "if (i == 0u) atomicExchange(n[0], 1u);
                if (i == 8u) while (atomicOr(n[0], 0u) == 0u) y[i] += 1.0; // here";
    finds(Hang, kernel(busy));
}

#[test]
fn a_loop_that_only_counts_is_not_said_to_wait() {
    let finding =
        finds(Hang, kernel("for (uint k = 3u; k >= 0u; k--) atomicAdd(n[0], 1u); // here"));
    assert_says(&finding, "an unsigned counter is never below zero");
}

#[test]
fn taking_work_from_a_queue_is_not_waiting() {
    clean(kernel(
        "for (uint k = atomicAdd(n[0], 1u); k < 16u; k = atomicAdd(n[0], 1u)) y[k] = x[k];",
    ));
}
