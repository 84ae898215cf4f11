// Linked in place of `common/copies.wesl`. Between frames the first copy of the particles is up to date.

fn home(point: u32) -> u32 {
    return point;
}
