//! Each kind of argument that has crashed a driver, with its right result.

use super::guarded::Guarded;
use super::on_each_driver;
use super::scene::{Scene, new_buffer, new_texture};
use gles_compute::gl;
use gles_compute::loader::{SkipReason, take_skipped};
use gles_compute::sys::gl::*;

const BYTE: GLenum = GL_UNSIGNED_BYTE;

#[track_caller]
fn assert_refused<T>(call: impl FnOnce() -> T) {
    call();
    assert_eq!(take_skipped().map(|skipped| skipped.reason), Some(SkipReason::BadArgument));
    assert_eq!(gl::get_error(), GL_NO_ERROR, "the call reached the driver");
}

#[test]
fn a_base_level_that_no_texture_has_is_refused() {
    let _scene = Scene::new();
    let (flat, base) = (GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL);
    new_texture(flat);
    gl::tex_parameteri(flat, base, 3);
    assert_refused(|| gl::tex_parameteri(flat, base, 1000));
    assert_refused(|| gl::tex_parameterf(flat, base, 1e9));
    assert_refused(|| gl::tex_parameteriv(flat, base, &[i32::MAX; 4]));
    assert_eq!(gl::get_tex_parameteriv(flat, base), [3]);
}

#[test]
fn a_range_whose_end_overflows_is_refused() {
    let scene = Scene::new();
    let (far, read, write) = (isize::MAX - 15, GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER);
    assert_refused(|| gl::buffer_sub_data(write, far, &[0u8; 16]));
    assert_refused(|| gl::copy_buffer_sub_data(read, write, far, 0, 16));
    assert_refused(|| gl::copy_buffer_sub_data(read, write, 0, far, 16));
    assert_refused(|| gl::map_buffer_range(write, far, 16, GL_MAP_READ_BIT));
    assert_refused(|| gl::flush_mapped_buffer_range(write, far, 16));
    assert_refused(|| gl::bind_buffer_range(GL_UNIFORM_BUFFER, 0, scene.buffer, far, 16));
    assert_refused(|| gl::tex_buffer_range(GL_TEXTURE_BUFFER, GL_R8, scene.buffer, far, 16));
    assert_refused(|| gl::dispatch_compute_indirect(far + 4));

    let (far, flat, deep, pixels) = (i32::MAX, GL_TEXTURE_2D, GL_TEXTURE_3D, [0u32; 8]);
    for [x, y] in [[far, 0], [0, far]] {
        assert_refused(|| gl::tex_sub_image_2d(flat, 0, x, y, 2, 2, GL_RGBA, BYTE, &pixels));
        assert_refused(|| gl::read_pixels(x, y, 2, 2, GL_RGBA, BYTE, &mut [0u32; 4]));
        assert_refused(|| gl::copy_tex_image_2d(flat, 0, GL_RGBA8, x, y, 2, 2, 0));
        assert_refused(|| gl::copy_tex_sub_image_2d(flat, 0, x, y, 0, 0, 2, 2));
        assert_refused(|| gl::copy_tex_sub_image_2d(flat, 0, 0, 0, x, y, 2, 2));
        assert_refused(|| gl::copy_tex_sub_image_3d(deep, 0, 0, 0, 0, x, y, 2, 2));
        let colour = GL_COLOR_BUFFER_BIT;
        assert_refused(|| gl::blit_framebuffer(-2, -2, x, y, 0, 0, 4, 4, colour, GL_NEAREST));
    }
    for [x, y, z] in [[far, 0, 0], [0, far, 0], [0, 0, far]] {
        let volume = scene.volume;
        assert_refused(|| gl::tex_sub_image_3d(deep, 0, x, y, z, 2, 2, 2, GL_RGBA, BYTE, &pixels));
        assert_refused(|| gl::copy_tex_sub_image_3d(deep, 0, x, y, z, 0, 0, 2, 2));
        assert_refused(|| {
            gl::copy_image_sub_data(volume, deep, 0, x, y, z, volume, deep, 0, 0, 0, 0, 2, 2, 2)
        });
        assert_refused(|| {
            gl::copy_image_sub_data(volume, deep, 0, 0, 0, 0, volume, deep, 0, x, y, z, 2, 2, 2)
        });
    }
}

#[test]
fn a_range_that_only_misses_its_object_is_still_the_drivers_error() {
    let _scene = Scene::new();
    gl::buffer_sub_data(GL_COPY_WRITE_BUFFER, 256, &[0u8; 16]);
    assert_eq!((gl::get_error(), take_skipped()), (GL_INVALID_VALUE, None));
    new_texture(GL_TEXTURE_2D);
    for width in [20_000, 1 << 20, i32::MAX] {
        gl::tex_image_2d(GL_TEXTURE_2D, 0, GL_RGBA8, width, 4, 0, GL_RGBA, BYTE, None);
        assert_eq!((gl::get_error(), take_skipped()), (GL_INVALID_VALUE, None));
    }
}

