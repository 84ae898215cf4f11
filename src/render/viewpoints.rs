//! The places that a picture's passes look from.

use super::quality::SKY_MAPS;

/// Something for each of them.
#[derive(Default)]
pub struct Viewpoints<T> {
    pub camera: T,
    /// The camera's image in a glossy floor.
    pub mirror: T,
    pub lamp: T,
    pub sky: [T; SKY_MAPS],
}

impl<T> Viewpoints<T> {
    pub fn map<U>(&self, make: impl Fn(&T) -> U) -> Viewpoints<U> {
        let Self { camera, mirror, lamp, sky } = self;
        Viewpoints { camera: make(camera), mirror: make(mirror), lamp: make(lamp), sky: sky.each_ref().map(make) }
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        [&self.camera, &self.mirror, &self.lamp].into_iter().chain(&self.sky)
    }
}
