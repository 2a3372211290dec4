//! What must hold for every operation.

use gles_compute::info::Limits;
use gles_compute::{Device, Gpu};
use gles_compute_kernels::Kernels;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use tour::{Memory, OTHER_TOURS, TOURS, Tour};
use walkdir::WalkDir;

/// Operations that are held to the limits that every device has. The tests share their kernels.
fn portable() -> (&'static Kernels, Gpu) {
    static OPS: LazyLock<Kernels> = LazyLock::new(|| {
        Kernels::new(&Device::builder().limits(Limits::portable()).build().unwrap())
    });
    (&OPS, OPS.device().lock().unwrap())
}

/// The files of one module of the library that have this extension.
fn sources(module: &str, extension: &str) -> Vec<PathBuf> {
    files(&format!("crates/kernels/src/{module}"), extension)
}

/// `folder` starts from the repository's root.
fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(folder);
    let paths = WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect()
}

/// The public methods that one module adds to `Kernels`.
fn operations_of(module: &str) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for path in sources(module, "rs") {
        for after in fs::read_to_string(path).unwrap().split("\nimpl Kernels {").skip(1) {
            let (block, _) = after.split_once("\n}").unwrap();
            let methods = block.split("\n    pub fn ").skip(1);
            names.extend(methods.map(|method| method.split(['<', '(']).next().unwrap().to_owned()));
        }
    }
    names
}

#[test]
fn every_operation_repeats_its_bits_and_reuses_its_scratch_memory() {
    let (ops, gpu) = portable();
    for (name, tour) in TOURS {
        // The first run finds zeros in the scratch memory, and the second what the first left.
        ops.release_scratch();
        let [first, second] = [(); 2].map(|()| {
            let memory = Memory::new(&gpu);
            tour(ops, &memory).unwrap();
            (memory.contents().unwrap(), ops.scratch_bytes())
        });
        assert!(first.0 == second.0, "{name} gave other bits");
        assert_eq!(first.1, second.1, "{name} took more scratch memory");
    }
}

#[test]
fn every_operation_can_be_recorded_and_replayed() {
    let (ops, gpu) = portable();
    for (name, tour) in TOURS.iter().chain(OTHER_TOURS) {
        let direct = Memory::new(&gpu);
        tour(ops, &direct).unwrap();
        let results = direct.contents().unwrap();
        direct.restore().unwrap();
        let inputs = direct.contents().unwrap();
        assert!(inputs != results, "{name} wrote nothing");

        let recorded = Memory::new(&gpu);
        let mut sequence = gpu.record(|| tour(ops, &recorded)).unwrap();
        assert!(recorded.contents().unwrap() == inputs, "{name} ran while it was recorded");
        ops.release_scratch();
        for replay in 1..=2 {
            sequence.run().unwrap();
            assert!(recorded.contents().unwrap() == results, "replay {replay} of {name} differs");
            recorded.restore().unwrap();
        }
    }
}

/// A launch past 65,535 groups is split into several dispatches. Here that happens past one group.
#[test]
fn every_operation_gives_the_same_bits_when_its_launches_are_split() {
    let mut limits = Limits::portable();
    limits.max_group_count = [1; 3];
    let splitting = Kernels::new(&Device::builder().limits(limits).build().unwrap());
    let results = |ops: &Kernels, tour: &Tour| {
        let gpu = ops.device().lock().unwrap();
        let memory = Memory::new(&gpu);
        tour(ops, &memory).unwrap();
        memory.contents().unwrap()
    };
    let ops = portable().0;
    for (name, tour) in TOURS {
        assert!(results(&splitting, tour) == results(ops, tour), "{name} gave other bits");
    }
}

#[test]
fn a_profile_of_the_tours_names_every_operation_and_every_kernel() {
    let (ops, gpu) = portable();
    for (module, tour) in TOURS {
        let rows = gpu.profile(|| tour(ops, &Memory::new(&gpu))).unwrap().rows();
        let names = rows.iter().filter_map(|row| row.name.split_once('/'));
        let (operations, kernels): (BTreeSet<_>, BTreeSet<_>) =
            names.map(|(operation, kernel)| (operation.to_owned(), kernel)).unzip();
        assert_eq!(operations, operations_of(module));
        let files = sources(module, "comp");
        let files = files.iter().map(|path| path.file_name().unwrap().to_str().unwrap());
        assert_eq!(kernels, files.collect());
    }
}

#[test]
fn the_other_tours_launch_every_other_kernel_file() {
    let (ops, gpu) = portable();
    let all = || OTHER_TOURS.iter().try_for_each(|(_, tour)| tour(ops, &Memory::new(&gpu)));
    let rows = gpu.profile(all).unwrap().rows();
    for folder in ["src", "examples/shaders", "crates/kernels/examples"] {
        for path in files(folder, "comp") {
            let file = format!("/{}", path.file_name().unwrap().display());
            assert!(rows.iter().any(|row| row.name.ends_with(&file)), "no tour has {path:?}");
        }
    }
}