#[test]
#[cfg(target_pointer_width = "64")]
fn rows_and_images_any_distance_apart_are_written_and_read() {
    let scene = Scene::new();
    for stride in [(1 << 28) - 1, 1 << 28, 1 << 29, (1 << 29) + 1, 1 << 30] {
        let at = |row: usize| 1 + row * stride as usize;
        let (mut source, mut copy) = (Guarded::new(4 * at(2) + 4), Guarded::new(4 * at(2) + 4));
        let (source, copy) =
            (source.slice::<u32>(at(2) + 1, true), copy.slice::<u32>(at(2) + 1, true));
        let colours = [1, 2, 3].map(|colour| colour + stride as u32);
        (0..3).for_each(|row| source[at(row)] = colours[row]);
        let transfers = || {
            gl::pixel_storei(GL_UNPACK_SKIP_PIXELS, 1);
            gl::pixel_storei(GL_PACK_SKIP_PIXELS, 1);
            gl::pixel_storei(GL_UNPACK_ROW_LENGTH, stride);
            gl::pixel_storei(GL_PACK_ROW_LENGTH, stride);
            let (read, colour) = (GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0);
            gl::framebuffer_texture_2d(read, colour, GL_TEXTURE_2D, scene.texture, 0);
            gl::tex_sub_image_2d(GL_TEXTURE_2D, 0, 0, 0, 1, 3, GL_RGBA, BYTE, source);
            gl::read_pixels(0, 0, 1, 3, GL_RGBA, BYTE, copy);
            assert_eq!([0, 1, 2].map(|row| copy[at(row)]), colours, "rows {stride} apart");

            gl::tex_sub_image_3d(GL_TEXTURE_3D, 0, 0, 0, 0, 1, 1, 3, GL_RGBA, BYTE, source);
            for layer in 0..3 {
                gl::framebuffer_texture_layer(read, colour, scene.volume, 0, layer);
                gl::read_pixels(0, 0, 1, 1, GL_RGBA, BYTE, copy);
                assert_eq!(copy[1], colours[layer as usize], "images {stride} apart");
            }
        };
        gl::checked("the transfers", transfers).unwrap();
        assert_eq!(gl::get_integerv(GL_UNPACK_ROW_LENGTH), [stride]);
    }
}

#[test]
fn a_pixel_buffer_is_not_read_through_a_layout_that_overflows() {
    let _scene = Scene::new();
    new_texture(GL_TEXTURE_2D);
    new_buffer(GL_PIXEL_UNPACK_BUFFER);
    gl::pixel_storei(GL_UNPACK_ROW_LENGTH, 1 << 30);
    assert_refused(|| gl::tex_image_2d(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 2, 0, GL_RGBA, BYTE, None));
}

#[test]
fn no_colours_are_read_without_a_read_buffer() {
    let _scene = Scene::new();
    gl::read_buffer(GL_NONE);
    assert_refused(|| gl::read_pixels(0, 0, 1, 1, GL_RGBA, BYTE, &mut [0u32]));
    assert_refused(|| gl::copy_tex_sub_image_2d(GL_TEXTURE_2D, 0, 0, 0, 0, 0, 1, 1));
}

#[test]
fn a_resources_list_is_cut_to_the_slice_and_keeps_its_place_among_other_properties() {
    let scene = Scene::new();
    let query = |props: &[GLenum], len| {
        let mut memory = Guarded::new(64);
        let values = memory.slice(len, true);
        let count = gl::get_program_resourceiv(scene.program, GL_UNIFORM_BLOCK, 0, props, values);
        values[..count as usize].to_vec()
    };
    let members = query(&[GL_ACTIVE_VARIABLES], 16);
    assert_eq!(members.len(), 6);
    let whole = [&[6], &members[..], &[6]].concat();
    for len in 0..=whole.len() {
        let props = [GL_NUM_ACTIVE_VARIABLES, GL_ACTIVE_VARIABLES, GL_NUM_ACTIVE_VARIABLES];
        assert_eq!(query(&props, len), whole[..len]);
    }
    assert_eq!(gl::get_error(), GL_NO_ERROR);
    assert_eq!((query(&[], 4), gl::get_error()), (vec![], GL_INVALID_VALUE));
}

#[test]
fn only_the_locations_of_active_uniforms_hold_values() {
    on_each_driver("locations", |_| {
        let scene = Scene::new();
        let last = gl::get_uniform_location(scene.program, "a[2]");
        gl::checked("an inactive uniform's own location", || gl::uniform1f(90, 1.0)).unwrap();
        gl::uniform1f(last, 2.5);
        let holds_it = |location: &i32| gl::get_uniformfv(scene.program, *location) == [2.5];
        assert_eq!(Vec::from_iter((-1..120).filter(holds_it)), [last]);
    });
}
