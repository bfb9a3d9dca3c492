//! `place` through the library: maps of every kind, and what is written of them.

use bitplan::{Budget, Input, LayoutFormat, PlaceOptions, Placement, Raster, Source, Status};
use clap::{Args, Command, FromArgMatches};

const SEATS: &str = "seat,x,y,row\nA1,0,0,A\nA2,1,0,A\n=A3,2,0,A\nB1,0,1,B\n";

fn options(flags: &str) -> PlaceOptions {
    let command = PlaceOptions::augment_args(Command::new("place").no_binary_name(true));
    PlaceOptions::from_arg_matches(&command.try_get_matches_from(flags.split(' ')).unwrap()).unwrap()
}

fn file(name: &str, content: impl AsRef<[u8]>) -> Source {
    Input::new(name, content.as_ref().to_vec()).into()
}

fn place(map: impl Into<Source>, options: &PlaceOptions) -> Placement {
    bitplan::place(map, options, &Budget::default().with_threads(1)).unwrap()
}

fn refusal(map: impl Into<Source>, options: &PlaceOptions) -> String {
    let error = bitplan::place(map, options, &Budget::default()).unwrap_err();
    assert_eq!(error.exit_status(), 2, "{error}");
    error.to_string()
}

fn text(placement: &Placement, format: LayoutFormat) -> String {
    String::from_utf8(placement.render(format).unwrap()).unwrap()
}

fn cells(placement: &Placement) -> Vec<[i32; 2]> {
    placement.units.iter().map(|unit| unit.cell.unwrap()).collect()
}

/// One row of free cells, 100 m each, in UTM.
fn strip(cols: usize) -> Raster {
    let mut raster = Raster::new("strip", [1, cols], vec![true; cols]).unwrap();
    raster.transform = Some([100.0, 0.0, 500_000.0, 0.0, -100.0, 5_600_000.0]);
    raster.crs = "EPSG:32632".parse().ok();
    raster
}

#[test]
fn a_grid_is_the_same_in_every_text() {
    for map in [
        ".#.\n#..\n",
        "1,0,1\n0,1,1\n",
        "Hall, east wing\n\n;1;0;1\n;0;1;1\n",
        "1,,1\n,1,1\n",
        ",0,1,2\n0,True,False,True\n1,False,True,True\n",
        "V1\tV2\tV3\n100\tNA\t100\n0\t100\t100\n",
        "P,H,P\nH,P,P\n",
        "2\t3\nP\tH\tP\nH\tP\tP\n",
        "1.0e+00 0.0e+00 1.0e+00\nnan 1.0e+00 1.0e+00\n",
        "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 1,5\nNODATA_value -9\n1 -9 1 0\n1 1\n",
    ] {
        let placement = place(file("map", map), &options("--spacing 0.5"));
        assert_eq!(cells(&placement), [[0, 0], [0, 2], [1, 1], [1, 2]], "{map}");
    }
}

#[test]
fn an_empty_row_is_an_aisle_where_blanks_are_cells() {
    assert_eq!(
        cells(&place(file("map", "1,,1\n,,\n1,,\n"), &options("--rule king"))),
        [[0, 0], [0, 2], [2, 0]]
    );
}

