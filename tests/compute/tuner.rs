//! The work-group tuner.

use crate::cache::cached_gpu;
use crate::gpu;
use crate::support::assert_error;
use gles_compute::ErrorKind::*;
use gles_compute::{Gpu, Kernel, ProgramCache, Source, Tuner, Tuning};

const FILL: &str = "
    layout(local_size_x = LOCAL_SIZE_X, local_size_y = LOCAL_SIZE_Y, local_size_z = LOCAL_SIZE_Z) in;
    layout(std430) buffer Values { uint values[]; };
    void main() {
        uvec3 id = gl_GlobalInvocationID;
        if (id.x < uint(values.length()) && id.yz == uvec2(0)) values[id.x] = id.x;
    }";

/// Tunes, checks the winner's result, and gives the local size of each run that tuning made.
fn tune(gpu: &Gpu, tuner: &Tuner) -> (Tuning, Vec<[u32; 3]>) {
    let (values, mut runs) = (gpu.zeroed::<u32>(5).unwrap(), Vec::new());
    let fill = |kernel: &Kernel| gpu.launch(kernel).bind("Values", &values).run(5);
    let tuning = tuner.tune(gpu, |kernel| fill(kernel).map(|()| runs.push(kernel.local_size())));
    let tuning = tuning.unwrap();
    gpu.write(&values, &[9; 5]).unwrap();
    fill(&tuning.kernel).unwrap();
    assert_eq!(gpu.read(&values).unwrap(), [0, 1, 2, 3, 4]);
    (tuning, runs)
}

fn tried(tuning: &Tuning) -> Vec<[u32; 3]> {
    tuning.trials.iter().map(|trial| trial.local_size).collect()
}

#[test]
fn it_tries_each_size_that_the_device_allows_and_keeps_the_fastest() {
    let gpu = gpu();
    let (tuning, runs) = tune(&gpu, &Tuner::new(FILL));
    let most = gpu.info().limits.max_invocations.min(gpu.info().limits.max_local_size[0]);
    let sizes: Vec<_> =
        (4..=10).map(|power| [1 << power, 1, 1]).filter(|[x, ..]| *x <= most).collect();
    assert_eq!(tried(&tuning), sizes);
    assert_eq!(runs, sizes.repeat(4), "one round to warm up, and three that are timed");

    let timing = |index: usize| tuning.trials[index].timing.clone().unwrap();
    let chosen = timing(sizes.iter().position(|size| *size == tuning.kernel.local_size()).unwrap());
    let mut all = (0..sizes.len()).map(timing);
    match all.clone().all(|one| one.clock == chosen.clock) {
        true => assert!(all.all(|one| chosen.elapsed <= one.elapsed)),
        false => assert!(all.all(|one| chosen.wall <= one.wall)),
    }
    let table = tuning.to_string();
    assert_eq!(table.lines().count(), sizes.len() + 1);
    assert!(table.ends_with(&format!("fastest: {} x 1 x 1", tuning.kernel.local_size()[0])));
}

#[test]
fn more_axes_stay_within_the_limits() {
    let gpu = gpu();
    let limits = &gpu.info().limits;
    for axes in [2, 3] {
        let tuning = Tuner::new(FILL).axes(axes).runs(1).tune(&gpu, |_| Ok(())).unwrap();
        assert!(tuning.trials.iter().all(|trial| trial.timing.is_ok()), "{tuning}");
        let sizes = tried(&tuning);
        assert!(sizes.iter().all(|[x, y, z]| (16..=limits.max_invocations).contains(&(x * y * z))));
        assert!(sizes.contains(&[8, 8, 1]) && sizes.contains(&[64, 1, 1]));
        assert_eq!(sizes.contains(&[4, 4, 4]), axes == 3);
    }
}

#[test]
fn sizes_that_do_not_fit_or_compile_are_passed_over() {
    let text = format!("#if LOCAL_SIZE_X == 3\n#error three\n#endif\n{FILL}");
    let tuner = Tuner::new(text).candidates([[3, 1], [5, 2], [1 << 20, 1]]).runs(2);
    let (tuning, runs) = tune(&gpu(), &tuner);
    assert_eq!(tried(&tuning), [[3, 1, 1], [5, 2, 1]]);
    assert_error(tuning.trials[0].timing.clone(), Compile, &["three"]);
    assert_eq!((runs, tuning.kernel.local_size()), (vec![[5, 2, 1]; 3], [5, 2, 1]));
    assert_eq!(tuning.to_string().lines().count(), 3);
}

