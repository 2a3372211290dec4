//! The program cache. On a driver with no binaries, each test sees it count and store nothing.

use crate::cache_format::{entry, parts};
use crate::support::{assert_error, child, with_driver};
use gles_compute::info::Workaround;
use gles_compute::{Device, ErrorKind, Gpu, ProgramCache, Source};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use tempfile::tempdir;

/// Has each kind of parameter that a reload must bring back, and a sum that shows them all.
const KERNEL: &str = "
    layout(local_size_x = 2) in;
    uniform uint scale;
    layout(std140, binding = 1) uniform Params { uvec2 shift; } params;
    layout(std430, binding = 2) buffer Values { uint values[]; };
    void main() {
        uint i = gl_GlobalInvocationID.x;
        values[i] = values[i] * scale + params.shift.y + uint(VARIANT);
    }";

pub fn cached_gpu(cache: &ProgramCache) -> Gpu {
    with_driver(Device::builder().cache(cache).build().and_then(|device| device.lock()))
}

pub fn has_binaries(gpu: &Gpu) -> bool {
    gpu.info().limits.program_binary_formats > 0
        && !gpu.device().workarounds().contains(Workaround::NoProgramBinaries)
}

fn not_run_without_binaries(gpu: &Gpu) {
    assert!(!has_binaries(gpu), "no program was stored");
    crate::support::not_run("the driver's program binaries are not cached");
}

pub fn files(folder: &Path) -> Vec<PathBuf> {
    let items = fs::read_dir(folder).into_iter().flatten();
    let mut paths: Vec<_> = items.map(|item| item.unwrap().path()).collect();
    paths.sort();
    paths
}

/// Builds one variant of the kernel, and checks the results of its two groups.
#[track_caller]
fn compute_in(gpu: &Gpu, variant: u32, groups_in_a_slice: u32) {
    let kernel = gpu.kernel(Source::new(KERNEL).define("VARIANT", variant)).unwrap();
    let (values, mut launch) = (gpu.buffer(&[1u32, 2, 3, 4]).unwrap(), gpu.launch(&kernel));
    launch.bind("Values", &values).set("scale", 10).set("params.shift", [0, 100]);
    launch.flush_every(groups_in_a_slice).run(4).unwrap();
    assert_eq!(gpu.read(&values).unwrap(), [110, 120, 130, 140].map(|value| value + variant));
}

#[track_caller]
fn compute(gpu: &Gpu, variant: u32) {
    compute_in(gpu, variant, 2);
}

/// Asserts the hits, misses and failed writes.
#[track_caller]
fn assert_counts(gpu: &Gpu, cache: &ProgramCache, counts: [u64; 3]) {
    let (stats, expected) = (cache.stats(), if has_binaries(gpu) { counts } else { [0; 3] });
    assert_eq!([stats.hits, stats.misses, stats.failed_writes], expected);
}

fn set_age(path: &Path, seconds: u64) {
    let then = SystemTime::now() - Duration::from_secs(seconds);
    File::options().write(true).open(path).unwrap().set_modified(then).unwrap();
}

#[test]
fn a_kernel_is_compiled_once_for_each_final_source() {
    let parent = tempdir().unwrap();
    let folder = parent.path().join("made/when/needed");
    let cache = ProgramCache::new(&folder);
    let gpu = cached_gpu(&cache);
    assert!(!folder.exists());
    for (variant, counts) in [(1, [0, 1, 0]), (1, [1, 1, 0]), (2, [1, 2, 0]), (1, [2, 2, 0])] {
        compute(&gpu, variant);
        assert_counts(&gpu, &cache, counts);
    }
    // A sliced launch needs a second build, which has an entry too.
    compute_in(&gpu, 1, 1);
    assert_counts(&gpu, &cache, [3, 3, 0]);

    let later = ProgramCache::new(&folder);
    let gpu = cached_gpu(&later);
    compute_in(&gpu, 1, 1);
    compute(&gpu, 2);
    assert_counts(&gpu, &later, [3, 0, 0]);
    assert_eq!(files(&folder).len(), if has_binaries(&gpu) { 3 } else { 0 });
}

