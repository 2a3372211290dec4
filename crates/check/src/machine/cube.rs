//! The faces of a cube map, as in table 8.21 of OpenGL ES 3.1.

/// For each face, the axis and sign of a direction that give `s`, `t` and the distance to the face.
const FACES: [[(usize, f32); 3]; 6] = [
    [(2, -1.0), (1, -1.0), (0, 1.0)],
    [(2, 1.0), (1, -1.0), (0, -1.0)],
    [(0, 1.0), (2, 1.0), (1, 1.0)],
    [(0, 1.0), (2, -1.0), (1, -1.0)],
    [(0, 1.0), (1, -1.0), (2, 1.0)],
    [(0, -1.0), (1, -1.0), (2, -1.0)],
];

fn in_frame_of(face: usize, vector: [f32; 3]) -> [f32; 3] {
    FACES[face].map(|(axis, sign)| vector[axis] * sign)
}

/// The face that a direction points at, and where on it, from 0 to 1.
pub(super) fn project(direction: [f32; 3]) -> (usize, [f32; 2]) {
    let distance = |face: &usize| in_frame_of(*face, direction)[2];
    let face = (0..6).max_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(0);
    let [s, t, distance] = in_frame_of(face, direction);
    (face, [s, t].map(|along| (along / distance + 1.0) / 2.0))
}

/// How fast the point on the face moves when the direction changes by `gradient`.
pub(super) fn slopes(direction: [f32; 3], gradient: [f32; 3]) -> [f32; 3] {
    let (face, _) = project(direction);
    let (at, by) = (in_frame_of(face, direction), in_frame_of(face, gradient));
    let slope = |axis: usize| (by[axis] * at[2] - at[axis] * by[2]) / (2.0 * at[2] * at[2]);
    [slope(0), slope(1), 0.0]
}

/// Moves a texel that is one step past an edge of its face onto the next face.
pub(super) fn onto_face([x, y, layer]: [i32; 3], size: i32) -> [i32; 3] {
    if (0..size).contains(&x) && (0..size).contains(&y) {
        return [x, y, layer];
    }
    let centre = |position: i32| (2.0 * position as f32 + 1.0) / size as f32 - 1.0;
    let mut direction = [0.0; 3];
    for ((axis, sign), along) in
        FACES[layer as usize % 6].into_iter().zip([centre(x), centre(y), 1.0])
    {
        direction[axis] = along * sign;
    }
    let (face, point) = project(direction);
    let [x, y] = point.map(|along| ((along * size as f32) as i32).clamp(0, size - 1));
    [x, y, layer - layer % 6 + face as i32]
}
