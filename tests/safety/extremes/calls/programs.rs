//! Shaders, programs, pipelines and reflection.

use super::*;

const INTERFACES: [GLenum; 5] = [
    GL_UNIFORM_BLOCK,
    GL_SHADER_STORAGE_BLOCK,
    GL_ATOMIC_COUNTER_BUFFER,
    GL_UNIFORM,
    GL_BUFFER_VARIABLE,
];
const PROPERTIES: [GLenum; 3] = [GL_ACTIVE_VARIABLES, GL_BUFFER_DATA_SIZE, GL_ACTIVE_VARIABLES];

pub const CALLS: &[Call] = calls! { |scene, dice|
    create_shader(GL_COMPUTE_SHADER);
    is_shader(scene.shader);
    delete_shader(scene.shader);
    shader_source(scene.shader, Keep(dice.any(&[&[EMPTY_KERNEL][..], &[], &["", "\0"]])));
    compile_shader(scene.shader);
    get_shaderiv<1>(scene.shader, GL_COMPILE_STATUS);
    get_shader_info_log(scene.shader);
    get_shader_source(scene.shader);
    release_shader_compiler();

    create_program();
    create_shader_programv(GL_COMPUTE_SHADER, Keep(dice.any(&[&[EMPTY_KERNEL][..], &[], &["", ""]])));
    is_program(scene.program);
    delete_program(scene.program);
    attach_shader(create_program(), scene.shader);
    detach_shader(scene.program, scene.shader);
    get_attached_shaders(scene.program, words(1));
    bind_attrib_location(scene.program, 0u32, "a");
    program_parameteri(scene.program, GL_PROGRAM_SEPARABLE, 1);
    link_program(scene.program);
    validate_program(scene.program);
    use_program(scene.program);
    get_programiv<3>(scene.program, GL_COMPUTE_WORK_GROUP_SIZE);
    get_program_info_log(scene.program);
    get_program_binary(scene.program);
    get_object_label(GL_PROGRAM, scene.program);

    get_attrib_location(scene.program, "a");
    get_frag_data_location(scene.program, "a");
    get_uniform_location(scene.program, "a[1]");
    get_uniform_indices(scene.program, Keep(dice.any(&[&["a", "b"][..], &[], &["a[9999999999]"]])));
    get_active_uniform(scene.program, 0u32);
    get_active_uniformsiv(scene.program, words(3), GL_UNIFORM_SIZE);
    get_uniform_block_index(scene.program, "Six");
    get_active_uniform_block_name(scene.program, 0u32);
    get_active_uniform_blockiv<1>(scene.program, 0u32, GL_UNIFORM_BLOCK_ACTIVE_UNIFORM_INDICES);
    uniform_block_binding(scene.program, 0u32, 1u32);
    get_program_interfaceiv<1>(scene.program, dice.any(&INTERFACES), GL_ACTIVE_RESOURCES);
    get_program_resource_index(scene.program, dice.any(&INTERFACES), "Six");
    get_program_resource_location(scene.program, GL_UNIFORM, "a[1]");
    get_program_resource_name(scene.program, dice.any(&INTERFACES), 0u32);
    get_program_resourceiv(scene.program, dice.any(&INTERFACES), 0u32, Slice(PROPERTIES.to_vec()), ints(2));

    gen_program_pipelines(words(2));
    is_program_pipeline(scene.pipeline);
    delete_program_pipelines(one(scene.pipeline));
    bind_program_pipeline(scene.pipeline);
    use_program_stages(scene.pipeline, GL_COMPUTE_SHADER_BIT, scene.program);
    active_shader_program(scene.pipeline, scene.program);
    validate_program_pipeline(scene.pipeline);
    get_program_pipelineiv<1>(scene.pipeline, GL_COMPUTE_SHADER);
    get_program_pipeline_info_log(scene.pipeline);
};