#[test]
fn a_reloaded_kernel_has_the_same_interface_and_checks() {
    let folder = tempdir().unwrap();
    let cache = ProgramCache::new(folder.path());
    let (gpu, source) = (cached_gpu(&cache), Source::new(KERNEL).define("VARIANT", 0));
    let [compiled, reloaded] = [(); 2].map(|()| gpu.kernel(&source).unwrap());
    assert_eq!(compiled.interface().to_string(), reloaded.interface().to_string());
    let floats = gpu.buffer(&[1.0f32]).unwrap();
    let run = gpu.launch(&reloaded).bind("Values", &floats).run(1);
    assert_error(run, ErrorKind::Mismatch, &["Values"]);
    for _ in 0..2 {
        assert_error(gpu.kernel(KERNEL), ErrorKind::Compile, &["VARIANT"]);
    }
    assert_counts(&gpu, &cache, [1, 3, 0]);
}

#[test]
fn a_damaged_foreign_or_rejected_entry_costs_one_compile() {
    let folder = tempdir().unwrap();
    let cache = ProgramCache::new(folder.path());
    let gpu = cached_gpu(&cache);
    compute(&gpu, 1);
    let Some(path) = files(folder.path()).pop() else { return not_run_without_binaries(&gpu) };
    compute(&gpu, 2);
    let other = files(folder.path()).into_iter().find(|other| *other != path).unwrap();

    let good = fs::read(&path).unwrap();
    let (key, payload) = parts(&good);
    let flipped = |bytes: &[u8], at: usize| {
        let mut bytes = bytes.to_vec();
        bytes[at] ^= 2;
        bytes
    };
    let places = [0, 8, 12, 20, 27, 28, 28 + key.len(), good.len() - 9, good.len() - 1];
    let mut bad: Vec<_> =
        places.iter().flat_map(|&at| [good[..at].to_vec(), flipped(&good, at)]).collect();
    bad.extend([[&good[..], b"\0"].concat(), fs::read(other).unwrap()]);
    // These have good checksums: another driver's, then an unknown binary format, another
    // interface, a binary of zeros, and no binary.
    bad.extend([
        entry(&flipped(key, 0), payload),
        entry(key, &flipped(payload, 2)),
        entry(key, &flipped(payload, 4)),
        entry(key, &[&payload[..12], &vec![0; payload.len() - 12]].concat()),
        entry(key, &payload[..12]),
        entry(key, &[]),
    ]);
    for (done, bytes) in (0..).zip(bad) {
        fs::write(&path, bytes).unwrap();
        compute(&gpu, 1);
        assert_counts(&gpu, &cache, [done, 3 + done, 0]);
        compute(&gpu, 1);
        assert_counts(&gpu, &cache, [1 + done, 3 + done, 0]);
    }

    fs::remove_file(&path).unwrap();
    fs::create_dir(&path).unwrap();
    compute(&gpu, 1);
    assert_eq!((cache.stats().failed_writes, files(folder.path()).len()), (1, 2));
}

#[test]
fn a_path_that_cannot_be_a_folder_costs_only_compiles() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for path in [file.path(), &file.path().join("below"), Path::new("nul\0")] {
        let cache = ProgramCache::new(path);
        let gpu = cached_gpu(&cache);
        (0..2).for_each(|_| compute(&gpu, 1));
        assert_counts(&gpu, &cache, [0, 2, 2]);
    }
    assert!(fs::read(file.path()).unwrap().is_empty());
}

/// A folder that a test's child processes share with it.
fn shared_folder() -> (PathBuf, Option<tempfile::TempDir>) {
    let own = std::env::var_os(FOLDER).is_none().then(|| tempdir().unwrap());
    let path = std::env::var_os(FOLDER).map(PathBuf::from);
    (path.unwrap_or_else(|| own.as_ref().unwrap().path().to_owned()), own)
}

const FOLDER: &str = "GLES_COMPUTE_TEST_FOLDER";

#[cfg(target_os = "linux")]
#[test]
fn a_read_only_folder_still_gives_hits() {
    use std::os::unix::fs::PermissionsExt;
    unsafe extern "C" {
        safe fn geteuid() -> u32;
        safe fn seteuid(user: u32) -> i32;
    }
    const NOBODY: u32 = 65534;
    let (folder, _own) = shared_folder();
    let set_mode = |path: &Path, mode| fs::set_permissions(path, PermissionsExt::from_mode(mode));
    child("only").env(FOLDER, &folder).run(|| {
        let cache = ProgramCache::new(&folder);
        let gpu = cached_gpu(&cache);
        compute(&gpu, 1);
        let before = files(&folder);
        before.iter().for_each(|path| set_mode(path, 0o444).unwrap());
        set_mode(&folder, 0o555).unwrap();
        // Root may write anywhere.
        assert!(geteuid() != 0 || seteuid(NOBODY) == 0);
        [1, 2, 2].into_iter().for_each(|variant| compute(&gpu, variant));
        assert_counts(&gpu, &cache, [1, 3, 2]);
        assert_eq!(files(&folder), before);
    });
    set_mode(&folder, 0o755).unwrap();
}

