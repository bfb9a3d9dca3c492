//! What the fuzz targets share. A target passes if it neither panics, hangs nor allocates much.

use bitplan_core::Budget;
use bitplan_formats::Input;
use bitplan_formats::read::table::{self, TableOptions};

/// A limit under which readers must refuse what would take more.
pub fn budget() -> Budget {
    Budget::default().with_memory(64 << 20).with_threads(1)
}

/// Reads a table, and sees that it keeps the promises that the engine relies on.
pub fn read_table(name: &str, data: &[u8], options: &TableOptions) {
    let Ok(reading) = table::read(Input::new(name, data.to_vec()).into(), options, &budget()) else { return };
    let table = reading.table;
    assert!(table.rows.iter().all(|row| (row.object as usize) < table.objects.len() && row.weight >= 0.0));
    for column in &table.columns {
        assert!(column.question.cost >= 0.0 && column.question.cost.is_finite());
        assert_eq!(column.cell_of_row.len(), table.rows.len());
        assert!(column.cell_of_row.iter().all(|&cell| (cell as usize) < column.cells.len()));
    }
}
