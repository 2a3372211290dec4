//! What an inspector sees, and what it can do about it.

use crate::support::{adder, assert_error, successor, with_driver};
use gles_compute::image::{Filter, R32ui, Rgba8, Sampler, Shape, Wrap};
use gles_compute::info::Limits;
use gles_compute::inspect::{Inspector, Place, Snapshot, Verdict};
use gles_compute::{Device, Error, ErrorKind, Gpu, Result};
use std::sync::mpsc::{Receiver, channel};

struct Closure<F>(F);

impl<F: Fn(&Snapshot) -> Result<Verdict> + Send + Sync + 'static> Inspector for Closure<F> {
    fn inspect(&self, launch: &Snapshot) -> Result<Verdict> {
        self.0(launch)
    }
}

fn inspected(inspect: impl Fn(&Snapshot) -> Result<Verdict> + Send + Sync + 'static) -> Gpu {
    let builder = Device::builder().limits(Limits::portable()).inspector(Closure(inspect));
    with_driver(builder.build().and_then(|device| device.lock()))
}

/// A device, and the snapshots of its launches.
fn watched() -> (Gpu, Receiver<Snapshot>) {
    let (sender, snapshots) = channel();
    let gpu = inspected(move |launch| {
        sender.send(launch.clone()).unwrap();
        Ok(Verdict::Run)
    });
    (gpu, snapshots)
}

fn words(launch: &Snapshot, place: &Place) -> Vec<u32> {
    launch.bytes(place).as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect()
}

fn block<'a>(launch: &'a Snapshot, name: &str) -> &'a Place {
    &launch.blocks.iter().find(|block| block.name == name).unwrap().place
}

#[test]
fn each_launch_is_seen_once_with_its_real_size_and_current_contents() {
    let (gpu, snapshots) = watched();
    let (values, count) =
        (gpu.zeroed::<u32>(1).unwrap(), gpu.buffer(&[130u32, 0, 1 << 30]).unwrap());
    let mut add = adder(&gpu, &values, 1);
    let mut frame = gpu.record(|| add.run(65)).unwrap();
    assert!(snapshots.try_recv().is_err());
    frame.run().and(frame.run()).unwrap();
    add.clone().flush_every(2).run_groups(5).unwrap();
    add.run_count(&count).unwrap();
    add.run_indirect(gpu.buffer(&[4u32, 1, 1]).unwrap()).unwrap();
    // None of these runs a kernel of the user's.
    add.run(0).and(add.run_count(count.slice(1..))).and(add.run_count(count.slice(2..))).unwrap();
    let image = gpu.zeroed_image::<R32ui>([1, 1]).unwrap();
    gpu.copy_image_to_buffer(&image, count.slice(..1)).unwrap();

    let seen =
        snapshots.try_iter().map(|one| (one.groups[0], words(&one, block(&one, "Values"))[0]));
    assert_eq!(Vec::from_iter(seen), [(2, 0), (2, 1), (5, 2), (3, 3), (4, 4)]);
}

#[test]
fn a_snapshot_has_the_text_the_parameters_and_every_kind_of_block() {
    let text = "layout(local_size_x = 1) in;
        uniform ivec2 shift[2];
        layout(std140) uniform Settings { uint gain; };
        layout(binding = 0) uniform atomic_uint counter;
        layout(std430) buffer Out { uint result; };
        void main() { result = uint(shift[1].y) + gain + atomicCounterIncrement(counter); }";
    let (gpu, snapshots) = watched();
    let (counter, result) = (gpu.buffer(&[7u32]).unwrap(), gpu.buffer(&[9u32]).unwrap());
    result.set_label("result");
    let kernel = gpu.kernel(text).unwrap();
    let mut launch = gpu.launch(&kernel);
    launch.bind("counter", &counter).bind("Out", &result).set("gain", 5u32);
    launch.set("shift", [[1, 2], [3, 4]]).run(1).unwrap();

    let seen = snapshots.try_recv().unwrap();
    assert_eq!(seen.kernel.id(), kernel.id());
    assert!(seen.kernel.source().unwrap().to_glsl().unwrap().contains("shift[1].y"));
    assert_eq!((&*seen.uniforms[0].name, &*seen.uniforms[0].words), ("shift", &[1, 2, 3, 4][..]));
    assert_eq!(
        ["Settings", "counter", "Out"].map(|name| words(&seen, block(&seen, name))[0]),
        [5, 7, 9]
    );
    assert_eq!(seen.memories[block(&seen, "Out").memory].label.as_deref(), Some("result"));
    assert_eq!(gpu.read(&result).unwrap(), [16]);
}

