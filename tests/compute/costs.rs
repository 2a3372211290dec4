//! What a launch allocates, and that a launch which is run again keeps every check.

use crate::gpu;
use crate::support::{adder, assert_error};
use gles_compute::ErrorKind::*;
use gles_compute::gpu_struct;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the contract is the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static COUNTING: Counting = Counting;

/// Enough for the ring of uniform blocks to fill, even where they lie 16 bytes apart.
const STEPS: u32 = 4200;
const SUM: u32 = STEPS * (STEPS + 1) / 2;

/// Runs steps 1 to `STEPS`, and counts this thread's allocations after the first two.
fn allocations(mut step: impl FnMut(u32)) -> usize {
    (1..=2).for_each(&mut step);
    let before = ALLOCATIONS.get();
    (3..=STEPS).for_each(step);
    ALLOCATIONS.get() - before
}

fn adding(parameter: &str) -> String {
    format!(
        "layout(local_size_x = 1) in; {parameter}
         layout(std430, binding = 0) buffer From {{ uint from; }};
         layout(std430, binding = 1) buffer To {{ uint to; }};
         void main() {{ to = from + amount; }}"
    )
}

#[test]
fn the_counter_sees_allocations() {
    assert_eq!(allocations(|step| drop(std::hint::black_box(Box::new(step)))), STEPS as usize - 2);
}

#[test]
fn a_reused_launch_allocates_nothing_and_a_fresh_one_only_its_lists() {
    let gpu = gpu();
    // The lists are the bindings, the plain uniforms, and the uniform blocks once one is set.
    for (parameter, lists) in
        [("uniform uint amount;", 2), ("layout(std140) uniform P { uint amount; };", 3)]
    {
        let kernel = gpu.kernel(adding(parameter)).unwrap();
        let buffers = [(); 2].map(|()| gpu.zeroed::<u32>(1).unwrap());
        let pair = |step: u32| (&buffers[1 - step as usize % 2], &buffers[step as usize % 2]);
        let mut launch = gpu.launch(&kernel);
        let reused = allocations(|step| {
            let (from, to) = pair(step);
            launch.bind(0, from).bind(1, to).set("amount", step as usize).run(1).unwrap();
        });
        let afresh = allocations(|step| {
            let (from, to) = pair(step);
            gpu.launch(&kernel)
                .bind("From", from)
                .bind("To", to)
                .set("amount", step)
                .run(1)
                .unwrap();
        });
        assert_eq!((reused, afresh), (0, lists * (STEPS as usize - 2)), "{parameter}");
        assert_eq!(gpu.read(&buffers[0]).unwrap(), [2 * SUM]);
    }
}

#[test]
fn a_block_set_from_a_struct_allocates_nothing() {
    gpu_struct! {
        struct Params { amount: u32 }
    }
    let gpu = gpu();
    let kernel = gpu.kernel(adding("layout(std140) uniform P { uint amount; };")).unwrap();
    let (total, mut launch) = (gpu.zeroed::<u32>(1).unwrap(), gpu.launch(&kernel));
    launch.bind("From", &total).bind("To", &total);
    assert_eq!(allocations(|amount| launch.set("P", Params { amount }).run(1).unwrap()), 0);
    assert_eq!(gpu.read(&total).unwrap(), [SUM]);
}

#[test]
fn a_new_launch_inherits_nothing_from_the_last() {
    let gpu = gpu();
    for parameter in ["uniform uint amount;", "layout(std140) uniform P { uint amount; };"] {
        let (kernel, one) = (gpu.kernel(adding(parameter)).unwrap(), gpu.zeroed::<u32>(1).unwrap());
        let whole =
            || gpu.launch(&kernel).bind("From", &one).bind("To", &one).set("amount", 1u32).run(1);
        whole().unwrap();
        assert_error(
            gpu.launch(&kernel).bind("From", &one).set("amount", 1u32).run(1),
            Missing,
            &["To"],
        );
        whole().unwrap();
        assert_error(
            gpu.launch(&kernel).bind("From", &one).bind("To", &one).run(1),
            Missing,
            &["amount"],
        );
        assert_eq!(gpu.read(&one).unwrap(), [2]);
    }
}

