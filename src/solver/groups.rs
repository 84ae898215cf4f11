//! Which buffers a pass binds. WebGPU allows a pass eight storage buffers, so there are several sets.

use super::pass_row::Group;
use super::schedule::Schedule;
use super::sections::Buffer;

/// What stands at a binding.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Resource {
    /// The two uniforms.
    Layout,
    Frame,
    Read(Buffer),
    Write(Buffer),
    /// The list of one edit, and the buffer that it changes.
    EditList,
    Edited,
}

impl Group {
    pub const ALL: [Self; 9] = [
        Self::Forces,
        Self::Impulses,
        Self::Candidates,
        Self::ParticleMarks,
        Self::ContactMarks,
        Self::Skinning,
        Self::Meshes,
        Self::Writes,
        Self::Captures,
    ];

    /// By the numbers that the shaders give them.
    pub fn bindings(self, schedule: Schedule) -> Vec<(u32, Resource)> {
        use Buffer::*;
        use Resource::{EditList, Edited, Frame, Layout, Read, Write};
        let state = [(0, Layout), (2, Write(Particles)), (6, Write(Scratch)), (7, Write(Counters))];
        let solver = |own: Buffer| {
            let rest = [(1, Frame), (3, Read(Topology)), (4, Read(Bodies)), (5, Read(Kinematics)), (8, Write(Pairs))];
            // A wide schedule merges the passes that use the forces with those that use the impulses.
            let ninth = schedule.wide.then_some((10, Write(Impulses)));
            state.into_iter().chain(rest).chain([(9, Write(own))]).chain(ninth).collect()
        };
        let meshes = [(3, Read(Fans)), (8, Write(Skinned))];
        match self {
            Self::Forces => solver(Forces),
            Self::Impulses => solver(if schedule.wide { Forces } else { Impulses }),
            Self::Candidates => solver(Candidates),
            Self::ParticleMarks => solver(ParticleMarks),
            Self::ContactMarks => solver(ContactMarks),
            Self::Skinning => [&state[..], &meshes, &[(1, Frame), (4, Read(Bindings)), (5, Read(Kinematics))]].concat(),
            Self::Meshes => [&state[..], &meshes, &[(5, Read(Shapes)), (9, Write(Vertices))]].concat(),
            Self::Writes => vec![(3, EditList), (7, Write(Counters)), (9, Edited)],
            Self::Captures => [&state[..], &[(3, EditList), (9, Edited)]].concat(),
        }
    }
}
