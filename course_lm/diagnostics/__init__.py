"""Evidence on whether a fit can be trusted: influence, collinearity and the residuals."""
