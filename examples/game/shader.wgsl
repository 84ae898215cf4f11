struct Uniforms {
    view_projection: mat4x4<f32>,
    color: vec4<f32>,
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;

struct Fragment {
    @builtin(position) position: vec4<f32>,
    @location(0) normal: vec3<f32>,
}

@vertex
fn vertex(@location(0) position: vec3<f32>, @location(1) normal: vec3<f32>) -> Fragment {
    return Fragment(uniforms.view_projection * vec4(position, 1.0), normal);
}

@fragment
fn fragment(in: Fragment) -> @location(0) vec4<f32> {
    let light = 0.6 + 0.4 * dot(normalize(in.normal), normalize(vec3(-0.3, 0.8, 0.5)));
    return vec4(uniforms.color.rgb * light, 1.0);
}