#[test]
fn eviction_takes_the_entry_used_longest_ago_and_nothing_else() {
    let folder = tempdir().unwrap();
    let (folder, gpu) = (folder.path(), cached_gpu(&ProgramCache::new(folder.path())));
    let mut entries: Vec<PathBuf> = Vec::new();
    for variant in 1..=3 {
        compute(&gpu, variant);
        let new = files(folder).into_iter().find(|path| !entries.contains(path));
        let Some(new) = new else { return not_run_without_binaries(&gpu) };
        set_age(&new, 100 - u64::from(variant));
        entries.push(new);
    }
    let [photo, writing, abandoned] =
        ["photo.jpg", "1.glc-partial", "2.glc-partial"].map(|name| folder.join(name));
    for (path, age) in [(&photo, 9000), (&writing, 1), (&abandoned, 9000)] {
        fs::write(path, vec![0; 1 << 20]).unwrap();
        set_age(path, age);
    }

    let size = entries[0].metadata().unwrap().len();
    let cache = ProgramCache::new(folder).max_bytes(size * 7 / 2);
    let gpu = cached_gpu(&cache);
    compute(&gpu, 1);
    compute(&gpu, 4);
    assert_eq!(entries.iter().map(|path| path.exists()).collect::<Vec<_>>(), [true, false, true]);
    assert_eq!([photo, writing, abandoned].map(|path| path.exists()), [true, true, false]);
    compute(&gpu, 4);
    assert_counts(&gpu, &cache, [2, 1, 0]);

    let tiny = ProgramCache::new(folder).max_bytes(size / 2);
    compute(&cached_gpu(&tiny), 5);
    assert_counts(&gpu, &tiny, [0, 1, 1]);
    assert_eq!(files(folder).len(), 2);
}

#[test]
fn processes_share_a_folder_while_they_evict_each_others_entries() {
    const ROUNDS: u32 = 24;
    let (folder, own) = shared_folder();
    let test = std::thread::current().name().unwrap().to_owned();
    let work = |process: u32| {
        let roomy = ProgramCache::new(folder.join("roomy"));
        let gpu = cached_gpu(&roomy);
        (0..ROUNDS).for_each(|round| compute(&gpu, round % 4));
        // Each variant misses at most once, since no reader sees half an entry.
        let misses = roomy.stats().misses.min(4);
        assert_counts(&gpu, &roomy, [u64::from(ROUNDS) - misses, misses, 0]);

        let sizes = files(&folder.join("roomy")).into_iter().flat_map(|path| path.metadata());
        let size = sizes.map(|found| found.len()).max().unwrap_or(0);
        let tight = ProgramCache::new(folder.join("tight")).max_bytes(size * 5 / 2);
        let gpu = cached_gpu(&tight);
        (0..ROUNDS).for_each(|round| compute(&gpu, (round + process) % 4));
        assert_eq!(tight.stats().failed_writes, 0);
    };
    std::thread::scope(|scope| {
        for process in 0..4 {
            let child = child(process.to_string()).env(FOLDER, &folder);
            // A child is told which test to run by its thread's name.
            let thread = std::thread::Builder::new().name(test.clone());
            thread.spawn_scoped(scope, move || child.run(|| work(process))).unwrap();
        }
    });
    let cache = ProgramCache::new(own.as_ref().unwrap().path().join("roomy"));
    let gpu = cached_gpu(&cache);
    (0..4).for_each(|variant| compute(&gpu, variant));
    assert_counts(&gpu, &cache, [4, 0, 0]);
    assert!(files(&folder.join("roomy")).len() <= 4 && files(&folder.join("tight")).len() <= 2);
}

#[test]
fn without_binaries_the_folder_is_left_alone() {
    let folder = tempdir().unwrap();
    let cache = ProgramCache::new(folder.path());
    let builder = Device::builder().cache(&cache).workaround(Workaround::NoProgramBinaries, true);
    let gpu = with_driver(builder.build().and_then(|device| device.lock()));
    (0..2).for_each(|_| compute(&gpu, 1));
    assert_eq!((cache.stats(), files(folder.path()).len()), (Default::default(), 0));
}
