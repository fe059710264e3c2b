# The routes of `course-lm new-course --route`: the chapters that each keeps, and its assignments.
six-weeks:
  assignments: [week-1, week-2, week-3, week-4, week-5, week-6]
  chapters:
    - 01-least-squares-line
    - 02-uncertainty
    - 03-several-predictors
    - 04-prediction
    - 05-variability
    - 06-nested-models
    - 07-categories
    - 08-transformations
    - 09-assumptions
    - 10-influence
    - 12-collinearity
    - 15-case-study
full-term:
  assignments: [term-1, term-2, term-3, term-4, term-5, term-6, term-7]
  chapters:
    - 01-least-squares-line
    - 02-uncertainty
    - 03-several-predictors
    - 04-prediction
    - 05-variability
    - 06-nested-models
    - 07-categories
    - 08-transformations
    - 09-assumptions
    - 10-influence
    - 11-variance-and-dependence
    - 12-collinearity
    - 13-choosing-a-model
    - 14-computation
    - 15-case-study
