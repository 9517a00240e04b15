//! The test harness and benchmarks of udonc.
