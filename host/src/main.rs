fn main() -> std::process::ExitCode {
    a0kit::cli::main()
}
