//! Each kind of image in copies, sequences and an inspector's snapshots.

use super::{directive_for, kernel, kernel_after};
use crate::gpu;
use gles_compute::image::{Compare, Depth32f, Dimension, R8, R32ui, Rgba8, Sampler, Shape};
use gles_compute::inspect::{Inspector, Snapshot, Verdict};
use gles_compute::{Device, ErrorKind, Gpu, Resource, Result};
use std::sync::mpsc::{Receiver, Sender, channel};

struct Forward(Sender<Snapshot>);

impl Inspector for Forward {
    fn inspect(&self, launch: &Snapshot) -> Result<Verdict> {
        self.0.send(launch.clone()).unwrap();
        Ok(Verdict::Run)
    }
}

pub(super) fn inspected() -> (Gpu, Receiver<Snapshot>) {
    let (sender, snapshots) = channel();
    let device = Device::builder().inspector(Forward(sender)).build();
    (crate::support::with_driver(device.and_then(|device| device.lock())), snapshots)
}

fn sample(gpu: &Gpu, ty: &str, image: impl Resource, expression: &str) -> f32 {
    super::evaluate(gpu, "", (ty, image), &[expression]).unwrap()[0]
}

#[test]
fn a_snapshot_has_only_the_level_that_is_sampled() {
    let (gpu, snapshots) = inspected();
    let image = gpu.zeroed_image::<R8>(Shape::from([4, 4]).with_levels(3)).unwrap();
    gpu.write_image(image.level(1), &[255, 2, 3, 4]).unwrap();
    assert_eq!(sample(&gpu, "sampler2D", image.level(1), "texelFetch(image, AT.xy, 0).r"), 1.0);
    let snapshot = snapshots.recv().unwrap();
    let [level] = &snapshot.textures[0].levels[..] else { panic!("{snapshot:?}") };
    assert_eq!((level.size, snapshot.bytes(&level.place)), ([2, 2, 1], &[255, 2, 3, 4][..]));
}

#[test]
fn a_snapshot_describes_cubes_shadows_and_multisample_images() {
    let (gpu, snapshots) = inspected();
    let cube = gpu.image::<R8>(Shape::cube(1), &[1, 2, 3, 4, 5, 6]).unwrap();
    sample(&gpu, "samplerCube", cube, "texture(image, vec3(1.0, 0.0, 0.0)).r");
    let snapshot = snapshots.recv().unwrap();
    let texture = &snapshot.textures[0];
    assert_eq!((texture.dimension, texture.compare), (Dimension::Cube, None));
    assert_eq!(snapshot.bytes(&texture.levels[0].place), [1, 2, 3, 4, 5, 6]);

    let depth = gpu.image::<Depth32f>([1, 1], &[0.5]).unwrap();
    let shadow = depth.sampled(Sampler::new().compare(Compare::Greater));
    sample(&gpu, "sampler2DShadow", shadow, "texture(image, vec3(0.75))");
    let snapshot = snapshots.recv().unwrap();
    assert_eq!(snapshot.textures[0].compare, Some(Compare::Greater));
    assert_eq!(snapshot.bytes(&snapshot.textures[0].levels[0].place), 0.5f32.to_ne_bytes());

    let samples = gpu.zeroed_image::<Rgba8>(Shape::from([1, 1]).with_samples(1)).unwrap();
    assert_eq!(sample(&gpu, "sampler2DMS", samples, "texelFetch(image, AT.xy, 0).r"), 0.0);
    let snapshot = snapshots.recv().unwrap();
    assert_eq!(snapshot.bytes(&snapshot.textures[0].levels[0].place), [0; 4]);
}

const FIRST_PLUS_LAST: &str = "
    uniform highp usamplerBuffer image;
    layout(std430) buffer Words { uint words[]; };
    void main() { words[1] = words[0] + texelFetch(image, textureSize(image) - 1).r; }";

#[test]
fn a_buffer_image_and_a_block_of_one_buffer_share_a_snapshots_memory() {
    let (gpu, snapshots) = inspected();
    let Some(directive) = directive_for(&gpu, "texture_buffer") else { return };
    let words = gpu.buffer(&[1u32, 0, 0, 7]).unwrap();
    let image = gpu.buffer_image::<R32ui>(&words).unwrap();
    let mut launch = gpu.launch(&kernel_after(&gpu, &directive, FIRST_PLUS_LAST));
    launch.bind("image", image).bind("Words", words.slice(..2)).run(1).unwrap();
    let snapshot = snapshots.recv().unwrap();
    let (block, pixels) = (&snapshot.blocks[0].place, &snapshot.textures[0].levels[0].place);
    assert_eq!((block.memory, &block.range, &pixels.range), (pixels.memory, &(0..8), &(0..16)));
    assert_eq!(snapshot.bytes(pixels)[12..], 7u32.to_ne_bytes());
}

