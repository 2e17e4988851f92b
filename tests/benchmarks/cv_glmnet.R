# Usage: Rscript cv_glmnet.R DATA.csv L1_RATIO REPEATS   (columns: predictors, y, fold)
# Prints the best CPU time in seconds, then lambda.min and lambda.1se.
suppressMessages(library(glmnet))
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.csv(arguments[1])
predictors <- as.matrix(table[setdiff(names(table), c("y", "fold"))])
best <- Inf
for (attempt in seq_len(as.integer(arguments[3]))) {
  before <- proc.time()
  tuned <- cv.glmnet(predictors, table$y, family = "binomial",
                     alpha = as.numeric(arguments[2]), foldid = table$fold)
  best <- min(best, sum((proc.time() - before)[1:2]))
}
cat(sprintf("%.10g", c(best, tuned$lambda.min, tuned$lambda.1se)), "\n")
