//! Uniforms, at their own locations and at all the others.

use super::*;

/// The location of the scene's uniform of this type, or any that the driver may have handed out.
fn location(ty: &str, dice: &mut Dice) -> GLint {
    let own = 4 * UNIFORM_TYPES.iter().position(|known| *known == ty).unwrap() as GLint;
    let other = dice.random.i32(0..110);
    dice.any(&[own, own + 1, other, other])
}

pub const CALLS: &[Call] = calls! { |scene, dice|
    uniform1f(location("float", dice), 1f32);
    uniform1fv(location("float", dice), floats(2));
    program_uniform1f(scene.program, location("float", dice), 1f32);
    program_uniform1fv(scene.program, location("float", dice), floats(2));
    uniform2f(location("vec2", dice), 1f32, 1f32);
    uniform2fv(location("vec2", dice), floats(4));
    program_uniform2f(scene.program, location("vec2", dice), 1f32, 1f32);
    program_uniform2fv(scene.program, location("vec2", dice), floats(4));
    uniform3f(location("vec3", dice), 1f32, 1f32, 1f32);
    uniform3fv(location("vec3", dice), floats(6));
    program_uniform3f(scene.program, location("vec3", dice), 1f32, 1f32, 1f32);
    program_uniform3fv(scene.program, location("vec3", dice), floats(6));
    uniform4f(location("vec4", dice), 1f32, 1f32, 1f32, 1f32);
    uniform4fv(location("vec4", dice), floats(8));
    program_uniform4f(scene.program, location("vec4", dice), 1f32, 1f32, 1f32, 1f32);
    program_uniform4fv(scene.program, location("vec4", dice), floats(8));
    uniform1i(location("int", dice), 1);
    uniform1iv(location("int", dice), ints(2));
    program_uniform1i(scene.program, location("int", dice), 1);
    program_uniform1iv(scene.program, location("int", dice), ints(2));
    uniform2i(location("ivec2", dice), 1, 1);
    uniform2iv(location("ivec2", dice), ints(4));
    program_uniform2i(scene.program, location("ivec2", dice), 1, 1);
    program_uniform2iv(scene.program, location("ivec2", dice), ints(4));
    uniform3i(location("ivec3", dice), 1, 1, 1);
    uniform3iv(location("ivec3", dice), ints(6));
    program_uniform3i(scene.program, location("ivec3", dice), 1, 1, 1);
    program_uniform3iv(scene.program, location("ivec3", dice), ints(6));
    uniform4i(location("ivec4", dice), 1, 1, 1, 1);
    uniform4iv(location("ivec4", dice), ints(8));
    program_uniform4i(scene.program, location("ivec4", dice), 1, 1, 1, 1);
    program_uniform4iv(scene.program, location("ivec4", dice), ints(8));
    uniform1ui(location("uint", dice), 1u32);
    uniform1uiv(location("uint", dice), words(2));
    program_uniform1ui(scene.program, location("uint", dice), 1u32);
    program_uniform1uiv(scene.program, location("uint", dice), words(2));
    uniform2ui(location("uvec2", dice), 1u32, 1u32);
    uniform2uiv(location("uvec2", dice), words(4));
    program_uniform2ui(scene.program, location("uvec2", dice), 1u32, 1u32);
    program_uniform2uiv(scene.program, location("uvec2", dice), words(4));
    uniform3ui(location("uvec3", dice), 1u32, 1u32, 1u32);
    uniform3uiv(location("uvec3", dice), words(6));
    program_uniform3ui(scene.program, location("uvec3", dice), 1u32, 1u32, 1u32);
    program_uniform3uiv(scene.program, location("uvec3", dice), words(6));
    uniform4ui(location("uvec4", dice), 1u32, 1u32, 1u32, 1u32);
    uniform4uiv(location("uvec4", dice), words(8));
    program_uniform4ui(scene.program, location("uvec4", dice), 1u32, 1u32, 1u32, 1u32);
    program_uniform4uiv(scene.program, location("uvec4", dice), words(8));
    uniform_matrix2fv(location("mat2", dice), false, floats(8));
    program_uniform_matrix2fv(scene.program, location("mat2", dice), false, floats(8));
    uniform_matrix3fv(location("mat3", dice), false, floats(18));
    program_uniform_matrix3fv(scene.program, location("mat3", dice), false, floats(18));
    uniform_matrix4fv(location("mat4", dice), false, floats(32));
    program_uniform_matrix4fv(scene.program, location("mat4", dice), false, floats(32));
    uniform_matrix2x3fv(location("mat2x3", dice), false, floats(12));
    program_uniform_matrix2x3fv(scene.program, location("mat2x3", dice), false, floats(12));
    uniform_matrix2x4fv(location("mat2x4", dice), false, floats(16));
    program_uniform_matrix2x4fv(scene.program, location("mat2x4", dice), false, floats(16));
    uniform_matrix3x2fv(location("mat3x2", dice), false, floats(12));
    program_uniform_matrix3x2fv(scene.program, location("mat3x2", dice), false, floats(12));
    uniform_matrix3x4fv(location("mat3x4", dice), false, floats(24));
    program_uniform_matrix3x4fv(scene.program, location("mat3x4", dice), false, floats(24));
    uniform_matrix4x2fv(location("mat4x2", dice), false, floats(16));
    program_uniform_matrix4x2fv(scene.program, location("mat4x2", dice), false, floats(16));
    uniform_matrix4x3fv(location("mat4x3", dice), false, floats(24));
    program_uniform_matrix4x3fv(scene.program, location("mat4x3", dice), false, floats(24));
    get_uniformfv<16>(scene.program, location("mat4", dice));
    get_uniformiv<16>(scene.program, location("int", dice));
    get_uniformuiv<16>(scene.program, location("uint", dice));
};