#[test]
fn points_are_the_same_in_every_text() {
    let feature =
        |lon| format!(r#"{{"type":"Feature","geometry":{{"type":"Point","coordinates":[{lon},50,9]}}}}"#);
    for map in [
        "lon,lat\n6,50\n6.5,50\n7,50\n",
        "Survey 2024\n\ndecimalLatitude;decimalLongitude\n50;6\n50;6,5\n;\n50;7\n",
        "x,y,Longitude (deg),LAT\n1,1,6,50\n2,2,6.5,50\n3,3,7,50\n",
        "lng lat\n6 50\n6.5 50\n7 50\n",
        &format!(r#"{{"features":[{}]}}"#, [6.0, 6.5, 7.0].map(feature).join(",")),
    ] {
        let placement = place(file("map", map), &options("--spacing 50000"));
        let found: Vec<_> = placement.units.iter().map(|unit| (unit.index, unit.lonlat)).collect();
        assert_eq!(found, [(Some(0), Some([6.0, 50.0])), (Some(2), Some([7.0, 50.0]))], "{map}");
    }
}

#[test]
fn bad_maps_are_refused_with_their_cause() {
    let claim = "ncols 19000\nnrows 19000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 1";
    for (map, flags, says) in [
        ("", "--spacing 1", "no cells"),
        ("1,1,1\n1,1\n", "--spacing 1", "line 2"),
        ("1,1\n1,l\n1,1\n", "--spacing 1", "cell B2"),
        ("3,4\n5,0\n", "--spacing 1", "holds 0, 3, 4, 5"),
        (claim, "--spacing 1", "fewer numbers"),
        ("a1,b7\n1,2\n", "--spacing 1", "--x and --y"),
        ("x,y\n1,2\n3,\n", "--spacing 1", "cell B3"),
        ("lon,lat\n50,120\n", "--spacing 1", "swapped"),
        ("x,y\n6.1,50.7\n6.2,50.8\n", "--spacing 1000", "--crs"),
        ("lon,lat\n6,50\n", "--spacing 1 --crs EPSG:3035", "--crs says"),
        (SEATS, "--rule king", "for grids"),
        (SEATS, "--spacing 1 --by rwo", "row"),
        ("..", "--rule king --subdivide 2", "--subdivide"),
        ("..", "--spacing 1 --subdivide 99999999999", "limit"),
        ("..", "--spread", "--units"),
        (r#"{"features":[{"geometry":{"type":"Polygon","coordinates":[]}}]}"#, "--spacing 1", "Polygon"),
        (r#"{"format":2,"units":[]}"#, "--spacing 1", "newer"),
    ] {
        let message = refusal(file("map", map), &options(flags));
        assert!(message.contains(says), "{map}: {message}");
    }
    let mut rotated = strip(3);
    rotated.transform = Some([80.0, 60.0, 0.0, 60.0, -80.0, 0.0]);
    assert!(refusal(rotated, &options("--spacing 1")).contains("rotated"));
}

#[test]
fn a_map_can_be_its_own_values_and_have_nothing_free() {
    let raster = Raster::new("yield", [1, 4], vec![2.0, 5.0, f32::NAN, 2.5]).unwrap();
    let mut own = options("--spacing 2");
    own.map.values = Some(raster.clone().into());
    let placement = place(raster, &own);
    assert_eq!((cells(&placement), placement.value()), (vec![[0, 1], [0, 3]], 7.5));

    let empty = place(Raster::new("sea", [2, 2], vec![0u8; 4]).unwrap(), &options("--spacing 2"));
    assert_eq!((empty.value(), empty.outcome().unwrap().status()), (0.0, Status::Optimal));
}

#[test]
fn values_must_lie_on_the_grid_of_the_map() {
    let (mut shifted, mut options) = (strip(3), options("--spacing 1"));
    shifted.transform.as_mut().unwrap()[2] += 50.0;
    options.map.values = Some(shifted.into());
    assert!(refusal(strip(3), &options).contains("from 500050"));
}

#[test]
fn parts_of_a_cell_keep_its_row_column_and_value() {
    let mut options = options("--spacing 0.1 --subdivide 2");
    options.map.values = Some(file("values", "1,2\n3,4\n"));
    let placement = place(file("map", "#.\n.#"), &options);
    assert_eq!(placement.value(), 4.0 * (2.0 + 3.0));
    assert!(
        text(&placement, LayoutFormat::Csv)
            .starts_with("row,col,x,y,value\n0,1,0.75,0.25,2\n0,1,1.25,0.25,2\n")
    );
}

#[test]
fn fixed_units_block_from_anywhere_and_in_any_system() {
    // 500000, 5600000 in UTM zone 32 is at 9 degrees east and 50.55193 north.
    for fixed in [file("a", "lon,lat\n8.9995,50.5515\n"), Source::Positions(vec![[499_965.0, 5_599_950.0]])] {
        let options = PlaceOptions { fixed: Some(fixed), ..options("--spacing 200") };
        assert_eq!(cells(&place(strip(3), &options)), [[0, 2]]);
    }
    let degrees = PlaceOptions { fixed: Some(file("a", "x,y\n9,50.55\n")), ..options("--spacing 200") };
    assert!(refusal(strip(3), &degrees).contains("look like degrees"));
    let above = PlaceOptions { fixed: Some(file("a", "row,col\n-2,0\n")), ..options("--rule cross:2") };
    assert_eq!(cells(&place(file("map", ".\n."), &above)), [[1, 0]]);
}

#[test]
fn groups_conflict_only_within_themselves() {
    let mut options = options("--spacing 1.5 --by ROW");
    assert_eq!(place(file("seats", SEATS), &options).value(), 3.0);
    options.fixed = Some(file("taken", "x,y,row\n1,0,a\n"));
    assert_eq!(place(file("seats", SEATS), &options).columns[0].cells, ["B1"]);
}

#[test]
fn an_audit_finds_conflicts_and_blocked_ground() {
    let layout = file("theirs", "x,y\n0,0\n1,0\n2.5,0\n9,9\n");
    let audit = place(file("map", ".#.#"), &PlaceOptions { check: Some(layout), ..options("--spacing 2") });
    let findings = audit.findings().unwrap();
    assert_eq!((findings.conflicts, &findings.blocked[..]), (2, &[1, 3][..]));
    assert_eq!((findings.closest.unwrap().distance, audit.status().as_str()), (1.0, "faulty"));
}

#[test]
fn every_output_of_points_passes_its_own_audit() {
    let solving = options("--spacing 1.5 --by row --crs EPSG:32632");
    let placement = place(file("seats", SEATS), &solving);
    for format in [LayoutFormat::Csv, LayoutFormat::GeoJson, LayoutFormat::Json] {
        let check = Some(file("layout", placement.render(format).unwrap()));
        let audit = place(file("seats", SEATS), &PlaceOptions { check, ..solving.clone() });
        assert_eq!((audit.status().as_str(), &audit.units), ("sound", &placement.units), "{format:?}");
    }
}

#[test]
fn a_layout_saved_in_format_1_opens() {
    let saved = Some(file("saved", include_bytes!("fixtures/layout-format-1.json")));
    let audit = place(strip(9), &PlaceOptions { check: saved.clone(), ..options("--spacing 300") });
    assert_eq!((audit.status().as_str(), cells(&audit)), ("sound", vec![[0, 0], [0, 3], [0, 6]]));
    assert_eq!(
        cells(&place(strip(10), &PlaceOptions { fixed: saved, ..options("--spacing 300") })),
        [[0, 9]]
    );
}

#[test]
fn users_texts_stay_texts() {
    let map = "x,y,value,code,n\n0,0,=1+1,007,1.50\n";
    let placement = place(file("<b>&\u{1}.csv", map), &options("--spacing 1"));
    assert_eq!(
        text(&placement, LayoutFormat::Csv),
        "index,x,y,value,source_value,code,n\n0,0,0,1,'=1+1,007,1.50\n"
    );
    assert!(text(&placement, LayoutFormat::Json).contains(r#""source_value":"=1+1","code":"007","n":1.50}"#));
    assert!(!text(&placement, LayoutFormat::Svg).contains("<b>"));
    assert!(placement.render(LayoutFormat::Png).unwrap().starts_with(b"\x89PNG"));
}

#[test]
fn a_picture_of_a_large_map_stays_small() {
    let stripes = (0..3000 * 3000).map(|cell| cell % 7 < 3).collect();
    let options = PlaceOptions { check: Some(Source::Positions(vec![])), ..options("--rule king") };
    let placement = place(Raster::new("stripes", [3000, 3000], stripes).unwrap(), &options);
    assert!(text(&placement, LayoutFormat::Svg).len() < 2_500_000);
}

#[test]
fn serde_keeps_the_whole_state() {
    let placement = place(strip(70), &options("--spacing 150x120 --bearing 90"));
    assert_eq!(
        serde_json::from_str::<Placement>(&serde_json::to_string(&placement).unwrap()).unwrap(),
        placement
    );
}

#[test]
fn a_row_of_totals_is_no_point() {
    let seats = file("seats.csv", format!("{SEATS}Total,3,1,\n"));
    assert!(refusal(seats, &options("--spacing 1")).contains("line 6, cell A6: this is a total"));
}

#[test]
fn whole_numbers_beside_the_nodata_value_are_data() {
    let mut parcels = Raster::new("parcels", [1, 3], vec![u32::MAX, u32::MAX - 1, 0]).unwrap();
    parcels.nodata = Some(u32::MAX.into());
    assert_eq!(cells(&place(parcels, &options("--spacing 1 --free >0"))), [[0, 1]]);
}

#[test]
fn an_audit_of_countless_conflicts_ends_with_the_budget() {
    let crowd =
        PlaceOptions { check: Some(Source::Positions(vec![[0.0; 2]; 100_000])), ..options("--spacing 1") };
    let error =
        bitplan::place(file("seats.csv", SEATS), &crowd, &Budget::default().with_polls(0)).unwrap_err();
    assert_eq!(error.exit_status(), 1, "{error}");
}
