//! The `wobble` program.

fn main() -> std::process::ExitCode {
    wobble::cli::main()
}
