// The direction to the centre of a cube's pixel, followed by the number of the cube in its array.
// `place.z` is the layer. This inverts the rule by which GL selects a face.
vec4 direction(ivec3 place, int side) {
    vec2 at = (2.0 * vec2(place.xy) + 1.0) / float(side) - 1.0;
    vec3 faces[6] = vec3[6](
        vec3(1.0, -at.y, -at.x), vec3(-1.0, -at.y, at.x),
        vec3(at.x, 1.0, at.y), vec3(at.x, -1.0, -at.y),
        vec3(at.x, -at.y, 1.0), vec3(-at.x, -at.y, -1.0));
    return vec4(faces[place.z % 6], float(place.z / 6));
}
