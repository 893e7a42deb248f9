//! The built-in guards, the shell walk and the hook's protocol.
