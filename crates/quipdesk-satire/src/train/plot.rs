//! The loss of a run, as a picture.

use plotters::prelude::*;
use quipdesk_neural::train::Record;

const TRAINING: RGBColor = RGBColor(120, 150, 190);
const VALIDATION: RGBColor = RGBColor(200, 70, 40);

/// An SVG chart of the training and validation loss by step.
pub(super) fn svg(history: &[Record]) -> Result<String, Box<dyn std::error::Error>> {
    let series = |loss: fn(&Record) -> Option<f32>| -> Vec<(usize, f32)> {
        (1..).zip(history).filter_map(|(step, record)| Some((step, loss(record)?))).collect()
    };
    let lines = [
        ("training", TRAINING, series(|record| Some(record.loss))),
        ("validation", VALIDATION, series(|record| record.validation_loss)),
    ];
    let losses = || lines.iter().flat_map(|line| &line.2).map(|point| point.1);
    let range =
        losses().fold(f32::MAX, f32::min).floor()..losses().fold(0.0, f32::max).floor() + 1.0;

    let mut svg = String::new();
    {
        let page = SVGBackend::with_string(&mut svg, (720, 400)).into_drawing_area();
        page.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&page)
            .margin(16)
            .x_label_area_size(40)
            .y_label_area_size(48)
            .build_cartesian_2d(0..history.len(), range)?;
        chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .x_desc("step")
            .y_desc("loss")
            .draw()?;
        for (name, colour, points) in lines {
            chart.draw_series(LineSeries::new(points, colour.stroke_width(2)))?.label(name).legend(
                move |(x, y)| PathElement::new([(x, y), (x + 16, y)], colour.stroke_width(2)),
            );
        }
        let mut legend = chart.configure_series_labels();
        legend.position(SeriesLabelPosition::UpperRight).background_style(WHITE).draw()?;
        page.present()?;
    }
    Ok(svg)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_step_or_a_flat_loss_still_makes_a_chart() {
        for steps in [1, 100] {
            let chart =
                svg(&vec![Record { loss: 3.0, validation_loss: Some(3.0) }; steps]).unwrap();
            assert!(chart.contains("<polyline") && chart.contains("validation"), "{steps}");
        }
    }
}
