//! Framebuffers and renderbuffers, and the rectangles that limit a clear or a blit.

use super::*;

const BOTH: [GLenum; 2] = [GL_DRAW_FRAMEBUFFER, GL_READ_FRAMEBUFFER];
const COLOUR: GLenum = GL_COLOR_ATTACHMENT0;
const ATTACHMENTS: [GLenum; 3] = [COLOUR, GL_COLOR_ATTACHMENT1, GL_DEPTH_ATTACHMENT];
const DEFAULTS: [GLenum; 4] = [
    GL_FRAMEBUFFER_DEFAULT_WIDTH,
    GL_FRAMEBUFFER_DEFAULT_HEIGHT,
    GL_FRAMEBUFFER_DEFAULT_LAYERS,
    GL_FRAMEBUFFER_DEFAULT_SAMPLES,
];

pub const CALLS: &[Call] = calls! { |scene, dice|
    gen_framebuffers(words(2));
    is_framebuffer(scene.framebuffer);
    delete_framebuffers(one(scene.framebuffer));
    bind_framebuffer(dice.any(&BOTH), scene.framebuffer);
    check_framebuffer_status(dice.any(&BOTH));
    framebuffer_parameteri(BOTH[0], dice.any(&DEFAULTS), 4);
    get_framebuffer_parameteriv<1>(BOTH[0], dice.any(&DEFAULTS));
    framebuffer_renderbuffer(dice.any(&BOTH), dice.any(&ATTACHMENTS), GL_RENDERBUFFER, scene.renderbuffer);
    framebuffer_texture(dice.any(&BOTH), COLOUR, scene.array, 0);
    framebuffer_texture_2d(dice.any(&BOTH), COLOUR, GL_TEXTURE_2D, scene.texture, 0);
    framebuffer_texture_layer(dice.any(&BOTH), COLOUR, dice.any(&[scene.array, scene.volume]), dice.any(&[0, 1]), 5);
    get_framebuffer_attachment_parameteriv<1>(dice.any(&BOTH), COLOUR, GL_FRAMEBUFFER_ATTACHMENT_RED_SIZE);
    invalidate_framebuffer(BOTH[0], one(COLOUR));
    invalidate_sub_framebuffer(BOTH[0], one(COLOUR), 1, 1, 4, 4);
    draw_buffers(one(dice.any(&[COLOUR, GL_NONE])));
    read_buffer(dice.any(&[COLOUR, GL_NONE, GL_COLOR_ATTACHMENT1]));
    blit_framebuffer(0, 0, 4, 4, 1, 1, 7, 7, GL_COLOR_BUFFER_BIT, dice.any(&[GL_NEAREST, GL_LINEAR]));
    scissor(1, 1, 4, 4) after { enable(GL_SCISSOR_TEST) };
    viewport(1, 1, 4, 4);
    clear(GL_COLOR_BUFFER_BIT);
    clear_bufferfv(dice.any(&[GL_COLOR, GL_DEPTH]), 0, [0f32; 4]);
    clear_bufferiv(dice.any(&[GL_COLOR, GL_STENCIL]), 0, [0; 4]);
    clear_bufferuiv(GL_COLOR, 0, [0u32; 4]);
    clear_bufferfi(GL_DEPTH_STENCIL, 0, 1f32, 0);
    clear_color(0f32, 0f32, 0f32, 0f32);
    clear_depthf(1f32);
    clear_stencil(0);

    gen_renderbuffers(words(2));
    is_renderbuffer(scene.renderbuffer);
    delete_renderbuffers(one(scene.renderbuffer));
    bind_renderbuffer(GL_RENDERBUFFER, scene.renderbuffer);
    renderbuffer_storage(GL_RENDERBUFFER, dice.any(&[GL_RGBA8, GL_RGBA32F]), 8, 8);
    renderbuffer_storage_multisample(GL_RENDERBUFFER, 1, GL_RGBA8, 8, 8);
    get_renderbuffer_parameteriv<1>(GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH);
};
