fn main() -> std::process::ExitCode {
    marrow::main()
}