#[test]
fn slices_share_a_memory_exactly_when_they_overlap() {
    let (gpu, snapshots) = watched();
    let values = gpu.buffer(&Vec::from_iter(0..192u32)).unwrap();
    successor(&gpu, "apart", &values.slice(..64), &values.slice(128..)).run(1).unwrap();
    successor(&gpu, "together", &values.slice(64..), &values.slice(..128)).run(1).unwrap();
    let [apart, together] = [(); 2].map(|()| snapshots.try_recv().unwrap());
    assert_eq!(Vec::from_iter(apart.memories.iter().map(|one| one.bytes.len())), [256, 256]);
    assert_eq!(together.memories.len(), 1);
    assert_eq!(["From", "To"].map(|name| block(&together, name).range.clone()), [256..768, 0..512]);
    assert_eq!(words(&together, block(&together, "From"))[0], 64);
}

#[test]
fn images_and_samplers_show_the_pixels_that_the_kernel_sees() {
    let text = "layout(local_size_x = 1) in;
        uniform sampler2D colours;
        layout(r32ui, binding = 0) uniform uimage2D layer;
        void main() { imageStore(layer, ivec2(0), uvec4(textureLod(colours, vec2(0), 1.0))); }";
    let (gpu, snapshots) = watched();
    let colours = gpu.image::<Rgba8>(Shape::from([2, 1]).with_levels(2), &[8; 8]).unwrap();
    let layers = gpu.image::<R32ui>(Shape::array([1, 2], 3), &[1, 2, 3, 4, 5, 6]).unwrap();
    let sampler = Sampler::new().filter(Filter::Linear).wrap(Wrap::Repeat);
    let mut launch = gpu.launch(&gpu.kernel(text).unwrap());
    launch.bind("colours", colours.sampled(sampler)).bind("layer", layers.layer(1)).run(1).unwrap();

    let seen = snapshots.try_recv().unwrap();
    let texture = |name| seen.textures.iter().find(|one| one.name == name).unwrap();
    let levels = |name| {
        Vec::from_iter(texture(name).levels.iter().map(|one| (one.size, words(&seen, &one.place))))
    };
    assert_eq!(levels("layer"), [([1, 2, 1], vec![3, 4])]);
    assert_eq!(levels("colours"), [([2, 1, 1], vec![0x0808_0808; 2]), ([1, 1, 1], vec![0])]);
    let colours = texture("colours");
    assert_eq!(
        (colours.format, colours.filter, colours.wrap),
        ("rgba8", Filter::Linear, Wrap::Repeat)
    );
}

#[test]
fn a_refused_launch_does_not_run() {
    let gpu = inspected(|_| Err(Error::new(ErrorKind::Refused, "not today")));
    let [from, to] = [(); 2].map(|()| gpu.buffer(&[1u32]).unwrap());
    let mut launch = successor(&gpu, "next", &from, &to);
    assert_error(launch.run(1), ErrorKind::Refused, &["kernel next: not today"]);
    let mut frame = gpu.record(|| launch.run(1)).unwrap();
    assert_error(frame.run(), ErrorKind::Refused, &["kernel next: not today"]);
    assert_eq!(gpu.read(&to).unwrap(), [1]);
}

#[test]
fn a_review_sees_the_results() {
    let gpu = inspected(|_| {
        Ok(Verdict::RunAndReview(Box::new(|after| {
            let found = words(after, block(after, "Values"));
            Err(Error::new(ErrorKind::Mismatch, format!("found {found:?}")))
        })))
    });
    let values = gpu.buffer(&[1u32, 2]).unwrap();
    assert_error(adder(&gpu, &values, 10).run(2), ErrorKind::Mismatch, &["found [11, 12]"]);
}
