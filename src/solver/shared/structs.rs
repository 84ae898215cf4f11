//! The structs that the CPU and the solver's shaders share. A vector starts on a multiple of 16 bytes, as
//! WGSL wants; a test compares the two layouts.

use glam::{UVec3, UVec4, Vec3};

use crate::solver::declare::shared_structs;

/// As it lies in its buffer, where `common/particles.wesl` reads it.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Particle {
    /// Relative to its body's origin, m.
    pub position: Vec3,
    pub velocity: Vec3,
    pub inverse_mass: f32,
    /// The shaders' own; zero at the start.
    pub notes: u32,
}

impl Particle {
    /// As of the last frame. Its notes end in the top four bits of its flags.
    pub fn is_pinned(&self) -> bool {
        const PINNED_NOTE: u32 = 1 << 2;
        self.notes & PINNED_NOTE != 0
    }
}

/// What lies in place of the point after a rigid body's particle.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Turning {
    /// From its principal axes to the world's.
    pub rotation: [f32; 4],
    /// rad/s.
    pub spin: Vec3,
    pub unused: f32,
}

shared_structs! {
    /// Where things are in the buffers, and how many there are.
    struct Layout {
        /// These four count slots, of which some may be free.
        body_count: u32,
        point_count: u32,
        surface_count: u32,
        /// No collider has a later kinematic frame than these.
        collider_count: u32,
        /// Words in a row of a table with a bit for each of those.
        collider_words: u32,
        /// No body or skin has a later surface than these.
        soft_rows: u32,
        /// Words in a row of a table with a bit for each surface.
        row_words: u32,
        /// Where the particles' second copy starts, in a world with sheets.
        second_copy: u32,
        /// The most rows of a sheet that one thread walks down.
        strip_rows: u32,
        /// The most particles in one of `particle_tasks`.
        task_size: u32,
        /// The substeps in a dispatch of `step_bodies`, or 0 if the world does not use it.
        batch: u32,
        force_task_count: u32,
        motion_task_count: u32,
        particle_task_count: u32,
        /// The first of `point_tasks`: those of bodies, skins and attachments. The colliders' follow.
        soft_point_task_count: u32,
        skin_task_count: u32,
        shade_task_count: u32,
        /// The links with a soft body at an end, and the others.
        link_count: u32,
        hard_link_count: u32,
        rigid_count: u32,
        wrench_count: u32,
        joint_count: u32,
        piece_count: u32,
        soft_clusters: u32,
        level_count: u32,
        listed_count: u32,
        buckets: u32,
        // In `topology`
        force_tasks: u32,
        motion_tasks: u32,
        particle_tasks: u32,
        point_tasks: u32,
        info: u32,
        anchors: u32,
        surfaces: u32,
        /// The word of each link.
        links: u32,
        hard_links: u32,
        /// The slot of each.
        rigid_bodies: u32,
        /// The two bodies of each attachment that joins two.
        joints: u32,
        /// A task for each piece of a body that is in several.
        pieces: u32,
        faces: u32,
        rest: u32,
        /// Every contact point of a body or skin, with its surface.
        listed: u32,
        // In `fans`
        skin_tasks: u32,
        shade_tasks: u32,
        // In `scratch`
        reactions: u32,
        moments: u32,
        predictions: u32,
        warm_starts: u32,
        boxes: u32,
        paths: u32,
        round: u32,
        rigid_states: u32,
        poses: u32,
        targets: u32,
        element_states: u32,
        // In `pairs`
        constraints: u32,
        // In `counters`
        troubles: u32,
        rest_marks: u32,
        islands: u32,
        surveys: u32,
        near_colliders: u32,
        cuts: u32,
        sinks: u32,
        touching: u32,
        volumes: u32,
        coupled: u32,
        tangled: u32,
        neighbors: u32,
        heads: u32,
        rigid_sums: u32,
        wrenches: u32,
    }

    /// What holds for one frame. Rates are per second, from the frame's start.
    struct Frame {
        gravity: Vec3,
        /// The usual substep, s.
        h: f32,
        gravity_rate: Vec3,
        duration: f32,
        wind: Vec3,
        air_density: f32,
        wind_rate: Vec3,
        /// The share of a velocity that the decay leaves in a usual substep.
        velocity_kept: f32,
        /// 1 along each axis that things can move on.
        freedom: Vec3,
        /// The fastest that any point of a collider moves, m/s.
        collider_speed: f32,
        cursor: Vec3,
        time: f32,
        /// The threads that share out each list of candidates.
        list_threads: UVec3,
        /// No body works out its slow forces on other substeps than every this many.
        slow_every: u32,
        /// The most substeps that it may have, over `substeps`.
        max_refinement: f32,
        /// The tasks of points, and the table of the trees' levels, to bring up to date: a collider's
        /// only while it moves.
        point_task_count: u32,
        levels: u32,
        pair_capacity: u32,
        candidate_capacity: u32,
        pair_threads: u32,
        /// The substeps in each of its usual rounds, and in all of them.
        round_substeps: u32,
        substeps: u32,
        /// How many frames the world has had, with this one.
        number: u32,
        /// 1 if a surface's `born` is this frame.
        has_fresh_surfaces: u32,
        /// 1 if a collider has come or was teleported, so that no clearance holds any more.
        has_new_colliders: u32,
        /// The round whose collision detection overflowed and is being run again, or `NONE`.
        resumed: u32,
        /// The rounds that have been recorded. It changes no result.
        rounds: u32,
        /// The longest that pairs go without a look, s, or 0 if the world has none.
        watch_time: f32,
        /// Damping is offered after this many substeps of a round, and at its start. 0 is once a frame.
        damp_every: u32,
        /// The threads of `fit_clusters`.
        fit_threads: u32,
        /// 1 if some body can take longer substeps than `h`, and the longest of them, s.
        has_strides: u32,
        longest_step: f32,
        /// `world.sleep`.
        may_sleep: u32,
        /// The most that a point of a collider or a pin changes its velocity as the frame starts, m/s.
        jolt: f32,
        /// Of the hard constraints in a substep, or 0 if the world has no rigid body.
        iterations: u32,
        /// 1 if the forces between things are wanted.
        measures_forces: u32,
        /// The threads that share out the hard pairs and constraints.
        constraint_threads: u32,
        /// 1 if a body is `ROUSED` or a collider moves, so that even a sleeping world has to be looked at.
        is_stirred: u32,
    }

    struct Tick {
        /// The substep, counted from the start of its round.
        index: u32,
        /// 1 if the particles have been moved in it.
        moved: u32,
        /// Of a dispatch that does only a part of a pass.
        first_group: u32,
    }

    /// A body's place in the buffers, and its material at this frame's substep.
    struct Body {
        /// The sides of a cell. For a rope, y is its width.
        cell: Vec3,
        structure: u32,
        /// The diagonals of its faces across x, y and z.
        spans: Vec3,
        inverse_volume: f32,
        axis: Vec3,
        flags: u32,
        diagonal: Vec3,
        first: u32,
        /// Added to every velocity at the start of the frame.
        kick: Vec3,
        count: u32,
        /// Added to its spin, rad/s.
        spin_kick: Vec3,
        surface: u32,
        /// The part of `kick` that is from pushes at points, and their moment about `push_point`
        /// over the mass.
        point_kick: Vec3,
        /// What it encloses when it is placed, in `VOLUME_STEPS`.
        starting_volume: u32,
        twist: Vec3,
        /// The usual distance between its particles, m.
        spacing: f32,
        push_point: Vec3,
        mass: f32,
        /// Three held particles that are far apart, which show how it is held, and the distance of the
        /// first two at rest.
        witnesses: UVec3,
        span: f32,
        /// The length that a wave has to run from where it is held, m, and the wave's speed.
        reach: f32,
        wave_speed: f32,
        damping_ratio: f32,
        /// As `free_decay`, while something pushes on it.
        impact_decay: f32,
        /// The usual substep that its material is fitted to, s.
        h: f32,
        /// For how many of those its slow forces are held, and its damping can wait. 0 is a whole frame.
        slow_every: u32,
        damp_every: u32,
        task_count: u32,
        /// For each particle of a lattice in tiles, or of finite elements, its first slot.
        slot_starts: u32,
        /// The most stiffness that the usual substep leaves for a cell's volume, N/m.
        max_stiffness: f32,
        /// How far behind its front a flat world's cell is taken to have its back, m. In space it is zero.
        flat_depth: f32,
        slots: u32,
        elements: u32,
        /// Of a shell: the word of its plates.
        plates: u32,
        /// For each particle, the list of the points that are embedded in it. A rigid body's lists the surfaces that
        /// its attachments keep it from colliding with.
        embedded: u32,
        columns: u32,
        first_task: u32,
        loops: u32,
        loop_count: u32,
        opening_count: u32,
        /// A spring's damping over its stiffness, s.
        damping: f32,
        bulk: f32,
        barrier: f32,
        cell_mass: f32,
        /// A bound on the squared frequency of a lattice's springs, or of all of a fabric, 1/s².
        spring_rate: f32,
        max_drag: f32,
        bend: f32,
        look_ahead: f32,
        /// Multiplies the inverse masses that its particles were made with.
        inverse_mass_scale: f32,
        /// Scales the forces through the frame while the stiffness changes.
        ramp: f32,
        ramp_rate: f32,
        /// The rate at which motion relative to its rigid motion decays, in flight and at rest, 1/s.
        free_decay: f32,
        standing_decay: f32,
        origin_grain: f32,
        max_speed: f32,
        tether_stretch: f32,
        repulsion: f32,
        repulsion_distance: f32,
        gas_volume: f32,
        gas_amount: f32,
        gas_rate: f32,
        gas_stiffness: f32,
        gas_damping: f32,
        min_pressure: f32,
        max_pressure: f32,
        blower_flow: f32,
        leak_area: f32,
        /// The air's density less the gas's, kg/m³.
        buoyancy: f32,
        /// Of a worn body: its character's first entry among the poses, and the word of its particles' terms.
        pose: u32,
        terms: u32,
        /// Of the spring towards its targets, rad/s.
        follow_rate: f32,
        /// The share of their reach that its particles have in this frame.
        slack: f32,
        /// Of a shell: for each particle its first slot of bending, and the word of a fabric's triangles.
        bend_starts: u32,
        membranes: u32,
        /// The share of its stiffness that the substep leaves it.
        softening: f32,
        /// Of finite elements: their number, their first entry of state, and the entries of each.
        element_count: u32,
        states: u32,
        state_size: u32,
        /// The word of a table with each particle's piece.
        piece_labels: u32,
        unused: u32,
    }

    /// A rigid frame in steady motion through one frame: a collider, or something that holds pins.
    struct KinematicFrame {
        /// The position is this plus `position`, which keeps what f32 would round away.
        base: Vec3,
        shape: u32,
        position: Vec3,
        friction: f32,
        rotation: [f32; 4],
        velocity: Vec3,
        member: u32,
        spin: Vec3,
        touches: u32,
        size: Vec3,
        steps: u32,
        senses: u32,
        rest_offset: f32,
        /// Seconds into the frame at which it lets go.
        release: f32,
        /// Of a collider.
        surface: u32,
        unused: UVec3,
        /// Of a collider's fastest point, m/s.
        speed: f32,
    }

    struct Surface {
        /// Its body, or for a collider its kinematic frame.
        owner: u32,
        flags: u32,
        radius: f32,
        /// How far it may stray from its expected path between collision detections, m.
        speculative_margin: f32,
        /// A gap under this counts as touching, m.
        tolerance: f32,
        friction: f32,
        /// The fastest that an overlap is undone, m/s.
        max_bias_velocity: f32,
        /// Parts of it that are this near at rest do not collide, m.
        rest_distance_filter: f32,
        root: u32,
        rest_offset: f32,
        member: u32,
        touches: u32,
        /// The `Frame::number` at which it came or was teleported.
        born: u32,
        /// With twice the number of one of its embedded points, that point's place among the warm starts.
        memory: u32,
        restitution: f32,
        /// One more than the surface of the character that it grows out of, and so does not meet.
        rooted_in: u32,
    }

    /// A rigid body's only element.
    struct Inertia {
        /// About its principal axes, over its mass, m².
        moments: Vec3,
        /// From its centre of mass to its furthest point, m.
        radius: f32,
        /// A cylinder's, along those axes; otherwise zero.
        rolling_axis: Vec3,
        /// What it shows the wind on average, m².
        frontal_area: f32,
    }

    /// What a finite element is made of; see `cook/mixture.rs`.
    struct Mixture {
        moduli: Vec3,
        own: f32,
        /// 0 is never.
        yield_strain: f32,
        tear_strain: f32,
        law: u32,
        /// A cell's fill, a triangle's area or a segment's length.
        weight: f32,
    }

    struct Binding {
        particles: UVec4,
        place: Vec3,
        kind: u32,
    }

    struct Anchor {
        place: Vec3,
        reach: f32,
        kinematic: u32,
        kind: u32,
    }

    struct Link {
        point: u32,
        other_point: u32,
        body: u32,
        other_body: u32,
        kinematic: u32,
        rest_length: f32,
        /// 0 is rigid.
        stiffness: f32,
        damping: f32,
        release: f32,
        /// Its place among the warm starts.
        memory: u32,
        /// The word of the other point's binding if that was captured in a body, or else `NONE`.
        captured: u32,
        /// The anchor whose reaction it reports, or `NONE`.
        reaction: u32,
        /// Where it holds a rigid body, whose particle `point` is, along the principal axes.
        place: Vec3,
        /// The hand's, N. Any other has 0.
        max_force: f32,
        unused: UVec3,
        /// The fastest that a rigid one closes a gap, m/s.
        closing_speed: f32,
    }

    /// One particle that an attachment takes hold of; see `passes/capture_holds.wesl`.
    struct Capture {
        /// The pose of the kinematic frame that holds it, as in `KinematicFrame`.
        rotation: [f32; 4],
        base: Vec3,
        particle: u32,
        position: Vec3,
        body: u32,
        /// If the middle of these particles is further than `reach` from the frame's origin, the part hangs from there.
        witness: u32,
        other_witness: u32,
        reach: f32,
        /// `NONE` where a kinematic frame holds it.
        other_body: u32,
        /// Bindings in the middle of the other body's elements.
        sites: u32,
        site_count: u32,
        /// The word of its link, or `NONE` for an anchor.
        link: u32,
        /// The number of its anchor, or the word of the binding of its link's other point.
        end: u32,
        /// On a rigid body: the place that is held, and the middle of the part.
        place: Vec3,
        is_rigid: u32,
        middle: Vec3,
        unused: u32,
    }

    /// Where a visible mesh's data start, each in its own buffer.
    struct Mesh {
        particles: u32,
        bindings: u32,
        shape: u32,
        /// For each drawn vertex, its source vertex and its fan.
        sources: u32,
        fans: u32,
        skinned: u32,
        vertices: u32,
        /// How it is curved between the particles; see `common/smoothing.wesl`.
        curves: u32,
        /// The skinned vertices as they would be with no curves, which tell the strain.
        straight: u32,
        /// Their normals, for a curved sheet's own mesh; otherwise `NONE`.
        normals: u32,
        /// Between the particles of a sheet's row, and between its rows.
        spans_across: u32,
        spans_down: u32,
        /// Of the particles, m.
        spacing: f32,
        /// For each particle of a shell: the other two corners of its triangles, and its position and
        /// normal at rest.
        rings: u32,
        rest_nodes: u32,
        /// A character's first entry among the poses, or `NONE`. Its `bindings` are then its terms, among the fans.
        pose: u32,
    }

    struct Vertex {
        position: Vec3,
        strain: f32,
        normal: Vec3,
        unused: f32,
    }
}
