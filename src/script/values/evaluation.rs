//! Evaluations.

use sillage_core::model::Evaluation;
use sillage_core::table::Table;

use super::value::{Field, Value, field};

impl Value for Evaluation {
    const NAME: &str = "Evaluation";

    fn fields() -> Vec<Field<Self>> {
        vec![
            field("model", "the model's name", |e: &Self| e.model.clone()),
            field("data", "the data's name", |e: &Self| e.data.clone()),
            field(
                "molecules",
                "how many predictions were scored",
                |e: &Self| e.figures.cases(),
            ),
            field(
                "auroc",
                "the AUROC: the mean over labels, or over the cuts between grades",
                |e: &Self| e.figures.figure("auroc"),
            ),
            field("auprc", "the macro AUPRC of labels", |e: &Self| {
                e.figures.figure("auprc")
            }),
            field("precision", "the macro precision of labels", |e: &Self| {
                e.figures.figure("precision")
            }),
            field("recall", "the macro recall of labels", |e: &Self| {
                e.figures.figure("recall")
            }),
            field("f1", "the macro F1 of labels or grades", |e: &Self| {
                e.figures.figure("f1")
            }),
            field(
                "accuracy",
                "the share of the labels or grades that are right",
                |e: &Self| {
                    let (_, counts) = e.confusion()?;
                    let right: usize = (0..counts.len()).map(|class| counts[class][class]).sum();
                    Some(right as f64 / counts.iter().flatten().sum::<usize>() as f64)
                },
            ),
            field(
                "macro_mse",
                "the squared error of the rounded score, averaged over the true grades",
                |e: &Self| e.figures.figure("macro_mse"),
            ),
            field(
                "micro_mse",
                "the same, averaged over the molecules",
                |e: &Self| e.figures.figure("micro_mse"),
            ),
            field(
                "mse",
                "the mean squared error of a number, not rounded",
                |e: &Self| e.figures.figure("mse"),
            ),
            field(
                "rmse",
                "the root of that, in the unit of an amount",
                |e: &Self| e.figures.figure("rmse"),
            ),
            field(
                "r2",
                "the share of an amount's variance that is explained",
                |e: &Self| e.figures.figure("r2"),
            ),
            field(
                "coverage",
                "out of fold, the share of an amount's true values that their 80% intervals hold",
                |e: &Self| e.figures.figure("coverage"),
            ),
            field(
                "pearson",
                "Pearson's correlation of a number",
                |e: &Self| e.figures.figure("pearson"),
            ),
            field(
                "spearman",
                "Spearman's correlation of a number",
                |e: &Self| e.figures.figure("spearman"),
            ),
            field(
                "confusion",
                "a Table with a row for each true class and a column for each predicted one",
                Self::confusion_table,
            ),
            field(
                "auroc_interval",
                "the 95% bootstrap interval of the macro AUROC of labels",
                |e: &Self| e.auroc_interval.map(Vec::from),
            ),
            field(
                "calibration",
                "the mean gap between probability and frequency, over probabilities above 0.1",
                |e: &Self| e.figures.calibration(),
            ),
            field(
                "single_auroc",
                "out of fold, the mean macro AUROC of one net on one fold",
                |e: &Self| e.single_auroc,
            ),
            field(
                "averages",
                "a Table of the figures; for labels, macro, micro, weighted and median",
                Self::averages,
            ),
            field(
                "by_label",
                "a Table of the figures of each label, or of each of several numbers",
                Self::by_label,
            ),
            field(
                "by_source",
                "a Table of the figures of each source, with the teachers' AUROC for a distilled model",
                Self::by_source,
            ),
        ]
    }

    fn rows(&self) -> Option<Table> {
        self.by_label().or_else(|| Some(self.averages()))
    }
}
