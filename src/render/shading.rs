//! The ways of drawing, and what each needs of a pipeline.

use wgpu::{BlendComponent, BlendFactor, BlendOperation, BlendState, Face};

/// Where vertices come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Geometry {
    Mesh,
    /// A mesh with an inside, of which only one side is drawn.
    Closed,
    Plane,
    Network,
    Letters,
    Strokes,
    /// One triangle over the whole target.
    Cover,
}

/// What becomes of fragments. The entry points in the shaders say what each is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shading {
    Caster,
    Tint,
    Front,
    SectionFront,
    Horizon,
    Join,
    FarSide,
    Backdrop,
    SkinBackdrop,
    PlaneBackdrop,
    ClearBackdrop,
    Inclusion,
    ClearMirrored,
    Opaque,
    Jelly,
    Film,
    Section,
    Plane,
    Polished,
    Catcher,
    Ghost,
    Flat,
    Paper,
    Stroke,
    Wire,
}

/// A file of `shaders/render` that has entry points.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Module {
    Vertices,
    Layers,
    Occlusion,
    Surfaces,
    Strokes,
}

impl Module {
    #[cfg(test)]
    pub const ALL: [Self; 5] = [Self::Vertices, Self::Layers, Self::Occlusion, Self::Surfaces, Self::Strokes];

    pub fn name(self) -> &'static str {
        ["vertices", "layers", "occlusion", "surfaces", "strokes"][self as usize]
    }

    /// Whether it draws into the picture itself.
    pub fn is_final(self) -> bool {
        matches!(self, Self::Surfaces | Self::Strokes)
    }
}

/// What the picture's own surfaces are compiled for. It is a [`Quality`](super::Quality) without its sample.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tier {
    Draft,
    Standard,
    Sampled,
}

impl Tier {
    pub const ALL: [Self; 3] = [Self::Draft, Self::Standard, Self::Sampled];

    /// The other modules are the same at any quality.
    pub fn of(self, module: Module) -> Self {
        if module == Module::Surfaces { self } else { Self::Standard }
    }

    /// What holds for `@if` in the shaders.
    pub fn condition(self) -> Option<&'static str> {
        [Some("draft"), None, Some("sampled")][self as usize]
    }
}

/// What is done with the depth buffer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// The pass has none.
    Absent,
    Ignored,
    Tested,
    Written,
}

impl Shading {
    /// The fragment stage. A caster leaves only its depth.
    pub fn entry_point(self) -> Option<(Module, &'static str)> {
        use Module::{Layers, Occlusion, Strokes, Surfaces};
        Some(match self {
            Self::Caster => return None,
            Self::Tint => (Layers, "tint_fragment"),
            Self::Front => (Layers, "front_fragment"),
            Self::SectionFront => (Layers, "section_front_fragment"),
            Self::Horizon => (Occlusion, "horizon_fragment"),
            Self::Join => (Occlusion, "join_fragment"),
            Self::FarSide => (Layers, "far_side_fragment"),
            Self::Backdrop => (Layers, "backdrop_fragment"),
            Self::SkinBackdrop => (Layers, "skin_backdrop_fragment"),
            Self::PlaneBackdrop => (Layers, "plane_backdrop_fragment"),
            Self::ClearBackdrop => (Layers, "clear_backdrop_fragment"),
            Self::Inclusion => (Layers, "inclusion_fragment"),
            Self::ClearMirrored => (Layers, "clear_mirrored_fragment"),
            Self::Opaque => (Surfaces, "opaque_fragment"),
            Self::Jelly => (Surfaces, "jelly_fragment"),
            Self::Film => (Surfaces, "film_fragment"),
            Self::Section => (Surfaces, "section_fragment"),
            Self::Plane => (Surfaces, "plane_fragment"),
            Self::Polished => (Surfaces, "polished_fragment"),
            Self::Catcher => (Surfaces, "catcher_fragment"),
            Self::Ghost => (Surfaces, "ghost_fragment"),
            Self::Flat => (Surfaces, "flat_fragment"),
            Self::Paper => (Surfaces, "paper_fragment"),
            Self::Stroke => (Strokes, "stroke_fragment"),
            Self::Wire => (Strokes, "wire_fragment"),
        })
    }

    pub fn blend(self) -> Option<BlendState> {
        let multiply = BlendComponent {
            src_factor: BlendFactor::Dst,
            dst_factor: BlendFactor::Zero,
            operation: BlendOperation::Add,
        };
        match self {
            Self::Tint => Some(BlendState { color: multiply, alpha: multiply }),
            Self::ClearBackdrop | Self::ClearMirrored | Self::Ghost | Self::Flat | Self::Stroke | Self::Wire => {
                Some(BlendState::ALPHA_BLENDING)
            }
            _ => None,
        }
    }

    pub fn depth(self) -> Depth {
        match self {
            Self::Tint | Self::Horizon | Self::Join => Depth::Absent,
            // It finds out for itself what hides it, and how deep.
            Self::Wire => Depth::Ignored,
            Self::Ghost | Self::Flat | Self::Paper | Self::Stroke => Depth::Tested,
            _ => Depth::Written,
        }
    }

    pub fn culled(self, geometry: Geometry) -> Option<Face> {
        match self {
            Self::FarSide => Some(Face::Front),
            Self::Paper => None,
            _ => matches!(geometry, Geometry::Plane | Geometry::Closed).then_some(Face::Back),
        }
    }
}

/// How each geometry can be shaded, with any of the views on.
pub fn ways(is_flat: bool) -> impl Iterator<Item = (Geometry, Shading)> {
    use Shading::*;
    let flat: &[(Geometry, &[Shading])] = &[
        (Geometry::Mesh, &[Flat]),
        (Geometry::Plane, &[Paper]),
        (Geometry::Letters, &[Flat]),
        (Geometry::Strokes, &[Stroke]),
    ];
    let solid: &[(Geometry, &[Shading])] = &[
        (Geometry::Mesh, &[Caster, Tint, Front, SectionFront, Backdrop, SkinBackdrop, ClearBackdrop]),
        (Geometry::Mesh, &[Inclusion, ClearMirrored, Opaque, Film, Section, Ghost]),
        (Geometry::Closed, &[Caster, Tint, Front, FarSide, ClearBackdrop, ClearMirrored, Jelly]),
        (Geometry::Plane, &[Front, PlaneBackdrop, Plane, Polished, Catcher]),
        (Geometry::Network, &[Caster, Front, Backdrop, Opaque]),
        (Geometry::Letters, &[Flat]),
        (Geometry::Strokes, &[Stroke, Wire]),
        (Geometry::Cover, &[Horizon, Join]),
    ];
    let table = if is_flat { flat } else { solid };
    table.iter().flat_map(|&(geometry, all)| all.iter().map(move |&shading| (geometry, shading)))
}
