//! Textures, samplers and pixel transfers.

use super::*;

const FLAT: GLenum = GL_TEXTURE_2D;
const DEEP: [GLenum; 2] = [GL_TEXTURE_2D_ARRAY, GL_TEXTURE_3D];
const BYTE: GLenum = GL_UNSIGNED_BYTE;
const BORDER: GLenum = GL_TEXTURE_BORDER_COLOR;
const LEVELS: [GLenum; 4] =
    [GL_TEXTURE_BASE_LEVEL, GL_TEXTURE_MAX_LEVEL, GL_TEXTURE_MIN_LOD, GL_TEXTURE_MAX_LOD];
const FORMATS: [GLenum; 4] = [GL_RGBA8, GL_R8, GL_RGBA32F, GL_DEPTH24_STENCIL8];
const PIXEL_STORE: [GLenum; 10] = [
    GL_UNPACK_ROW_LENGTH,
    GL_UNPACK_ALIGNMENT,
    GL_UNPACK_SKIP_PIXELS,
    GL_UNPACK_SKIP_ROWS,
    GL_UNPACK_IMAGE_HEIGHT,
    GL_UNPACK_SKIP_IMAGES,
    GL_PACK_ROW_LENGTH,
    GL_PACK_ALIGNMENT,
    GL_PACK_SKIP_PIXELS,
    GL_PACK_SKIP_ROWS,
];

/// Sets the state that decides which bytes a transfer reaches, with one or two values extreme.
fn vary_pixel_store(dice: &mut Dice) {
    for pname in PIXEL_STORE {
        dice.begin(&format!("pixel_storei {pname:#x}"), 4 * PIXEL_STORE.len() / 3);
        let is_alignment = matches!(pname, GL_PACK_ALIGNMENT | GL_UNPACK_ALIGNMENT);
        let value = dice.argument(if is_alignment { 4 } else { 0i32 }).lend();
        dice.write_log();
        pixel_storei(pname, value);
    }
}

/// Gives `target` a texture with no storage, and perhaps makes the pixels come from a buffer.
fn prepare_image(target: GLenum, dice: &mut Dice) {
    new_texture(target);
    vary_pixel_store(dice);
    match dice.any(&[false, true]) {
        true => _ = new_buffer(GL_PIXEL_UNPACK_BUFFER),
        false => bind_buffer(GL_PIXEL_UNPACK_BUFFER, 0),
    }
}

/// An empty slice stands for no pixels.
fn optional(pixels: &[u32]) -> Option<&[u8]> {
    Some(bytes_of(pixels)).filter(|bytes| !bytes.is_empty())
}

fn pixels_or_none(len: usize, dice: &mut Dice) -> Slice<u32> {
    words(dice.any(&[len, 0]))
}

fn tex_image_2d(
    target: u32,
    level: i32,
    width: i32,
    height: i32,
    border: i32,
    ty: u32,
    pixels: &[u32],
) {
    let pixels = optional(pixels);
    gles_compute::gl::tex_image_2d(
        target, level, GL_RGBA8, width, height, border, GL_RGBA, ty, pixels,
    );
}

fn tex_image_3d(
    target: u32,
    level: i32,
    width: i32,
    height: i32,
    depth: i32,
    ty: u32,
    pixels: &[u32],
) {
    let pixels = optional(pixels);
    gles_compute::gl::tex_image_3d(
        target, level, GL_RGBA8, width, height, depth, 0, GL_RGBA, ty, pixels,
    );
}

