//! Reads that are started now and taken later.

use crate::gpu;
use crate::support::{adder, assert_error, block_on};
use gles_compute::ErrorKind::*;
use gles_compute::image::Rgba8;
use std::time::Duration;

#[test]
fn each_read_holds_the_contents_as_of_its_call() {
    let gpu = gpu();
    let values = gpu.buffer(&[0u32, 100]).unwrap();
    let mut add = adder(&gpu, &values, 1);
    let reads = (0..20).map(|_| add.run(2).and_then(|()| gpu.start_read(&values)).unwrap());
    for (step, read) in (1..21).zip(Vec::from_iter(reads)).rev() {
        assert_eq!(read.wait().unwrap(), [step, 100 + step]);
    }
    assert_eq!(gpu.start_read(values.slice(1..)).unwrap().wait().unwrap(), [120]);
    assert_eq!(gpu.start_read(values.slice(..0)).unwrap().wait().unwrap(), [0; 0]);
}

#[test]
fn an_image_is_read_as_of_the_call() {
    let gpu = gpu();
    let image = gpu.image::<Rgba8>([2, 1], &[1, 2, 3, 4, 5, 6, 7, 8]).unwrap();
    let read = gpu.start_read_image(image.region([1, 0], [1, 1])).unwrap();
    gpu.clear_image(&image, &[0; 4]).unwrap();
    assert!(read.wait_timeout(Duration::MAX) && read.is_ready());
    assert_eq!(read.wait().unwrap(), [5, 6, 7, 8]);
}

#[test]
fn a_read_outlives_its_buffer_its_device_and_its_thread() {
    let start = || {
        let gpu = gpu();
        gpu.start_read(gpu.buffer(&[1.5f32]).unwrap()).unwrap()
    };
    let [waited, awaited, dropped] = [(); 3].map(|()| std::thread::spawn(start).join().unwrap());
    drop(dropped);
    assert_eq!([waited.wait().unwrap(), block_on(awaited).unwrap()], [[1.5]; 2]);
}

#[test]
fn polling_does_not_wait_for_a_thread_that_has_the_device() {
    let gpu = gpu();
    let read = gpu.start_read(gpu.buffer(&[7u32]).unwrap()).unwrap();
    let (polled, has_polled) = std::sync::mpsc::channel();
    let reader = std::thread::spawn(move || {
        polled.send(read.is_ready() || read.wait_timeout(Duration::from_millis(5))).unwrap();
        block_on(read)
    });
    assert!(!has_polled.recv().unwrap());
    drop(gpu);
    assert_eq!(reader.join().unwrap().unwrap(), [7]);
}

#[test]
fn a_buffer_that_cannot_be_read_is_refused_at_the_start() {
    let (gpu, other) = (gpu(), gpu());
    let values = gpu.zeroed::<u32>(1).unwrap();
    assert_error(other.start_read(&values), WrongDevice, &[]);
    assert_error(gpu.start_read(values.slice(..2)), OutOfRange, &[]);
    assert_error(gpu.map(&values, |_| gpu.start_read(&values)).unwrap(), Mapped, &[]);
}
