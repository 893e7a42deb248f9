//! monban's place in each client's settings and in git's hooks.
