# Writes R's answers to a table of cases, at full precision.
# Usage, in this folder: Rscript make_answers.R [cases.tsv answers.json]
# Needs the packages car, jsonlite, lmtest and sandwich.
files <- c(commandArgs(TRUE), "cases.tsv", "answers.json")[1:2]
cases <- read.delim(files[1], quote = "", colClasses = "character")

load_rows <- function(case) {
  places <- file.path(c(".", "../../datasets"), paste0(case$data, ".csv"))
  data <- read.csv(places[file.exists(places)])
  data[] <- lapply(data, function(column) {
    if (!is.character(column)) return(as.numeric(column))
    if (all(column %in% c("True", "False"))) return(column == "True")
    names <- unique(column)
    factor(column, names[order(tolower(names))])
  })
  if (case$rows == "all") data else data[scan(text = case$rows, quiet = TRUE), ]
}

attempt <- function(value) tryCatch(value, error = function(e) NULL)
numbers <- function(table) unname(as.matrix(table))

of_the_fit <- function(model) list(
  labels = I(names(coef(model))), coef = I(unname(coef(model))), fitted = I(unname(fitted(model))),
  terms = I(rownames(anova(model))), anova = numbers(anova(model)))

of_everything <- function(model, data) {
  s <- summary(model)
  counted <- if (is.null(weights(model))) model else update(model, data = data[data$weight > 0, ])
  new <- data[c(3, 4, 5), ]
  e <- weighted.residuals(model)
  z <- (e - mean(e)) / sqrt(mean((e - mean(e))^2))
  robust <- sapply(paste0("HC", 0:3), function(type) sqrt(diag(sandwich::vcovHC(counted, type))))
  newey_west <- sandwich::NeweyWest(counted, lag = 3, prewhite = FALSE)
  plain <- is.null(weights(model)) && attr(terms(model), "intercept") == 1
  list(
    text = I(capture.output(print(s))), tests = numbers(coef(s)), vcov = numbers(vcov(model)),
    scalars = list(nobs = nobs(model), df_residual = df.residual(model), rse = s$sigma,
      r_squared = s$r.squared, adj_r_squared = s$adj.r.squared, f_statistic = s$fstatistic[[1]],
      log_likelihood = c(logLik(model)), aic = AIC(model), bic = BIC(model)),
    confint = numbers(confint(model, level = 0.8)),
    confidence = numbers(predict(model, new, interval = "confidence")),
    prediction = numbers(predict(model, new, interval = "prediction", level = 0.9, weights = 2)),
    influence = numbers(cbind(hatvalues(counted), rstandard(counted), rstudent(counted),
      cooks.distance(counted), dffits(counted), covratio(counted))),
    dfbetas = numbers(dfbetas(counted)), robust = numbers(cbind(robust, sqrt(diag(newey_west)))),
    drop1 = numbers(drop1(model, test = "F")[-1, c(1, 2, 5, 6)]),
    vif = if (attr(terms(model), "intercept") == 1) attempt(I(numbers(car::vif(model))[, 1])),
    shapiro = shapiro.test(e)$p.value, ljung_box = Box.test(e, 2, "Ljung-Box")$statistic[[1]],
    jarque_bera = length(e) * (mean(z^3)^2 / 6 + (mean(z^4) - 3)^2 / 24),
    breusch_pagan = if (plain) lmtest::bptest(model)$p.value[[1]])
}

answer <- function(case) {
  data <- load_rows(case)
  if (nzchar(case$weights)) data$weight <- data[[case$weights]]
  fit <- function(rows) {
    arguments <- list(as.formula(case$formula), rows)
    if (nzchar(case$weights)) arguments$weights <- quote(weight)
    do.call("lm", arguments)
  }
  model <- fit(data)
  if (case$depth == "fit") return(of_the_fit(model))
  complete <- fit(data[names(fitted(model)), ])  # step() needs rows that do not change
  c(of_the_fit(model), if (case$depth == "full") of_everything(model, data),
    list(step = I(names(coef(step(complete, trace = 0))))))
}

answers <- suppressMessages(suppressWarnings(
  lapply(split(cases, seq_len(nrow(cases))), function(case) attempt(answer(case)))))
encode <- function(a) jsonlite::toJSON(a, auto_unbox = TRUE, digits = I(17), na = "null", null = "null")
writeLines(paste0("[\n", paste(sapply(answers, encode), collapse = ",\n"), "\n]"), files[2])
