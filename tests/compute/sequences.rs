//! Recording commands, and running them again.

use crate::gpu;
use crate::support::{ADD, adder, assert_computes, assert_error, successor};
use gles_compute::ErrorKind::*;
use gles_compute::image::R32ui;
use gles_compute::{Result, Tuner};
use std::panic::{AssertUnwindSafe, catch_unwind};

#[test]
fn recording_runs_nothing_and_each_run_runs_everything() {
    let gpu = gpu();
    let [values, history] = [(); 2].map(|()| gpu.buffer(&[5u32, 5]).unwrap());
    let count = gpu.buffer(&[2u32]).unwrap();
    let mut frame = gpu
        .record(|| {
            gpu.fill(values.slice(..1), 0)?;
            adder(&gpu, &values, 1).run(2)?;
            adder(&gpu, &values, 10).run_count(&count)?;
            gpu.copy(&values, &history)
        })
        .unwrap();
    assert_eq!((frame.len(), gpu.read(&values).unwrap()), (4, vec![5, 5]));
    frame.run().unwrap();
    assert_eq!(gpu.read(&history).unwrap(), [11, 16]);
    gpu.write(&count, &[0]).unwrap();
    frame.run().unwrap();
    assert_eq!(gpu.read(&history).unwrap(), [1, 17]);
}

#[test]
fn a_mistake_is_found_when_it_is_recorded() {
    let gpu = gpu();
    let kernel = gpu.kernel(ADD).unwrap();
    assert_error(gpu.record(|| gpu.launch(&kernel).run(1)), Missing, &["Values"]);
    assert_computes(&gpu);
    assert!(catch_unwind(AssertUnwindSafe(|| gpu.record(|| panic!("in the closure")))).is_err());
    assert_computes(&gpu);
}

#[test]
fn what_needs_the_gpus_state_cannot_be_recorded() {
    let gpu = gpu();
    let (values, image) =
        (gpu.buffer(&[1u32]).unwrap(), gpu.zeroed_image::<R32ui>([1, 1]).unwrap());
    let calls: [&dyn Fn() -> Result<()>; 14] = [
        &|| gpu.read(&values).map(drop),
        &|| gpu.map_mut(&values, |values| values[0] = 2),
        &|| gpu.write(&values, &[2]),
        &|| gpu.start_read(&values).map(drop),
        &|| gpu.read_image(&image).map(drop),
        &|| gpu.write_image(&image, &[2]),
        &|| gpu.start_read_image(&image).map(drop),
        &|| gpu.finish(),
        &|| gpu.fence().map(drop),
        &|| gpu.time(|| Ok(())).map(drop),
        &|| gpu.start_timing(|| Ok(())).map(drop),
        &|| gpu.profile(|| Ok(())).map(drop),
        &|| Tuner::choose(&gpu, "", &[1], |_| Ok(())).map(drop),
        // SAFETY: the closure makes no GL call.
        &|| unsafe { gpu.with_raw_gl(|| ()) },
    ];
    for call in calls {
        assert_error(gpu.record(call), Recording, &["cannot be recorded"]);
    }
    assert_eq!([gpu.read(&values).unwrap(), gpu.read_image(&image).unwrap()], [[1], [0]]);
}

#[test]
fn resources_made_while_recording_get_their_contents_once() {
    let gpu = gpu();
    let total = gpu.zeroed::<u32>(1).unwrap();
    let mut frame = gpu
        .record(|| {
            let (image, counter) = (gpu.image::<R32ui>([1, 1], &[7])?, gpu.zeroed(1)?);
            gpu.copy_image_to_buffer(&image, &counter)?;
            adder(&gpu, &counter, 1).run(1)?;
            gpu.copy_buffer_to_image(&counter, &image)?;
            gpu.copy(&counter, &total)
        })
        .unwrap();
    (0..3).for_each(|_| frame.run().unwrap());
    assert_eq!(gpu.read(&total).unwrap(), [10]);
}

#[test]
fn a_sequence_can_be_part_of_another_and_run_on_any_thread() {
    let gpu = gpu();
    let (device, values) = (gpu.device().clone(), gpu.zeroed::<u32>(1).unwrap());
    let mut inner = gpu.record(|| adder(&gpu, &values, 1).run(1)).unwrap();
    let mut outer = gpu.record(|| (0..3).try_for_each(|_| inner.run())).unwrap();
    drop(gpu);
    std::thread::spawn(move || outer.run()).join().unwrap().unwrap();
    assert_eq!(device.lock().unwrap().read(&values).unwrap(), [3]);
}

