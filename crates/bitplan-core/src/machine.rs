//! What the machine, or the container that we run in, allows. Asked once, and only when needed:
//! the questions take longer than a small problem does.

use std::sync::LazyLock;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

const MEMORY_OF_AN_UNKNOWN_SYSTEM: u64 = 2 << 30;

/// The cores that this process may use.
pub(crate) static CORES: LazyLock<usize> =
    LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));

/// Half the memory that this process may use, in bytes: the rest is left to the caller and to others.
pub(crate) static MEMORY: LazyLock<u64> = LazyLock::new(|| {
    let Ok(mut system) = System::new() else { return MEMORY_OF_AN_UNKNOWN_SYSTEM };
    system.refresh_memory();
    let cgroup = sysinfo::get_current_pid().ok().and_then(|pid| {
        let only_this = ProcessesToUpdate::Some(&[pid]);
        system.refresh_processes_specifics(only_this, false, ProcessRefreshKind::nothing());
        system.process(pid)?.cgroup_limits()
    });
    cgroup.map_or(u64::MAX, |limits| limits.total_memory).min(system.total_memory()) / 2
});
