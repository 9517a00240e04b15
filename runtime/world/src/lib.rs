//! A simulated VRChat world for Udon programs.