#[test]
fn a_parameter_changes_in_all_launches_of_a_kernel_or_in_one() {
    let gpu = gpu();
    let (kernel, values) = (gpu.kernel(ADD).unwrap(), gpu.zeroed::<u32>(1).unwrap());
    let mut add = gpu.launch(&kernel);
    add.bind("Values", &values).set("amount", 1);
    // The last launch is of another kernel with the same parameter.
    let record = || add.run(1).and(add.run(1)).and(adder(&gpu, &values, 1000).run(1));
    let mut frame = gpu.record(record).unwrap();
    frame.set(&kernel, "amount", 10).unwrap().set_nth(&kernel, 1, "amount", 200).unwrap();

    assert_error(frame.set(&kernel, "amount", 1.5), Mismatch, &["amount"]);
    assert_error(frame.set(&kernel, "amuont", 1), UnknownName, &["amuont"]);
    assert_error(frame.set_nth(&kernel, 2, "amount", 1), OutOfRange, &["2 launches"]);
    assert_error(frame.set(&gpu.kernel(ADD).unwrap(), "amount", 1), UnknownName, &["no launch"]);
    frame.run().unwrap();
    assert_eq!(gpu.read(&values).unwrap(), [1210]);
}

#[test]
fn a_swap_turns_a_pair_round_and_carries_slices_with_it() {
    let gpu = gpu();
    let [ping, pong] = [(); 2].map(|()| gpu.zeroed::<u32>(66).unwrap());
    let mut step = gpu
        .record(|| {
            successor(&gpu, "step", &ping.slice(64..), &pong.slice(64..)).run(2)?;
            gpu.copy(pong.slice(65..), pong.slice(..1))
        })
        .unwrap();
    for _ in 0..3 {
        step.run().unwrap();
        step.swap(&ping, &pong).unwrap();
    }
    let ends = |buffer| gpu.read(buffer).map(|all: Vec<u32>| [all[0], all[1], all[64]]).unwrap();
    assert_eq!([ends(&ping), ends(&pong)], [[2, 0, 2], [3, 0, 3]]);
}

#[test]
fn a_swapped_image_is_sampled_copied_and_cleared_in_the_others_place() {
    let gpu = gpu();
    let text = "layout(local_size_x = 1) in; uniform usampler2D frame;
        layout(std430) buffer Seen { uint seen; };
        void main() { seen = texelFetch(frame, ivec2(0), 0).r; }";
    let [first, second] = [1, 2].map(|value| gpu.image::<R32ui>([1, 1], &[value]).unwrap());
    let seen = gpu.zeroed::<u32>(2).unwrap();
    let mut frame = gpu
        .record(|| {
            gpu.launch(&gpu.kernel(text)?).bind("frame", &first).bind("Seen", &seen).run(1)?;
            gpu.copy_image_to_buffer(&first, seen.slice(1..))?;
            gpu.clear_image(&first, &[9])
        })
        .unwrap();
    let wide = gpu.zeroed_image([2, 1]).unwrap();
    assert_error(frame.swap(&first, &wide), Mismatch, &["[1, 1, 1]", "[2, 1, 1]"]);
    assert_error(frame.swap(&first, &wide.region([0, 0], [1, 1])), Mismatch, &["whole"]);
    frame.swap(&first, &second).unwrap().run().unwrap();
    assert_eq!(gpu.read(&seen).unwrap(), [2, 2]);
    assert_eq!([&first, &second].map(|image| gpu.read_image(image).unwrap()), [[1], [9]]);
}

#[test]
fn a_swap_that_does_not_fit_changes_nothing() {
    let (gpu, other) = (gpu(), gpu());
    let (values, spare) = (gpu.zeroed::<u32>(4).unwrap(), gpu.zeroed::<u32>(8).unwrap());
    let mut frame =
        gpu.record(|| gpu.fill(&values, 1).and(adder(&gpu, &values, 1).run(4))).unwrap();
    assert_error(frame.swap(&values, &spare), Mismatch, &["16", "32"]);
    assert_error(frame.swap(&values, &spare.slice(1..5)), Misaligned, &["Values", "byte 4"]);
    assert_error(frame.swap(&values.slice(..2), &spare.slice(..2)), OutOfRange, &["0..16", "0..8"]);
    assert_error(frame.swap(&values.slice(..2), &values.slice(1..3)), OutOfRange, &["overlap"]);
    assert_error(frame.swap(&spare.slice(..4), &spare.slice(4..)), UnknownName, &["neither"]);
    assert_error(frame.swap(&values, &other.zeroed(4).unwrap()), WrongDevice, &[]);
    assert_error(gpu.map(&values, |_| frame.run()).unwrap(), Mapped, &[]);
    frame.run().unwrap();
    assert_eq!([gpu.read(&values).unwrap(), gpu.read(&spare).unwrap()], [vec![2; 4], vec![0; 8]]);
}
