//! The options of `place`, as the command line and Python take them, and which of them go together.

use std::num::NonZeroUsize;

use bitplan_formats::geo::{Ground, Space};
use bitplan_formats::read::map::{Map, MapOptions, Source, Standing};
use bitplan_formats::write::layout::Objective;
use bitplan_place::{Goal, Rule, Spacing};

use crate::Error;

/// What to place, and how to read the map. A rule, a spacing or a spread is required.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Placing")]
pub struct PlaceOptions {
    /// Cells that conflict: cross:K, king, king:K, knight or 'offsets:0,1;1,1;1,-1'; may be repeated
    #[arg(long)]
    pub rule: Vec<Rule>,
    /// The least distance between units, in the map's units (metres for longitude and latitude), or an
    /// ellipse, A along the bearing and B across it; may be repeated
    #[arg(long, value_name = "D|AxB", allow_negative_numbers = true)]
    pub spacing: Vec<Spacing>,
    /// The compass bearing of every ellipse [default: 0, north]
    #[arg(long, value_name = "DEG", allow_negative_numbers = true)]
    pub bearing: Option<f64>,
    /// Let units stand on the centres of K x K parts of each cell
    #[arg(long, value_name = "K")]
    pub subdivide: Option<NonZeroUsize>,
    /// Units that stand already, as points anywhere; they block sites and are not counted
    #[arg(long, value_name = "FILE")]
    pub fixed: Option<Source>,
    /// Place at most this many units
    #[arg(long, value_name = "N")]
    pub units: Option<usize>,
    /// Place exactly --units, with the closest two as far apart as can be
    #[arg(long)]
    pub spread: bool,
    /// Audit this layout, from any tool, instead of solving; exit 1 if it has a fault
    #[arg(long, value_name = "LAYOUT")]
    pub check: Option<Source>,
    /// How to read the map.
    #[command(flatten)]
    pub map: MapOptions,
}

impl PlaceOptions {
    pub(super) fn validate(&self) -> Result<(), Error> {
        let (cause, remedy) = if self.spread && self.units.is_none_or(|units| units < 2) {
            ("--spread needs a number of units, 2 or more", "add one, as in --units 12")
        } else if self.spread && !self.spacing.is_empty() {
            ("--spread finds the widest spacing itself", "leave out --spacing or --spread")
        } else if !self.spread && self.rule.is_empty() && self.spacing.is_empty() {
            (
                "nothing says when two units conflict",
                "give --spacing, as in --spacing 500, or --rule, as in --rule cross:2",
            )
        } else if self.parts() > 1 && !self.rule.is_empty() {
            (
                "a rule counts whole cells, so it does not go with --subdivide",
                "use --spacing, or leave out --subdivide",
            )
        } else {
            return Ok(());
        };
        Err(Error::Usage(format!("{cause}\nhelp: {remedy}")))
    }

    pub(super) fn validate_for(&self, map: &Map) -> Result<(), Error> {
        // Cells of a whole degree or more are taken for what they seem: a plain grid with an offset.
        let could_be_degrees = match &map.ground {
            Ground::Grid { lattice, .. } => lattice.step.iter().all(|step| step.abs() < 1.0),
            Ground::Points(_) if !self.rule.is_empty() || self.parts() > 1 => {
                let cause = "--rule and --subdivide are for grids, and these are points";
                return Err(map.error(cause, "use --spacing alone").into());
            }
            Ground::Points(_) => true,
        };
        let bounds = self.map.whole.unwrap_or_else(|| map.ground.bounds());
        let extent = bounds.size()[0].hypot(bounds.size()[1]);
        let too_wide =
            extent > 0.0 && self.spacing.iter().any(|spacing| spacing.along.min(spacing.across) > extent);
        if map.space == Space::Unknown && could_be_degrees && bounds.could_be_degrees() && too_wide {
            let cause = "x and y could be degrees, and the spacing is wider than the whole map";
            let remedy = "add --crs EPSG:4326 if they are, and else give the spacing in their unit";
            return Err(map.error(cause, remedy).into());
        }
        Ok(())
    }

    /// The spacings, each turned to the bearing.
    pub(super) fn spacings(&self) -> impl Iterator<Item = Spacing> {
        self.spacing
            .iter()
            .map(|&spacing| Spacing { bearing: self.bearing.unwrap_or(spacing.bearing), ..spacing })
    }

    /// The sites along each side of a cell.
    pub(super) fn parts(&self) -> usize {
        self.subdivide.map_or(1, usize::from)
    }

    pub(super) fn goal(&self) -> Goal {
        self.units.map_or(Goal::Most, if self.spread { Goal::Spread } else { Goal::AtMost })
    }

    pub(super) fn objective(&self) -> Objective {
        match (self.spread, &self.map.values) {
            (true, _) => Objective::Spread,
            (false, Some(_)) => Objective::Total,
            (false, None) => Objective::Count,
        }
    }

    /// The lines of the summary for the options that the writers know nothing of.
    pub(super) fn remarks(&self, map: &Map, fixed: &Standing) -> Vec<[String; 2]> {
        let groups = self.map.by.as_ref().zip(map.groups.as_ref());
        let lines = [
            ("Values", self.map.values.as_ref().map(Source::name)),
            ("Groups", groups.map(|(column, groups)| format!("{} by {column}", groups.count()))),
            (
                "Fixed",
                self.fixed.as_ref().map(|file| format!("{} from {}", fixed.positions.len(), file.name())),
            ),
            (
                "Units",
                self.units
                    .map(|units| format!("{} {units}", if self.spread { "exactly" } else { "at most" })),
            ),
            ("Layout", self.check.as_ref().map(Source::name)),
        ];
        lines.into_iter().filter_map(|(label, text)| Some([label.to_owned(), text?])).collect()
    }
}