#[test]
fn a_choice_is_remembered_for_its_source_sizes_and_label() {
    let folder = tempfile::tempdir().unwrap();
    let tuner = |source: Source| Tuner::new(source).candidates([2, 4, 8]).runs(1);
    let usual = tuner(FILL.into());
    let (first, _) = tune(&cached_gpu(&ProgramCache::new(folder.path())), &usual);

    let later = cached_gpu(&ProgramCache::new(folder.path()));
    let (again, runs) = tune(&later, &usual);
    assert_eq!((runs.len(), again.trials.len()), (0, 0));
    assert_eq!(again.kernel.local_size(), first.kernel.local_size());
    assert!(again.to_string().starts_with("remembered: "));

    let defined = tuner(Source::new(FILL).define("OTHER", 1));
    for other in [usual.clone().label("large"), usual.clone().candidates([8, 4, 2]), defined] {
        assert_eq!([(); 2].map(|()| tune(&later, &other).1.len()), [6, 0]);
    }
    let uncached = gpu();
    assert_eq!([(); 2].map(|()| tune(&uncached, &usual).1.len()), [6, 6]);
}

#[test]
fn mistakes_are_errors_and_are_not_remembered() {
    let folder = tempfile::tempdir().unwrap();
    let gpu = cached_gpu(&ProgramCache::new(folder.path()));
    let (fill, idle) =
        (Tuner::new(FILL).candidates([2, 4]), |tuner: Tuner| tuner.tune(&gpu, |_| Ok(())));
    assert_error(idle(Tuner::new(FILL).axes(0)), OutOfRange, &["1 to 3 axes, not 0"]);
    assert_error(idle(Tuner::new(FILL).axes(4)), OutOfRange, &["not 4"]);
    assert_error(idle(fill.clone().runs(0)), OutOfRange, &["0 times"]);
    assert_error(idle(fill.clone().candidates([4, 0])), OutOfRange, &["[0, 1, 1]"]);
    assert_error(idle(fill.clone().candidates([-1])), OutOfRange, &["[-1, 1, 1]"]);
    assert_error(idle(fill.clone().candidates([usize::MAX])), Limit, &["no candidate fits"]);
    assert_error(idle(fill.clone().candidates([0; 0])), Limit, &["no candidate fits"]);
    assert_error(idle(Tuner::new(FILL.replace("id.x;", "typo;"))), Compile, &["typo"]);
    let fixed = Tuner::new(FILL.replace("LOCAL_SIZE_X", "16"));
    assert_error(idle(fixed), Mismatch, &["[16, 1, 1]", "LOCAL_SIZE_X is 32"]);
    assert_error(fill.tune(&gpu, |kernel| gpu.launch(kernel).run(1)), Missing, &["Values"]);

    let mut calls = 0;
    let failed_late = fill.tune(&gpu, |_| {
        calls += 1;
        gpu.zeroed::<u32>(4 - calls).map(drop)
    });
    assert_error(failed_late, OutOfRange, &["negative"]);
    assert_eq!(tune(&gpu, &fill).0.trials.len(), 2);
}

#[test]
fn the_fastest_of_any_candidates_is_chosen_and_remembered() {
    let folder = tempfile::tempdir().unwrap();
    let cache = gles_compute::ProgramCache::new(folder.path());
    let gpu = gles_compute::Device::builder().cache(&cache).build().unwrap().lock().unwrap();
    let values = gpu.zeroed::<u32>(1 << 16).unwrap();
    let (mut add, mut calls) = (crate::support::adder(&gpu, &values, 1), 0);
    let mut choose = |label| {
        Tuner::choose(&gpu, label, &[0, 100, 1], |&launches| {
            calls += 1;
            match launches {
                0 => Err(gles_compute::Error::new(gles_compute::ErrorKind::Limit, "too much")),
                _ => (0..launches).try_for_each(|_| add.run(values.len())),
            }
        })
    };
    assert_eq!(["one", "one", "another"].map(|label| choose(label).unwrap()), [2; 3]);
    assert_eq!(calls, 2 * (1 + 4 + 4));
    let none = Tuner::choose(&gpu, "", &[0; 0], |_| Ok(()));
    assert_error(none, gles_compute::ErrorKind::OutOfRange, &["no candidates"]);
}