pub const CALLS: &[Call] = calls! { |scene, dice|
    gen_textures(words(2));
    is_texture(scene.texture);
    delete_textures(one(scene.texture));
    active_texture(GL_TEXTURE0);
    bind_texture(FLAT, scene.texture);
    bind_image_texture(0u32, scene.array, 0, false, 1, GL_READ_WRITE, GL_RGBA8);
    generate_mipmap(dice.any(&[FLAT, GL_TEXTURE_2D_ARRAY, GL_TEXTURE_3D]));
    tex_storage_2d(FLAT, 1, dice.any(&FORMATS), 4, 4) after { new_texture(FLAT); };
    tex_storage_3d(dice.any(&DEEP), 1, dice.any(&FORMATS), 4, 4, 4) after { _ = DEEP.map(new_texture) };
    tex_storage_2d_multisample(GL_TEXTURE_2D_MULTISAMPLE, 1, dice.any(&FORMATS), 4, 4, true) after { new_texture(GL_TEXTURE_2D_MULTISAMPLE); };
    tex_storage_3d_multisample(GL_TEXTURE_2D_MULTISAMPLE_ARRAY, 1, dice.any(&FORMATS), 4, 4, 2, true) after { new_texture(GL_TEXTURE_2D_MULTISAMPLE_ARRAY); };
    tex_buffer(GL_TEXTURE_BUFFER, GL_RGBA8, scene.buffer) after { new_texture(GL_TEXTURE_BUFFER); };
    tex_buffer_range(GL_TEXTURE_BUFFER, GL_RGBA8, scene.buffer, 0isize, 64isize) after { new_texture(GL_TEXTURE_BUFFER); };

    pixel_storei(dice.any(&PIXEL_STORE), 4);
    tex_image_2d(FLAT, 0, 4, 4, 0, BYTE, pixels_or_none(16, dice)) after { prepare_image(FLAT, dice) };
    tex_image_3d(DEEP[0], 0, 4, 4, 2, BYTE, pixels_or_none(32, dice)) after { prepare_image(DEEP[0], dice) };
    tex_sub_image_2d(FLAT, 0, 1, 1, 4, 4, GL_RGBA, BYTE, words(16)) after { vary_pixel_store(dice) };
    tex_sub_image_3d(dice.any(&DEEP), 0, 1, 1, 1, 4, 4, 2, GL_RGBA, BYTE, words(32)) after { vary_pixel_store(dice) };
    read_pixels(1, 1, 4, 4, GL_RGBA, BYTE, words(16)) after { vary_pixel_store(dice) };
    copy_tex_image_2d(FLAT, 0, GL_RGBA8, 1, 1, 4, 4, 0) after { new_texture(FLAT); };
    copy_tex_sub_image_2d(FLAT, dice.any(&[1, 0]), 0, 0, 1, 1, 4, 4);
    copy_tex_sub_image_3d(dice.any(&DEEP), 0, 1, 1, 1, 1, 1, 4, 4);
    copy_image_sub_data(scene.array, DEEP[0], 0, 1, 1, 1, scene.volume, DEEP[1], 0, 1, 1, 1, 4, 4, 2);

    tex_parameteri(FLAT, dice.any(&LEVELS), 0);
    tex_parameterf(FLAT, dice.any(&LEVELS), 0f32);
    tex_parameteriv(FLAT, dice.any(&LEVELS), [0; 4]);
    tex_parameterfv(FLAT, dice.any(&LEVELS), [0f32; 4]);
    tex_parameter_iiv(FLAT, dice.any(&[BORDER, LEVELS[0]]), [0; 4]);
    tex_parameter_iuiv(FLAT, dice.any(&[BORDER, LEVELS[0]]), [0u32; 4]);
    get_tex_parameteriv<4>(FLAT, BORDER);
    get_tex_parameterfv<4>(FLAT, BORDER);
    get_tex_parameter_iiv<4>(FLAT, BORDER);
    get_tex_parameter_iuiv<4>(FLAT, BORDER);
    get_tex_level_parameteriv<1>(FLAT, 0, GL_TEXTURE_WIDTH);
    get_tex_level_parameterfv<1>(FLAT, 0, GL_TEXTURE_WIDTH);
    get_internalformativ(GL_RENDERBUFFER, GL_RGBA8, dice.any(&[GL_SAMPLES, GL_NUM_SAMPLE_COUNTS]), ints(1));

    gen_samplers(words(2));
    is_sampler(scene.sampler);
    delete_samplers(one(scene.sampler));
    bind_sampler(0u32, scene.sampler);
    sampler_parameteri(scene.sampler, GL_TEXTURE_MIN_LOD, 0);
    sampler_parameterf(scene.sampler, GL_TEXTURE_MIN_LOD, 0f32);
    sampler_parameteriv(scene.sampler, BORDER, [0; 4]);
    sampler_parameterfv(scene.sampler, BORDER, [0f32; 4]);
    sampler_parameter_iiv(scene.sampler, BORDER, [0; 4]);
    sampler_parameter_iuiv(scene.sampler, BORDER, [0u32; 4]);
    get_sampler_parameteriv<4>(scene.sampler, BORDER);
    get_sampler_parameterfv<4>(scene.sampler, BORDER);
    get_sampler_parameter_iiv<4>(scene.sampler, BORDER);
    get_sampler_parameter_iuiv<4>(scene.sampler, BORDER);
};
