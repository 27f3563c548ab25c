//! Southern Islands and Sea Islands.
