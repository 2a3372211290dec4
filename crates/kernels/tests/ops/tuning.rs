//! The choice of group and tile sizes, by the tuner and by hand.

use crate::support::{assert_error, ops, portable_device};
use gles_compute::{Device, Error, ErrorKind, ProgramCache};
use gles_compute_kernels::Kernels;
use std::collections::HashSet;

#[test]
fn every_candidate_is_tried_and_the_cache_remembers_the_choice() {
    let folder = tempfile::tempdir().unwrap();
    // Gives the choice and the sizes that were tried, as at one start of an app.
    let start = |label: &str| {
        let device = Device::builder().cache(&ProgramCache::new(folder.path())).build().unwrap();
        let (ops, gpu) = (Kernels::new(&device), device.lock().unwrap());
        let (values, total) = (gpu.buffer(&[3u32; 1000]).unwrap(), gpu.zeroed(1).unwrap());
        let mut tried = HashSet::new();
        let chosen = ops.tune_on("reduce", label, || {
            tried.insert(ops.sizes("reduce")?);
            ops.sum(&values, &total)
        });
        let chosen = chosen.unwrap();
        assert_eq!(ops.sizes("reduce").unwrap(), chosen);
        ops.sum(&values, &total).unwrap();
        assert_eq!(gpu.read(&total).unwrap(), [3000]);
        (chosen, tried)
    };
    let candidates = HashSet::from_iter(ops().0.candidates("reduce").unwrap());
    let (chosen, tried) = start("one");
    assert_eq!(tried, candidates);
    assert_eq!(start("one"), (chosen, HashSet::new()));
    assert_eq!(start("another").1, candidates);
}

#[test]
fn a_candidate_that_cannot_run_is_passed_over() {
    let (shared, gpu) = ops();
    let ops = Kernels::new(shared.device());
    let only = ops.candidates("reduce").unwrap()[1];
    let (values, total) = (gpu.zeroed::<u32>(8).unwrap(), gpu.zeroed(1).unwrap());
    let chosen = ops.tune_on("reduce", "picky", || match ops.sizes("reduce")? == only {
        true => ops.sum(&values, &total),
        false => Err(Error::new(ErrorKind::Limit, "too large")),
    });
    assert_eq!((chosen.unwrap(), ops.sizes("reduce").unwrap()), (only, only));
}

#[test]
fn tuning_on_typical_work_keeps_none_of_its_memory() {
    let ops = Kernels::new(portable_device());
    let chosen = ops.tune("reduce").unwrap();
    assert!(ops.candidates("reduce").unwrap().contains(&chosen));
    assert_eq!((ops.sizes("reduce").unwrap(), ops.scratch_bytes()), (chosen, 0));
}

#[test]
fn a_failed_tuning_leaves_the_sizes_as_they_were() {
    let (shared, gpu) = ops();
    let ops = Kernels::new(shared.device());
    let before = ops.candidates("reduce").unwrap()[1];
    ops.set_sizes("reduce", before).unwrap();
    let (values, total) = (gpu.zeroed::<u32>(8).unwrap(), gpu.zeroed(1).unwrap());
    let mut sequence = gpu.record(|| ops.sum(&values, &total)).unwrap();

    let replay = ops.tune_on("reduce", "replay", || sequence.run());
    assert_error(replay, ErrorKind::Mismatch, &["no operation", "reduce"]);
    let own = ops.tune_on("reduce", "own", || Err(Error::new(ErrorKind::Missing, "no input")));
    assert_error(own, ErrorKind::Missing, &["no input"]);
    assert_error(ops.tune("sum"), ErrorKind::UnknownName, &["\"sum\"", "reduce, scan"]);
    assert_eq!(ops.sizes("reduce").unwrap(), before);
}

#[test]
fn sizes_over_the_devices_limits_are_neither_offered_nor_taken() {
    let portable = Kernels::new(portable_device());
    for name in Kernels::tunables() {
        let offered = portable.candidates(name).unwrap();
        assert!(offered.contains(&portable.sizes(name).unwrap()), "{name}");
        for sizes in ops().0.candidates(name).unwrap() {
            if sizes.group[0] * sizes.group[1] > 128 {
                assert!(!offered.contains(&sizes), "{name}, {sizes}");
                assert_error(portable.set_sizes(name, sizes), ErrorKind::Limit, &[name]);
            }
        }
    }
}
