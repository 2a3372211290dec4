use crate::*;
use Kind::*;

#[test]
fn findings_and_results_do_not_depend_on_the_threads() {
    let program = Program::compile(
        "layout(local_size_x = 64) in;
         layout(std430) buffer Data { uint data[]; };
         layout(std430) buffer Sum { uint sum; };
         void main() {
             uint i = gl_GlobalInvocationID.x;
             atomicAdd(sum, i);
             data[i] += data[i * 7919u % 100003u] + i;
             if (i % 9000u == 0u) GLC_PRINT(i);
         }",
    )
    .unwrap();
    let [one, many] = [1, 5].map(|threads| {
        let launch = program.launch().buffer("Data", &vec![1u32; 100_000]).buffer("Sum", &[0u32]);
        launch.options(Options::new().threads(threads)).run([100_000, 1, 1]).unwrap()
    });
    let kinds: Vec<_> = one.findings().iter().map(Finding::kind).collect();
    assert!(kinds.contains(&Race) && kinds.contains(&OutOfBounds), "{kinds:?}");
    assert_eq!((one.findings(), one.printed()), (many.findings(), many.printed()));
    assert!(one.read::<u32>("Data") == many.read::<u32>("Data"));
    assert_eq!(many.read::<u32>("Sum").unwrap(), [(0..100_032).fold(0, u32::wrapping_add)]);
}

#[test]
fn each_kind_comes_in_the_order_of_its_group_up_to_the_first_hang() {
    // The early groups are the slow ones, so on several threads they finish last.
    let launch = kernel(
        "uint g = gl_WorkGroupID.x, unset;
         for (uint k = g; k < 40u; k++) for (int j = 0; j < 50; j++) atomicAdd(n[0], 1u);
         if (g == 1u) atomicAdd(n[1], unset);
         if (g == 2u) tile[0] = float(t);
         if (g == 3u && t == 0u) barrier();
         if (g == 4u) atomicAdd(n[2], 1u / t);
         if (g == 5u) tile[t + 1u] = 0.0;
         while (g == 30u || g == 33u) {}
         GLC_ASSERT(g < 31u);",
    );
    let on = |threads| {
        let options = Options::new().step_budget(1_000_000).threads(threads);
        launch.clone().options(options).run_groups(40).unwrap().findings().to_vec()
    };
    let one = on(1);
    let kinds: Vec<_> = one.iter().map(Finding::kind).collect();
    assert_eq!(kinds, [Uninitialized, Race, DivergentBarrier, UndefinedMath, OutOfBounds, Hang]);
    for threads in [2, 7, 40] {
        assert_eq!(on(threads), one);
    }
}