#[test]
fn a_buffer_image_is_swapped_as_an_image_and_not_by_its_buffer() {
    let gpu = gpu();
    let Some(directive) = directive_for(&gpu, "texture_buffer") else { return };
    let [one, other, words] = [[5u32], [6], [0]].map(|word| gpu.buffer(&word.repeat(2)).unwrap());
    let images = [&one, &other].map(|buffer| gpu.buffer_image::<R32ui>(buffer).unwrap());
    let mut launch = gpu.launch(&kernel_after(&gpu, &directive, FIRST_PLUS_LAST));
    let work = || launch.bind("image", &images[0]).bind("Words", &words).run(1);
    let mut sequence = gpu.record(work).unwrap();
    let error = sequence.swap(&one, &other).unwrap_err();
    assert!(error.to_string().contains("a buffer image stays with its buffer"), "{error}");
    sequence.swap(&images[0], &images[1]).unwrap().run().unwrap();
    assert_eq!(gpu.read(&words).unwrap(), [0, 6]);
}

#[test]
fn a_sampled_level_follows_its_image_in_a_swap() {
    let gpu = gpu();
    let chains = [1, 2].map(|value| {
        let chain = gpu.zeroed_image::<R32ui>(Shape::from([2, 2]).with_levels(2)).unwrap();
        gpu.clear_image(chain.level(1), &[value]).map(|()| chain).unwrap()
    });
    let text = "uniform highp usampler2D image;
        layout(std430) buffer Out { uint seen; };
        void main() { seen = 10u * seen + texelFetch(image, ivec2(0), 0).r; }";
    let (seen, mut launch) = (gpu.buffer(&[0u32]).unwrap(), gpu.launch(&kernel(&gpu, text)));
    let work = || launch.bind("image", chains[0].level(1)).bind("Out", &seen).run(1);
    let mut sequence = gpu.record(work).unwrap();
    sequence.run().unwrap();
    sequence.swap(&chains[0], &chains[1]).unwrap().run().unwrap();
    assert_eq!(gpu.read(&seen).unwrap(), [12]);
}

#[test]
fn cubes_and_depths_are_copied_and_cleared() {
    let gpu = gpu();
    let from = gpu.image::<R8>(Shape::cube(1), &[1, 2, 3, 4, 5, 6]).unwrap();
    let to = gpu.zeroed_image::<R8>(Shape::cube(1)).unwrap();
    gpu.copy_image(&from, &to).unwrap();
    gpu.clear_image(to.layer(2), &[9]).unwrap();
    assert_eq!(gpu.start_read_image(&to).unwrap().wait().unwrap(), [1, 2, 9, 4, 5, 6]);

    let depths = gpu.image::<Depth32f>([2, 1], &[0.25, 0.0]).unwrap();
    gpu.copy_image(depths.region([0, 0], [1, 1]), depths.region([1, 0], [1, 1])).unwrap();
    assert_eq!(gpu.read_image(&depths).unwrap(), [0.25; 2]);
}

#[test]
fn no_transfer_reaches_a_multisample_or_buffer_image() {
    let gpu = gpu();
    let (plain, bytes) = (gpu.zeroed_image::<Rgba8>([1, 1]).unwrap(), gpu.zeroed(4).unwrap());
    let samples = gpu.zeroed_image::<Rgba8>(Shape::from([1, 1]).with_samples(1)).unwrap();
    let of_buffer = gpu.buffer_image::<Rgba8>(&bytes).ok().map(|one| (one, ErrorKind::Mismatch));
    for (image, kind) in of_buffer.into_iter().chain([(samples, ErrorKind::Unsupported)]) {
        let results = [
            gpu.copy_image(&image, &plain),
            gpu.copy_image(&plain, &image),
            gpu.copy_image_to_buffer(&image, &bytes),
            gpu.copy_buffer_to_image(&bytes, &image),
            gpu.clear_image(&image, &[0; 4]),
            gpu.start_read_image(&image).map(drop),
        ];
        assert_eq!(results.map(|result| result.unwrap_err().kind()), [kind; 6]);
    }
}
