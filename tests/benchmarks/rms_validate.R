# Usage: Rscript rms_validate.R DATA.csv RESAMPLES ATTEMPTS   (columns: predictors, y)
# Prints the best CPU time in seconds, then the corrected AUC, Brier score and slope.
suppressMessages(library(rms))
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1])
formula <- reformulate(setdiff(names(table), "y"), "y")
best <- Inf
for (attempt in seq_len(as.integer(arguments[3]))) {
  set.seed(1)
  before <- proc.time()
  fit <- lrm(formula, table, x = TRUE, y = TRUE)
  corrected <- validate(fit, B = as.integer(arguments[2]))[, "index.corrected"]
  best <- min(best, sum((proc.time() - before)[1:2]))
}
cat(sprintf("%.10g", c(best, (corrected["Dxy"] + 1) / 2, corrected[c("B", "Slope")])), "\n")
