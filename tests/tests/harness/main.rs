//! The one test binary. Each module gives the trials of an area.

mod api_commands;
mod api_import;
mod catalog;
mod command_line;
mod cost;
mod diagnostics;
mod docs;
mod examples;
mod externs;
mod folder;
mod formats;
mod formatter;
mod fuzz;
mod generated;
mod golden;
mod integers;
mod library;
mod limits;
mod lsp;
mod profile;
mod saved_files;
mod simulator;
mod support;
mod terminal;
mod test_functions;
mod trace;
mod uasm;
mod udonsharp;
mod unity;
mod vm_vectors;
mod watch;
mod wiring;

use std::process::ExitCode;

use libtest_mimic::Arguments;

fn main() -> ExitCode {
    if std::env::var_os(support::BE_UDONC).is_some() {
        return udonc::main();
    }
    let areas = [
        api_commands::trials,
        api_import::trials,
        catalog::trials,
        command_line::trials,
        cost::trials,
        diagnostics::trials,
        docs::trials,
        examples::trials,
        externs::trials,
        formats::trials,
        formatter::trials,
        fuzz::trials,
        generated::trials,
        golden::trials,
        integers::trials,
        library::trials,
        limits::trials,
        lsp::trials,
        profile::trials,
        saved_files::trials,
        simulator::trials,
        terminal::trials,
        test_functions::trials,
        trace::trials,
        uasm::trials,
        udonsharp::trials,
        unity::trials,
        vm_vectors::trials,
        watch::trials,
        wiring::trials,
    ];
    let trials = areas.into_iter().flat_map(|trials| trials()).collect();
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