#[test]
fn a_block_that_has_taken_a_buffer_still_checks_the_next() {
    let (gpu, other) = (gpu(), gpu());
    let values = gpu.zeroed::<u32>(128).unwrap();
    let mut launch = adder(&gpu, &values, 1);
    let mut run_on = |values| launch.bind("Values", values).run(1);
    run_on(values.clone()).unwrap();
    assert_error(run_on(other.zeroed(1).unwrap()), WrongDevice, &["Values"]);
    assert_error(run_on(values.slice(..129)), OutOfRange, &["Values"]);
    assert_error(gpu.map(&values, |_| run_on(values.clone())).unwrap(), Mapped, &["Values"]);
    run_on(values.slice(64..)).unwrap();
    assert_error(
        launch.bind("Values", values.cast::<f32>().unwrap()).run(1),
        Mismatch,
        &["Values"],
    );
    let found = gpu.read(&values).unwrap();
    assert_eq!([found[0], found[64]], [1, 1]);

    let kernel = gpu.kernel(adding("const uint amount = 0u;")).unwrap();
    let mut launch = gpu.launch(&kernel);
    launch.bind("From", &values).bind("To", &values).run(1).unwrap();
    assert_error(launch.bind("To", values.slice(..0)).run(1), Mismatch, &["at least 4 bytes"]);
}

#[test]
fn names_that_differ_only_at_the_end_are_told_apart() {
    let gpu = gpu();
    let names = (13..18).flat_map(|len| ["a", "b"].map(|end| "n".repeat(len) + end));
    let names: Vec<_> = names.collect();
    let text = format!(
        "layout(local_size_x = 1) in; uniform uint {0};
         layout(std430) buffer Out {{ uint values[10]; }};
         void main() {{ values = uint[]({0}); }}",
        names.join(", ")
    );
    let (values, mut launch) =
        (gpu.zeroed::<u32>(10).unwrap(), gpu.launch(&gpu.kernel(text).unwrap()));
    (0u32..).zip(&names).for_each(|(value, name)| _ = launch.set(name, value));
    launch.bind("Out", &values).run(1).unwrap();
    assert_eq!(gpu.read(&values).unwrap(), (0..10).collect::<Vec<_>>());
    assert_error(launch.set(format!("{}\0", names[0]), 0u32).run(1), UnknownName, &[]);
}

#[test]
fn launches_that_differ_in_one_argument_are_told_apart() {
    let gpu = gpu();
    let text = adding("uniform uint amount;");
    let [add, twice] =
        [&text, &text.replace("+ amount", "+ 2u * amount")].map(|text| gpu.kernel(text).unwrap());
    let values = gpu.zeroed::<u32>(128).unwrap();
    let (first, second) = (values.slice(..64), values.slice(64..));
    for (kernel, from, to, amount) in [
        (&add, &first, &first, 1u32),
        (&add, &first, &first, 10),
        (&twice, &first, &first, 100),
        (&twice, &first, &second, 1000),
        (&twice, &second, &second, 10_000),
    ] {
        gpu.launch(kernel).bind("From", from).bind("To", to).set("amount", amount).run(1).unwrap();
    }
    let mut same = gpu.launch(&twice);
    same.bind("From", &second).bind("To", &second).set("amount", 0u32);
    assert_error(gpu.map(&values, |_| same.run(1)).unwrap(), Mapped, &["From"]);
    let found = gpu.read(&values).unwrap();
    assert_eq!([found[0], found[64]], [211, 22_211]);

    // The two devices have made as many objects, so they number these alike.
    let (here, there) = (crate::gpu(), crate::gpu());
    let [_, (kernel, value)] = [&here, &there].map(|gpu| {
        let (kernel, value) = (gpu.kernel(&text).unwrap(), gpu.zeroed::<u32>(1).unwrap());
        gpu.launch(&kernel)
            .bind("From", &value)
            .bind("To", &value)
            .set("amount", 1u32)
            .run(1)
            .unwrap();
        (kernel, value)
    });
    let mut stray = here.launch(&kernel);
    stray.bind("From", &value).bind("To", &value).set("amount", 1u32);
    (0..2).for_each(|_| _ = assert_error(stray.run(1), WrongDevice, &["kernel"]));
}
