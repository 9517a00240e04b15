fn main() -> std::process::ExitCode {
    udonc::main()
}
