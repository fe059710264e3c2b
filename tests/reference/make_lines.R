# Writes R's result for each line of a lab, at full precision.
# Usage, in this folder: Rscript make_lines.R [lines.tsv lines.json]
# Needs the packages car, emmeans, jsonlite, leaps, lmtest, MASS and sandwich.
suppressMessages({ library(car); library(emmeans); library(lmtest); library(sandwich); library(splines) })
files <- c(commandArgs(TRUE), "lines.tsv", "lines.json")[1:2]
lines <- read.delim(files[1], quote = "", colClasses = "character")
emm_options(cov.keep = character(0))

# The tables of emmeans and car, with the columns and signs that course_lm has.
means <- function(grid, ...) { s <- summary(grid, ...); s[tail(seq_along(s), 5)[-3]] }
gaps <- function(grid, adjust) {
  s <- summary(pairs(grid, adjust = adjust), infer = TRUE)
  cbind(-s$estimate, s$SE, -s$upper.CL, -s$lower.CL, s$p.value)
}
tests <- function(table) table[!rownames(table) %in% c("(Intercept)", "Residuals"), ]
summed <- function(m) update(m, contrasts = lapply(m$xlevels, function(x) "contr.sum"))
both <- function(test) c(test$statistic, test$p.value)

result <- function(line) {
  d <- read.csv(paste0(line$data, ".csv"), na.strings = "")
  d[] <- lapply(d, function(column) {
    if (!is.character(column)) return(as.numeric(column))
    if (all(column %in% c("True", "False"))) return(column == "True")
    factor(column, unique(column)[order(tolower(unique(column)))])
  })
  d <<- d
  m <<- eval(parse(text = sprintf("lm(%s, d, weights = %s)", line$formula,
    if (nzchar(line$weights)) line$weights else "NULL")), globalenv())
  value <- eval(parse(text = line$r), globalenv())
  I(if (is.character(value)) unname(value) else as.numeric(t(as.matrix(value))))
}
attempt <- function(i) tryCatch(result(lines[i, ]), error = function(e) list(error = conditionMessage(e)))
results <- suppressMessages(suppressWarnings(lapply(seq_len(nrow(lines)), attempt)))
encode <- function(r) jsonlite::toJSON(r, auto_unbox = TRUE, digits = I(17), na = "null")
writeLines(paste0("[\n", paste(sapply(results, encode), collapse = ",\n"), "\n]"), files[2])
