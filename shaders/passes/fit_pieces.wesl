// Finds the rigid motion of each piece of a torn body.

import package::common::body_state::{rigid_motion_of, shift_of};
import package::physics::moments::Moments;
import package::physics::pieces::{body_of_piece, gather_piece, set_piece_motion};

alias Sum = Moments;

fn is_wanted(index: u32) -> bool {
    return rigid_motion_of(body_of_piece(index)).damped_share > 0.0;
}

fn gather(index: u32, lane: u32) -> Sum {
    return gather_piece(index, lane);
}

fn add(a: Sum, b: Sum) -> Sum {
    return a + b;
}

fn run(index: u32, sum: Sum) {
    set_piece_motion(index, sum, shift_of(body_of_piece(index)));
}
