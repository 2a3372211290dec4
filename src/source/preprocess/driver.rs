//! The macros that a driver defines before it reads a kernel.

/// Extensions that add to the shading language, apart from those with `shader` in their names.
/// The maker's prefix is left off, since `GL_EXT_`, `GL_OES_` and others share many of these.
const LANGUAGE_EXTENSIONS: [&str; 33] = [
    "EGL_image_array",
    "EGL_image_external",
    "EGL_image_external_essl3",
    "YUV_target",
    "blend_equation_advanced",
    "blend_func_extended",
    "clip_cull_distance",
    "conservative_depth",
    "demote_to_helper_invocation",
    "draw_buffers",
    "draw_instanced",
    "explicit_attrib_location",
    "extension_pack_es31a",
    "frag_depth",
    "fragment_invocation_density",
    "fragment_shading_rate",
    "geometry_point_size",
    "image_formats",
    "image_processing",
    "multiview",
    "multiview2",
    "primitive_bounding_box",
    "sample_variables",
    "shadow_samplers",
    "standard_derivatives",
    "tessellation_point_size",
    "texture_3D",
    "texture_buffer",
    "texture_cube_map_array",
    "texture_query_lod",
    "texture_shadow_lod",
    "texture_storage_multisample_2d_array",
    "viewport_array",
];

/// Extensions with `shader` in their names that add only to the API.
const API_EXTENSIONS: [&str; 4] =
    ["parallel_shader_compile", "translated_shader_source", "shader_binary", "mali_shader_binary"];

/// Whether a kernel is forbidden to define or undefine `name`.
pub(super) fn is_reserved(name: &str) -> bool {
    name.starts_with("GL_") || matches!(name, "__LINE__" | "__FILE__" | "__VERSION__" | "defined")
}

/// Whether drivers are free to differ on the macro `name`. GLSL keeps for them the names that
/// start with `GL_` or `__`.
pub(super) fn may_define(name: &str) -> bool {
    (name.starts_with("GL_") || name.starts_with("__"))
        && !matches!(name, "GL_ES" | "__LINE__" | "__FILE__" | "__VERSION__")
}

/// What the preprocessor needs to know about the driver that will compile the kernel.
#[derive(Clone, Copy)]
pub(in crate::source) struct Driver<'a> {
    /// 310 or 320.
    pub version: u32,
    pub has_extension: &'a dyn Fn(&str) -> bool,
}

impl Driver<'_> {
    /// The value of one of the driver's macros. `__LINE__` and `__FILE__` are not among these.
    ///
    /// GL cannot be asked for its macros without a compile, which would slow a start from the
    /// program cache. An extension has a macro only if it changes the shading language.
    pub(super) fn value_of(&self, name: &str) -> Option<u32> {
        match name {
            "__VERSION__" => Some(self.version),
            "GL_ES" | "GL_FRAGMENT_PRECISION_HIGH" => Some(1),
            _ => {
                let (_maker, feature) = name.strip_prefix("GL_")?.split_once('_')?;
                let changes_language = LANGUAGE_EXTENSIONS.contains(&feature)
                    || feature.contains("shader") && !API_EXTENSIONS.contains(&feature);
                (changes_language && (self.has_extension)(name)).then_some(1)
            }
        }
    }
}
