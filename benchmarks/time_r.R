# Prints the median seconds that some code takes, and then its answer. harness.py calls this.
arguments <- commandArgs(TRUE)
read_column <- function(name) {
  path <- file.path(arguments[1], paste0(name, ".f8"))
  if (file.exists(path)) readBin(path, "double", file.size(path) / 8)
  else readLines(sub("f8$", "txt", path), warn = FALSE)
}
d <- as.data.frame(sapply(strsplit(arguments[2], ",")[[1]], read_column, simplify = FALSE))
invisible(eval(parse(text = arguments[3])))
code <- parse(text = arguments[4])
times <- c()
while ((length(times) < 4 && sum(times) < 5) || sum(times) < 1) {
  start <- Sys.time()
  answer <- eval(code)
  times <- c(times, as.numeric(Sys.time() - start, units = "secs"))
}
cat(sprintf("%.17g", c(median(if (length(times) > 1) times[-1] else times), answer)))
